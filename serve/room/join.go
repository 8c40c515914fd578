package room

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"iter"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"citygen/schemas/wire"
	"citygen/serve/stream"
)

// player is somebody who holds a place and a name, whether or not they are connected.
type player struct {
	nickname, key, session string
	seat                   *Seat // Nil since dropped.
	dropped                time.Time
	interventions          *rate.Limiter
}

// roster is the players, in the order of joining.
type roster struct {
	players    []*player
	changed    bool // Since they were told who is connected.
	emptySince time.Time
}

// seats yields those who are connected.
func (o *roster) seats() iter.Seq[*Seat] {
	return func(yield func(*Seat) bool) {
		for _, p := range o.players {
			if p.seat != nil && !yield(p.seat) {
				return
			}
		}
	}
}

func (o *roster) nicknames() (names []string) {
	for seat := range o.seats() {
		names = append(names, seat.player.nickname)
	}
	return names
}

func (o *roster) emptyFor() time.Duration {
	if len(o.players) > 0 {
		o.emptySince = time.Now()
		return -1
	}
	return time.Since(o.emptySince)
}

// Join seats a player, who must Close or Drop the seat on leaving. The nickname is from
// CleanNickname. With a session that still holds a place, they take that and keep its name.
func (r *Room) Join(ctx context.Context, nickname, session string) (seat *Seat, refusal *wire.Error) {
	refusal = r.do(ctx, func() *wire.Error {
		r.sweep()
		p, refusal := r.admit(nickname, session)
		if refusal != nil {
			return refusal
		}
		seat = newSeat(r, p)
		seat.viewer = r.streamer.Add(r.options.ViewEntities, (*sink)(seat))
		p.seat = seat
		r.rosterChanged()
		seat.tell(wire.Encode(&wire.ServerMessage_Welcome{Welcome: r.welcome(p)}))
		seat.deliver()
		return nil
	})
	return seat, refusal
}

func (r *Room) admit(nickname, session string) (*player, *wire.Error) {
	players, key := r.roster.players, nicknameKey(nickname)
	if i := slices.IndexFunc(players, func(p *player) bool { return subtle.ConstantTimeCompare([]byte(p.session), []byte(session)) == 1 }); i >= 0 {
		if old := players[i].seat; old != nil {
			old.Close(wire.Errorf(wire.ErrorCode_ERROR_CODE_SESSION_REPLACED, "You have joined this room from somewhere else."))
			r.streamer.Remove(old.viewer)
		}
		return players[i], nil
	}
	if len(players) >= r.options.Players {
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_FULL, "The room has its limit of %d players. Try again later.", r.options.Players)
	}
	if slices.ContainsFunc(players, func(p *player) bool { return p.key == key }) {
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_NICKNAME_TAKEN, "Somebody in this room is called %q. Choose another nickname.", nickname)
	}
	p := &player{nickname: nickname, key: key, session: rand.Text(), interventions: perMinute(r.options.PlayerInterventions)}
	r.announce(&wire.Event{Kind: "joined", Player: nickname})
	r.roster.players = append(players, p)
	return p, nil
}

func (r *Room) welcome(p *player) *wire.Welcome {
	return &wire.Welcome{
		RoomInfo: r.info, Tick: r.clock.tick, TimeMs: int64(r.world.Now()), CityManifestUrl: ManifestURL(r.options.City), Session: p.session, Nickname: p.nickname,
		Clock: r.clockMessage(), Players: &wire.Players{Nicknames: r.roster.nicknames()}, VoteState: r.voteState(), Events: r.events,
		Limits: &wire.Limits{
			ViewSideCm: uint32(stream.ViewSideMax), Entities: uint32(r.options.ViewEntities), UnackedFrames: unackedMax,
			Players: uint32(r.options.Players), InterventionsPerMinute: uint32(r.options.PlayerInterventions),
		},
	}
}

// sweep frees the seats that have closed, and the places that have been held long enough.
func (r *Room) sweep() {
	var left []string
	r.roster.players = slices.DeleteFunc(r.roster.players, func(p *player) bool {
		if seat := p.seat; seat != nil {
			if !seat.closed() {
				return false
			}
			r.streamer.Remove(seat.viewer)
			if p.seat, p.dropped, r.roster.changed = nil, (time.Time{}), true; seat.wasDropped() {
				p.dropped = time.Now()
			}
		}
		gone := time.Since(p.dropped) >= r.options.Resume
		if gone {
			left = append(left, p.nickname)
		}
		return gone
	})
	if r.roster.changed {
		r.rosterChanged()
	}
	for _, nickname := range left {
		r.announce(&wire.Event{Kind: "left", Player: nickname})
	}
}

func (r *Room) rosterChanged() {
	r.roster.changed, r.poll.changed = true, true
	connected := len(r.roster.nicknames())
	r.publish(func(f *Figures) { f.Players = connected })
}

func (r *Room) announcePlayers() {
	if r.roster.changed {
		r.roster.changed = false
		r.broadcast(wire.Encode(&wire.ServerMessage_Players{Players: &wire.Players{Nicknames: r.roster.nicknames()}}))
	}
}

func (r *Room) dismissAll(reason *wire.Error) {
	for seat := range r.roster.seats() {
		seat.deliver()
		seat.Close(reason)
	}
	r.roster.players = nil
}
