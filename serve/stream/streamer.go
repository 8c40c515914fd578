// Package stream decides what each viewer sees, and encodes it as the difference from what that
// viewer was last sent. It knows nothing of sockets: a viewer who is not ready
// skips ticks, and their next frame covers them all.
package stream

import (
	"log/slog"
	"slices"
	"time"

	"citygen/formats/city"
	"citygen/geometry/geom"
	"citygen/serve/dashboard"
	"citygen/serve/inspect"
	"citygen/serve/interest"
	"citygen/simulator"
	"citygen/simulator/motion"
)

const (
	// TicksPerSecond is the rate that the byte and time budgets assume.
	TicksPerSecond = 10

	// realStep is the game time of a tick at speed 1.
	realStep = simulator.Second / TicksPerSecond
	// cornerStepMax is the longest tick, in game time, at which every corner is sent ahead of
	// time. Past it most segments are shorter than a frame, and each frame is sent as one segment.
	cornerStepMax = 2 * simulator.Second
	// leadTicks is how far ahead corners are sent, so that a late frame stops nobody.
	leadTicks = 2
	// movePeriod is the game time whose corners are batched into one frame, so that the frames between need no columns.
	movePeriod = 2 * simulator.Second
)

// Streamer serves the viewers of one world, on that world's goroutine.
type Streamer struct {
	// Stopwatch ends the work that can wait when a tick has taken long enough. It stands still unless replaced.
	Stopwatch func() time.Duration

	world      *simulator.World
	occupants  *interest.Occupants
	inspector  *inspect.Inspector
	tracer     *motion.Tracer
	walkers    *interest.Index
	cyclists   *interest.Index
	vehicles   *interest.Vehicles
	tracks     map[motion.Subject]*track
	atStops    map[*track]struct{} // The tracks of those who stand and wait for a vehicle.
	viewers    []*Viewer
	spare      []*track // Released, and kept to reuse their memory.
	prefetcher prefetcher
	schedule

	tick     uint32
	now      simulator.Time
	window   simulator.Time // The end of the world's present window, to which cars are known.
	step     simulator.Time // The game time that the tick covers.
	joined   int
	underWay []simulator.ResidentID // The travellers whom CatchUp has yet to index.
	warned   bool

	views     []geom.Box
	sightings []interest.Sighting
	ranking   ranking
	corners   motion.Path
	frame     frame
}

// Open starts to follow a world. The streamer must be closed before the city is.
func Open(world *simulator.World, c *city.City) (_ *Streamer, err error) {
	s := &Streamer{world: world, tracks: map[motion.Subject]*track{}, atStops: map[*track]struct{}{}, now: world.Now()}
	s.frame.activities = newActivityCodes(world.Catalog())
	s.Stopwatch, s.prefetcher.city = func() time.Duration { return 0 }, c
	if s.tracer, err = motion.NewTracer(world, c); err != nil {
		return nil, err
	}
	if s.occupants, s.underWay, err = interest.NewOccupants(world, c); err != nil {
		return nil, err
	}
	if s.inspector, err = inspect.New(world, c, s.tracer, s.occupants); err != nil {
		s.Close()
		return nil, err
	}
	s.walkers, s.cyclists = interest.New(world, s.tracer, simulator.Walk), interest.New(world, s.tracer, simulator.Bike)
	world.Subscribe(s.endInterruptedTracks)
	return s, nil
}

// NewDashboard returns a dashboard that shares the streamer's tracer and occupants, and so lasts as long.
func (s *Streamer) NewDashboard(day *dashboard.Day) *dashboard.Dashboard {
	return dashboard.New(day, s.tracer, s.occupants)
}

// CatchUp goes on for about so long with what Open has left undone: indexing the roads, and those who
// were already in the streets. Density is served meanwhile, but no entities until it reports that it is done.
func (s *Streamer) CatchUp(allowed time.Duration) (done bool) {
	for inTime := s.before(s.Stopwatch() + allowed); len(s.underWay) > 0; s.underWay = s.underWay[1:] {
		if !inTime() {
			return false
		}
		s.walkers.Adopt(s.underWay[0])
		s.cyclists.Adopt(s.underWay[0])
	}
	if !s.caughtUp() {
		s.underWay, s.vehicles = nil, interest.NewVehicles(s.world, s.tracer)
	}
	return true
}

func (s *Streamer) caughtUp() bool { return s.vehicles != nil }

// Close frees the streamer's memory. The world must not advance afterwards.
func (s *Streamer) Close() {
	s.prefetcher.close()
	s.tracer.Close()
	_ = s.occupants.Close() // It fails only to unmap what was never mapped.
}

// Add returns a new viewer, who is shown at most so many entities and has no view yet.
func (s *Streamer) Add(entitiesMax int, sink Sink) *Viewer {
	v := &Viewer{streamer: s, sink: sink, view: View{Rect: geom.NoBox()}, rateLimit: newRateLimit(entitiesMax), ids: map[motion.Subject]int32{}}
	s.joined++
	v.phase = simulator.Time(s.joined) * simulator.Second / TicksPerSecond % movePeriod
	s.viewers = append(s.viewers, v)
	return v
}

// Remove forgets a viewer.
func (s *Streamer) Remove(v *Viewer) {
	for id := range v.tracked {
		if t := v.tracked[id].track; t != nil {
			s.release(t)
		}
	}
	v.tracked, v.wakeups, v.ids = nil, nil, nil
	s.viewers = slices.DeleteFunc(s.viewers, func(other *Viewer) bool { return other == v })
}

// Tick follows the world to its present, and sends a frame to each viewer who is ready for one.
// The longer that the tick has taken so far, the more is left for the next.
func (s *Streamer) Tick(tick uint32, spent time.Duration) {
	s.tick, s.step, s.now = tick, s.world.Now()-s.now, s.world.Now()
	began, budget := s.Stopwatch(), s.budget(spent)
	s.views = s.views[:0]
	for _, v := range s.viewers {
		if v.prepare(); !v.view.Rect.Empty() && v.view.listsEntities() {
			s.views = append(s.views, v.view.Rect.Grown(panSlack))
		}
	}
	s.occupants.Update()
	indexing := max(budget*2/3, indexTimeMin)
	s.cyclists.Update(s.views, s.before(began+indexing*3/8), s.before(began+indexing/4))
	s.walkers.Update(s.views, s.before(began+indexing), s.before(began+indexing*3/4))
	lastWindow := s.window
	if s.window = 0; len(s.tracks) > 0 || len(s.views) > 0 {
		s.window = s.tracer.Traffic.Update()
	}
	if s.window != lastWindow {
		s.endWaits()
	}
	s.fill(max(began+budget, s.Stopwatch()+fillTimeMin), began-spent+rushedTickMax)

	began = s.Stopwatch()
	for _, v := range s.viewers {
		if v.due {
			v.serve()
		}
	}
	s.encoding = s.Stopwatch() - began
	if err := s.tracer.Err(); err != nil && !s.warned {
		slog.Warn("some residents are drawn at their street door, as their paths cannot be found", "cause", err)
		s.warned = true
	}
}
