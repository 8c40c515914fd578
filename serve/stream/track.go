package stream

import (
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	trackCorners = 12
	// trackSpan is how much of a path is traced at a time: about what trackCorners can hold.
	trackSpan = 100 * simulator.Second
)

// track is the next few corners of a watched traveller's simplified path. Viewers share it.
type track struct {
	who      simulator.ResidentID
	watchers int32
	end      simulator.Time // Of the leg.
	count    int
	corners  [trackCorners]motion.Corner
}

func (t *track) path() motion.Path { return t.corners[:t.count] }

// watch returns a traveller's track, or nil if they have arrived. Each needs a release.
func (s *Streamer) watch(who simulator.ResidentID) *track {
	t := s.tracks[who]
	if t == nil || t.end <= s.now {
		leg := s.world.Leg(who)
		if leg.Phase != simulator.Travelling || leg.End <= s.now {
			return nil
		}
		t = &track{who: who, end: leg.End}
		s.tracks[who] = t
	}
	t.watchers++
	return t
}

func (s *Streamer) release(t *track) {
	if t.watchers--; t.watchers == 0 && s.tracks[t.who] == t {
		delete(s.tracks, t.who)
	}
}

// ahead returns a track from the piece that is being walked now to a horizon, if that fits.
// Corners still to come are never changed, since a client may hold them. The leg has not ended.
func (s *Streamer) ahead(t *track, horizon simulator.Time) motion.Path {
	path := t.path()
	for len(path) > 1 && path[1].Time <= s.now {
		path = path[1:]
	}
	if n := len(path); n > 1 && (path[n-1].Time >= min(horizon, t.end) || n == trackCorners) {
		return path
	}
	start := s.now
	if t.count = copy(t.corners[:], path); t.count > 0 && t.corners[t.count-1].Time >= s.now {
		start = t.corners[t.count-1].Time
	} else {
		t.count = 0
	}
	exact := s.tracer.Exact(t.who, s.world.Leg(t.who), start, start+trackSpan)
	if t.count == 0 {
		t.corners[0], t.count = exact[0], 1
	}
	for ; len(exact) > 1 && t.count < trackCorners; t.count++ {
		exact = exact[exact.Straight():]
		t.corners[t.count] = exact[0]
	}
	return t.path()
}
