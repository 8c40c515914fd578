package bots

import (
	"time"

	"citygen/internal/geom"
	"citygen/internal/seeded"
)

const (
	// A camera rests for a few seconds, then pans to a place within half a view.
	restMin, restMax = 2 * time.Second, 8 * time.Second
	panDuration      = 2 * time.Second
	placeTries       = 4096
)

var cameraPurpose = seeded.For("bot camera")

// Camera moves over built-up places as a player might. The same number makes the same moves.
type Camera struct {
	random       seeded.Stream
	places       []geom.Point
	side         geom.Cm
	at, from, to geom.Point
	clock        time.Duration // Since the pan began; negative while resting.
}

// NewCamera starts on one of the places, so views gather where those do. places is not empty.
func NewCamera(number int, places []geom.Point, side geom.Cm) *Camera {
	c := &Camera{random: seeded.New(0, uint64(number), cameraPurpose), places: places, side: side}
	c.at = places[c.random.Below(len(places))]
	c.plan()
	return c
}

// View returns what the camera sees.
func (c *Camera) View() geom.Box { return geom.Around(c.at, c.side/2) }

// Pan lets time pass, and reports whether the view has moved.
func (c *Camera) Pan(elapsed time.Duration) bool {
	if c.clock += elapsed; c.clock <= 0 {
		return false
	}
	c.at = geom.Lerp(c.from, c.to, int64(min(c.clock, panDuration)), int64(panDuration))
	if c.clock >= panDuration {
		c.plan()
	}
	return true
}

func (c *Camera) plan() {
	c.from, c.to, c.clock = c.at, c.at, -time.Duration(c.random.Between(int(restMin), int(restMax)))
	for i := 0; i < placeTries && c.to == c.at; i++ {
		if place := c.places[c.random.Below(len(c.places))]; c.View().Contains(place) {
			c.to = place
		}
	}
}
