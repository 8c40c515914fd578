package stream

import (
	"citygen/internal/transit"
	"citygen/schemas/wire"
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	// trackSpan is how much of a walk in the streets is traced at a time.
	trackSpan = 100 * simulator.Second
	adultAge  = 18
)

// track is the next corners of a watched subject's simplified path. Viewers share it.
type track struct {
	who       motion.Subject
	watchers  int32
	end       simulator.Time // Of the leg.
	resting   bool           // Whether the leg is a stay, which may be cut short.
	unfolding bool           // Whether what follows the path is known only once its end has come.
	path      motion.Path
	room      [2]motion.Corner // Most paths need no more.
}

// watch returns a subject's track. Each needs a release.
func (s *Streamer) watch(who motion.Subject) *track {
	t := s.tracks[who]
	if t == nil {
		t = &track{who: who}
		s.tracks[who], t.path = t, t.room[:0]
	}
	t.watchers++
	return t
}

func (s *Streamer) release(t *track) {
	if t.watchers--; t.watchers == 0 {
		delete(s.tracks, t.who)
	}
}

// identify returns a subject's row of Spawns.resident, and its kind.
func (s *Streamer) identify(subject motion.Subject) (uint32, wire.Kind) {
	who, resident := subject.Resident()
	switch {
	case !resident:
		return uint32(subject.Line()), subject.Kind()
	case s.world.Resident(who).Age < adultAge:
		return uint32(who), wire.Kind_KIND_CHILD
	}
	return uint32(who), wire.Kind_KIND_ADULT
}

func describeLines(world *simulator.World) (described []*wire.TransitLine) {
	lines := world.Transit()
	for line := range transit.Line(lines.Lines()) {
		service := lines.Service(line)
		described = append(described, &wire.TransitLine{
			RunsOn: world.Catalog().TransitKinds[lines.Kind(line)].RunsOn, Colour: uint32(lines.Colour(line)) & 0xffffff,
			LengthCm: uint32(service.LengthCM), WidthCm: uint32(service.WidthCM),
		})
	}
	return described
}

// noteCutStays ends the tracks of those who have got up, or out of their car, before their time.
func (s *Streamer) noteCutStays(changes []simulator.Change) {
	for i := range changes {
		c := &changes[i]
		if c.Leg.Phase == simulator.Travelling && c.Leg.Mode != simulator.Car || c.Leg.Phase == simulator.Arriving {
			continue
		}
		if t := s.tracks[motion.Subject(c.Resident)]; t != nil && t.end > c.Leg.Start {
			t.end = c.Leg.Start
			for _, v := range s.viewers {
				if m := v.member(t.who); m != nil {
					m.end, m.to.Time, m.told = min(m.end, t.end), min(m.to.Time, t.end), min(m.told, t.end)
				}
			}
		}
	}
}

// ahead returns the present leg of a track, from the start of the tick to a horizon, as far as the
// leg goes. Corners still to come are never changed, since a client may hold them.
func (s *Streamer) ahead(t *track, horizon simulator.Time) motion.Path {
	start := s.now - min(s.step, cornerStepMax)
	if t.end <= s.now {
		t.path = t.path[:0]
	}
	passed := 0
	for passed+1 < len(t.path) && t.path[passed+1].Time <= start {
		passed++
	}
	path := t.path[passed:]
	if n := len(path); n > 1 && (path[n-1].Time >= min(horizon+1, t.end) || t.unfolding && path[n-1].Time > s.now) {
		return path
	} else if n > 0 && path[n-1].Time >= start {
		t.path, start = append(t.path[:0], path...), path[n-1].Time
	} else {
		t.path = t.path[:0]
	}
	exact := s.trace(t, start, max(start, horizon)+trackSpan)
	if n := len(t.path); n == 0 {
		t.path = append(t.path, exact[0])
	} else if last := t.path[n-1]; exact[0].Time >= last.Time && exact[0].At != last.At { // A car has started afresh.
		t.path = append(t.path, exact[0].When(last.Time+1))
	}
	for len(exact) > 1 {
		if exact = exact[exact.Straight():]; exact[0].Time > t.path[len(t.path)-1].Time {
			t.path = append(t.path, exact[0])
		}
	}
	if len(t.path) == 1 {
		t.path = append(t.path, t.path[0].When(t.path[0].Time+1))
	}
	return t.path
}

// trace returns a track's exact path, and notes what sort it is.
func (s *Streamer) trace(t *track, start, end simulator.Time) motion.Path {
	if who, resident := t.who.Resident(); resident {
		leg := s.world.Leg(who)
		t.end, t.resting, t.unfolding = leg.End, leg.Phase == simulator.Staying, leg.Phase == simulator.Riding && leg.Mode == simulator.Car
		return s.tracer.Exact(who, leg, start, end)
	}
	path := s.tracer.Vehicle(t.who, start, end)
	t.end, t.resting = s.now+simulator.Day, t.who.Kind() == wire.Kind_KIND_PARKED_CAR
	t.unfolding = t.who.Kind() == wire.Kind_KIND_FIRE_ENGINE || path[len(path)-1].Time < end
	return path
}
