package stream

import (
	"citygen/schemas/wire"
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	// trackSpan is how much of a walk in the streets is traced at a time.
	trackSpan = 100 * simulator.Second
	adultAge  = 18
)

// track is the next corners of a watched resident's simplified path. Viewers share it.
type track struct {
	who      simulator.ResidentID
	watchers int32
	end      simulator.Time // Of the leg.
	resting  bool           // Whether the leg is a stay, which may be cut short.
	path     motion.Path
	room     [2]motion.Corner // Most paths need no more.
}

// watch returns a resident's track. Each needs a release.
func (s *Streamer) watch(who simulator.ResidentID) *track {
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

func (s *Streamer) kindOf(who simulator.ResidentID) wire.Kind {
	if s.world.Resident(who).Age < adultAge {
		return wire.Kind_KIND_CHILD
	}
	return wire.Kind_KIND_ADULT
}

// noteCutStays ends the tracks of those who have got up before their time.
func (s *Streamer) noteCutStays(changes []simulator.Change) {
	for i := range changes {
		c := &changes[i]
		if c.Leg.Phase == simulator.Travelling || c.Leg.Phase == simulator.Arriving {
			continue
		}
		if t := s.tracks[c.Resident]; t != nil && t.end > c.Leg.Start {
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
	if n := len(path); n > 1 && path[n-1].Time >= min(horizon+1, t.end) {
		return path
	} else if n > 0 && path[n-1].Time >= start {
		t.path, start = append(t.path[:0], path...), path[n-1].Time
	} else {
		t.path = t.path[:0]
	}
	leg := s.world.Leg(t.who)
	t.end, t.resting = leg.End, leg.Phase == simulator.Staying
	exact := s.tracer.Exact(t.who, leg, start, max(start, horizon)+trackSpan)
	if len(t.path) == 0 {
		t.path = append(t.path, exact[0])
	}
	for len(exact) > 1 {
		exact = exact[exact.Straight():]
		t.path = append(t.path, exact[0])
	}
	return t.path
}
