// Package room runs one world in real time for the players who have joined it.
//
// One goroutine owns the world. Players reach it through their Seats, which never make it wait.
package room

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"citygen/formats/city"
	"citygen/schemas/wire"
	"citygen/serve/stream"
	"citygen/simulator"
)

const (
	// TickPeriod is the real time between ticks.
	TickPeriod = time.Second / stream.TicksPerSecond
	// OpeningTime is how far a new world runs ahead before anybody can join.
	OpeningTime = 7*simulator.Hour + 30*simulator.Minute
	// DefaultEntitiesMax is how many entities a view holds unless Options say otherwise.
	DefaultEntitiesMax = 1000
)

// Speeds are the game seconds that a real second may be.
var Speeds = []int{0, 1, 5, 20, 60, 600}

// State is where a room is in its life.
type State string

// The states, in order.
const (
	Preparing State = "preparing"
	Open      State = "open"
	Closed    State = "closed"
)

// Options say what a room runs.
type Options struct {
	World       simulator.Options
	Speed       int // One of Speeds.
	EntitiesMax int // In one view.
}

// Status is what a room publishes about itself.
type Status struct {
	ID         string  `json:"id"`
	CityName   string  `json:"city_name"`
	CityDigest string  `json:"city_digest"`
	State      State   `json:"state"`
	Progress   float64 `json:"progress"` // Of the run ahead, from 0 to 1.
	Seed       uint64  `json:"seed,string"`
	Residents  int     `json:"residents"`
	Players    int     `json:"players"`
	Speed      int     `json:"speed"`
	Tick       uint32  `json:"tick"`
	TimeMs     int64   `json:"time_ms"`
	Clock      string  `json:"clock"`
}

// Room is a world and its players. Prepare and then Run belong to one goroutine at a time; the
// other methods may be called from any.
type Room struct {
	city     *city.City
	options  Options
	world    *simulator.World
	streamer *stream.Streamer
	seated   []*Seat // The room's own copy of seats.

	mu      sync.Mutex
	status  Status
	seats   []*Seat
	history history
}

// New returns a room that cannot be joined yet. The city must stay open until it is closed.
func New(id string, c *city.City, opts Options) *Room {
	opts.EntitiesMax = cmp.Or(opts.EntitiesMax, DefaultEntitiesMax)
	return &Room{city: c, options: opts, status: Status{
		ID: id, CityName: c.Name, CityDigest: c.Digest, State: Preparing, Seed: opts.World.Seed, Speed: opts.Speed,
	}}
}

// Status returns the room as it was after its last tick.
func (r *Room) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := r.status
	status.Players, status.Clock = len(r.seats), simulator.Time(status.TimeMs).String()
	return status
}

func (r *Room) publish(change func(*Status)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status)
}

// Prepare makes the world and runs it ahead, telling how far it has got. If it succeeds, the room
// is open and must be Run.
func (r *Room) Prepare(ctx context.Context, progress func(done, total int64)) (err error) {
	if r.world, err = simulator.New(r.city, r.options.World); err != nil {
		return err
	}
	for r.world.Now() < OpeningTime {
		if ctx.Err() != nil {
			r.close(wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED, "The server is stopping."))
			return ctx.Err()
		}
		r.world.Advance(r.world.Now() + simulator.Minute)
		progress(int64(r.world.Now()), int64(OpeningTime))
		r.publish(func(s *Status) {
			s.Residents, s.TimeMs, s.Progress = r.world.Residents(), int64(r.world.Now()), float64(r.world.Now())/float64(OpeningTime)
		})
	}
	if r.streamer, err = stream.Open(r.world, r.city); err != nil {
		return errors.Join(err, r.world.Close())
	}
	opened := time.Now()
	r.streamer.Stopwatch = func() time.Duration { return time.Since(opened) }
	r.publish(func(s *Status) { s.State = Open })
	return nil
}

// Run ticks until ctx is done, and then closes the room. A tick that overruns delays the next, so
// the game clock slows and no work is skipped. A panic closes the room, and is returned.
func (r *Room) Run(ctx context.Context) (err error) {
	defer func() {
		reason := wire.Errorf(wire.ErrorCode_ERROR_CODE_ROOM_CLOSED, "The server is stopping. Join again later.")
		if cause := recover(); cause != nil {
			err = fmt.Errorf("room %s failed: %v\n%s", r.Status().ID, cause, debug.Stack())
			reason = wire.Errorf(wire.ErrorCode_ERROR_CODE_INTERNAL, "The room has failed. The server's log says why.")
		}
		r.close(reason)
	}()
	ticker := time.NewTicker(TickPeriod)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-ticker.C:
			r.tick()
		}
	}
	return nil
}

func (r *Room) tick() {
	began, number := time.Now(), r.status.Tick+1
	r.attendSeats()
	r.world.Advance(r.world.Now() + simulator.Time(r.options.Speed)*simulator.Second/stream.TicksPerSecond)
	r.streamer.Tick(number)
	r.publish(func(s *Status) {
		s.Tick, s.TimeMs = number, int64(r.world.Now())
		r.history.add(tickRecord{began, time.Since(began), r.world.Now()})
	})
	// Writers wake only now, or they would take the processor in the middle of the tick.
	for _, seat := range r.seated {
		seat.deliver()
	}
}

func (r *Room) close(reason *wire.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, seat := range r.seats {
		seat.Close(reason)
	}
	if r.streamer != nil {
		r.streamer.Close()
	}
	r.status.State, r.seats, r.seated, r.streamer = Closed, nil, nil, nil
	_ = r.world.Close() // It fails only to unmap what was never mapped.
}
