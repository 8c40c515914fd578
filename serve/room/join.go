package room

import (
	"crypto/rand"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"citygen/formats/city"
	"citygen/schemas/wire"
	"citygen/serve/stream"
)

const (
	// SeatsMax bounds the players in a room.
	SeatsMax = 64
	// NicknameMax is in characters.
	NicknameMax = 32
)

// Join seats a player, who must Close the seat on leaving.
func (r *Room) Join(nickname string) (*Seat, *wire.Error) {
	nickname = norm.NFC.String(strings.TrimSpace(nickname))
	if n := utf8.RuneCountInString(nickname); n == 0 || n > NicknameMax || strings.ContainsFunc(nickname, unicode.IsControl) {
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_NICKNAME, "Choose a nickname of 1 to %d printable characters.", NicknameMax)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats = slices.DeleteFunc(r.seats, (*Seat).closed)
	switch s := r.status; {
	case s.State == Preparing:
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_NOT_READY, "The room is %.0f%% ready. Try again in a moment.", 100*s.Progress)
	case s.State == Closed:
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED, "The room has closed. Choose another.")
	case len(r.seats) >= SeatsMax:
		return nil, wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_FULL, "The room has its limit of %d players. Try again later.", SeatsMax)
	}
	seat := newSeat(nickname, r.welcome())
	r.seats = append(r.seats, seat)
	return seat, nil
}

func (r *Room) welcome() *wire.Welcome {
	s := r.status
	return &wire.Welcome{
		RoomInfo: &wire.RoomInfo{
			Id: s.ID, CityName: s.CityName, CityDigest: s.CityDigest, Seed: s.Seed, Residents: uint32(s.Residents),
			TickMs: uint32(TickPeriod.Milliseconds()),
		},
		Tick: s.Tick, TimeMs: s.TimeMs, CityManifestUrl: ManifestURL(r.city), Session: rand.Text(),
		Limits: &wire.Limits{ViewSideCm: uint32(stream.ViewSideMax), Entities: uint32(r.options.EntitiesMax), UnackedFrames: unackedMax},
	}
}

// ManifestURL returns the path at which a server gives out a city's manifest.
func ManifestURL(c *city.City) string { return "/cities/" + c.Digest + "/" + city.ManifestPath }

// attendSeats brings the streamer's viewers into line with what the players have asked for.
func (r *Room) attendSeats() {
	r.seated = slices.DeleteFunc(r.seated, func(seat *Seat) bool {
		gone := seat.closed()
		if gone {
			r.streamer.Remove(seat.viewer)
		}
		return gone
	})
	r.mu.Lock()
	r.seats = slices.DeleteFunc(r.seats, (*Seat).closed)
	for _, seat := range r.seats {
		if seat.viewer == nil {
			seat.viewer = r.streamer.Add(r.options.EntitiesMax, (*sink)(seat))
			r.seated = append(r.seated, seat)
		}
	}
	r.mu.Unlock()
	for _, seat := range r.seated {
		seat.attend()
	}
}
