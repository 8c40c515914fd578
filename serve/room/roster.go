package room

import (
	"iter"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"citygen/schemas/wire"
)

// newsPerMinute comings and goings are announced. The list of players is right all the same.
const newsPerMinute = 120

// player is somebody who holds a place and a name, whether or not they are connected.
type player struct {
	nickname, key, session string
	address                netip.Addr
	seat                   *Seat // Nil since dropped.
	dropped                time.Time
	interventions          *rate.Limiter
}

// roster is the players, in the order of joining.
type roster struct {
	players    []*player
	indebted   []*player     // Who have left with part of their allowance used.
	news       *rate.Limiter // Of comings and goings, so that a flood of them fills nobody's outbox.
	changed    bool          // Since they were told who is connected.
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

// sweep frees the seats that have closed, and the places that have been held long enough.
func (r *Room) sweep() {
	var left []*player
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
			left = append(left, p)
		}
		return gone
	})
	if len(left) > 0 {
		r.publishPlaces()
	}
	if r.roster.changed {
		r.rosterChanged()
	}
	for _, p := range left {
		if r.announcePresence("left", p); r.owes(p) {
			r.roster.indebted = append(r.roster.indebted, p)
		}
	}
}

func (r *Room) rosterChanged() {
	r.roster.changed, r.poll.changed = true, true
	connected := len(r.roster.nicknames())
	r.publish(func(f *Figures) { f.Players = connected })
	r.publishPlaces()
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
