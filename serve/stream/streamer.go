// Package stream decides what each viewer sees, and encodes it as the difference from what that
// viewer was last sent. It knows nothing of sockets: a viewer who is not ready
// skips ticks, and their next frame covers them all.
package stream

import (
	"log/slog"
	"slices"
	"time"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/inspect"
	"citygen/serve/interest"
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	// TicksPerSecond is the rate that the byte and work budgets assume.
	TicksPerSecond = 10

	// tickWork is what a tick may spend on finding and tracing entities, about 2 ms. What does not
	// fit waits, so a view fills from its centre over several frames.
	tickWork motion.Work = 70_000
	// workPerGameSecond is added to that, since a faster world brings more travellers each tick.
	workPerGameSecond motion.Work = 100_000
	tickWorkMax       motion.Work = 1_000_000
	// rushWork is what a tick may spend while some view is mostly empty. A rush is earned by so many
	// ticks, which keeps it out of the 99th percentile.
	rushWork motion.Work = 360_000
	rushCost int         = 200
	// workTimeMax is how long a unit of work may take by the Stopwatch.
	workTimeMax = 35 * time.Nanosecond
	// spareWork goes to travellers whom nobody can see yet.
	spareWork motion.Work = 20_000

	// turnStride is a prime above any number of viewers, so that each comes first in turn, and often early.
	turnStride = 7919

	// cornerStepMax is the longest tick, in game time, at which every corner is sent ahead of
	// time. Past it most pieces are shorter than a frame, and a frame is sent as one piece.
	cornerStepMax = 2 * simulator.Second
	// leadTicks is how far ahead corners are sent, so that a late frame stops nobody.
	leadTicks = 2
	// movePeriod is the game time whose corners go in one frame, which saves the others their columns' headers.
	movePeriod = simulator.Second
)

// Streamer serves the viewers of one world, on that world's goroutine.
type Streamer struct {
	// Stopwatch stands still unless replaced. It ends a tick's optional work when it has taken too long,
	// which holds the tick on a slow or busy machine, and on a city too large for the caches.
	Stopwatch func() time.Duration

	world      *simulator.World
	activities []string
	occupants  *interest.Occupants
	inspector  *inspect.Inspector
	tracer     *motion.Tracer
	index      *interest.Index // Of those on foot.
	cyclists   *interest.Index
	vehicles   *interest.Vehicles
	lines      []*wire.TransitLine
	tracks     map[motion.Subject]*track
	viewers    []*Viewer

	tick       uint32
	now        simulator.Time
	window     simulator.Time // The end of the world's present window, to which cars are known.
	step       simulator.Time // The game time that the tick covers.
	workLimit  motion.Work    // The tracer's reading at which optional work stops.
	surveyWork motion.Work    // What is left of the surveys' part of that.
	wanting    int            // Viewers who have yet to take their share of the work.
	joined     int
	rushCredit int  // In ticks.
	overdue    bool // Whether the last tick took too long.
	warned     bool

	views     []geom.Box
	sightings []interest.Sighting
	ranks     []rank
	frame     frame
}

// Open starts to follow a world. The streamer must be closed before the city is.
func Open(world *simulator.World, c *city.City) (_ *Streamer, err error) {
	s := &Streamer{world: world, tracks: map[motion.Subject]*track{}, now: world.Now(), activities: world.Catalog().Activities.IDs(), rushCredit: rushCost}
	s.Stopwatch = func() time.Duration { return 0 }
	if s.tracer, err = motion.NewTracer(world, c); err != nil {
		return nil, err
	}
	if s.occupants, err = interest.NewOccupants(world, c, &s.tracer.Spent); err != nil {
		return nil, err
	}
	if s.inspector, err = inspect.New(world, c, s.tracer, s.occupants); err != nil {
		s.Close()
		return nil, err
	}
	s.index, s.cyclists = interest.New(world, s.tracer, simulator.Walk), interest.New(world, s.tracer, simulator.Bike)
	s.vehicles, s.lines = interest.NewVehicles(world, s.tracer), describeLines(world)
	world.Subscribe(s.noteCutStays)
	return s, nil
}

// Close frees the streamer's memory. The world must not advance afterwards.
func (s *Streamer) Close() {
	s.tracer.Close()
	_ = s.occupants.Close() // It fails only to unmap what was never mapped.
}

// Add returns a new viewer, who is shown at most so many entities and has no view yet.
func (s *Streamer) Add(entitiesMax int, sink Sink) *Viewer {
	v := &Viewer{streamer: s, sink: sink, view: View{Rect: geom.NoBox()}, allowance: newAllowance(entitiesMax), slots: map[motion.Subject]int32{}}
	s.joined++
	v.phase = simulator.Time(s.joined%TicksPerSecond) * movePeriod / TicksPerSecond
	s.viewers = append(s.viewers, v)
	return v
}

// Remove forgets a viewer.
func (s *Streamer) Remove(v *Viewer) {
	for id := range v.members {
		if v.members[id].track != nil {
			v.forget(id)
		}
	}
	s.viewers = slices.DeleteFunc(s.viewers, func(other *Viewer) bool { return other == v })
}

// Tick follows the world to its present, and sends a frame to each viewer who is ready for one.
func (s *Streamer) Tick(tick uint32) {
	s.tick, s.step, s.now = tick, s.world.Now()-s.now, s.world.Now()
	s.views, s.wanting = s.views[:0], 0
	filling, bare := false, false
	for _, v := range s.viewers {
		if !v.view.Rect.Empty() && v.view.listsEntities() {
			s.views = append(s.views, v.view.Rect.Grown(panSlack))
		}
		if v.prepare() {
			s.wanting++
			filling, bare = filling || v.filling(), bare || v.sentTick == 0 || v.filling() && len(v.waiting) > v.shown
		}
	}
	budget, spare := s.budget(bare), spareWork
	if filling {
		budget, spare = budget+spare, 0
	} else if s.overdue {
		spare = 0
	}
	s.workLimit = s.tracer.Spent + budget
	deadline := s.Stopwatch() + time.Duration(budget)*workTimeMax
	s.occupants.Update()
	s.index.Update(s.views, budget/3, spare*3/4)
	s.cyclists.Update(s.views, budget/6, spare/4)
	if s.window = 0; len(s.tracks) > 0 || len(s.views) > 0 {
		s.window = s.tracer.Traffic.Update()
	}
	s.surveyWork = budget / 3
	for i := range s.viewers { // The first are surest of their work, so they take turns.
		if i > 0 && s.Stopwatch() > deadline {
			s.workLimit, s.surveyWork = 0, 0
		}
		if v := s.viewers[(i+int(tick)*turnStride)%len(s.viewers)]; v.due {
			v.serve()
		}
	}
	s.overdue = s.Stopwatch() > deadline
	if err := s.tracer.Err(); err != nil && !s.warned {
		slog.Warn("some residents are drawn at their street door, as their paths cannot be found", "cause", err)
		s.warned = true
	}
}

// budget returns the tick's work, given whether some view is mostly empty.
func (s *Streamer) budget(bare bool) motion.Work {
	work := min(tickWork+workPerGameSecond*motion.Work(s.step)/motion.Work(simulator.Second), tickWorkMax)
	if s.rushCredit = min(s.rushCredit+1, rushCost); bare && work < rushWork && s.rushCredit >= rushCost {
		s.rushCredit -= rushCost
		return rushWork
	}
	return work
}

// share returns the tracer's reading at which a viewer has had their part of the work that is left.
func (s *Streamer) share() motion.Work {
	return s.tracer.Spent + (s.workLimit-s.tracer.Spent)/motion.Work(max(s.wanting, 1))
}
