package room

import (
	"time"

	"citygen/schemas/wire"
)

// Place is a nickname that is held for a session. It follows a room from one node to the next.
type Place struct {
	Nickname string `json:"nickname"`
	Session  string `json:"session"`
}

// holdPlaces treats the players of the room's last node as dropped just now.
func (r *Room) holdPlaces() {
	for _, place := range r.options.Places {
		r.roster.players = append(r.roster.players, &player{
			nickname: place.Nickname, key: nicknameKey(place.Nickname), session: place.Session,
			dropped: time.Now(), interventions: perMinute(r.options.PlayerInterventions),
		})
	}
}

func (r *Room) publishPlaces() {
	var places []Place
	for _, p := range r.roster.players {
		places = append(places, Place{p.nickname, p.session})
	}
	r.publish(func(f *Figures) { f.Places = places })
}

// ErrMoved sends a player to join again, since another node has the room now, or soon will.
var ErrMoved = wire.Errorf(wire.ErrorCode_ERROR_CODE_SERVER_STOPPING, "The room is moving to another server. Join again in a moment.")
