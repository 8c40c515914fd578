package stream

import (
	"slices"
	"time"

	"citygen/simulator"
)

const (
	// tickTime is how long a tick may take while views are filling, with the world's part and the frames.
	tickTime = 3300 * time.Microsecond
	// fillTimeMin is given to filling however long the rest takes.
	fillTimeMin = time.Millisecond
	// timePerGameSecond is added, up to a limit, since a faster world brings more travellers each tick.
	timePerGameSecond = 3500 * time.Microsecond
	addedTimeMax      = 25 * time.Millisecond
	// rushTime is added to a tick that would leave some view mostly empty. Rushes are so many ticks
	// apart, which keeps them out of the 99th percentile.
	rushTime  = 10 * time.Millisecond
	rushTicks = 200
	// A load that outlasts so many ticks is no burst. Each further one adds time, up to a limit and
	// while the tick ends before the next is due.
	patienceTicks                = 5 * TicksPerSecond
	overtimePerTick, overtimeMax = time.Millisecond / 2, 30 * time.Millisecond
	tickTimeMax                  = time.Second / TicksPerSecond * 9 / 10
)

// schedule shares out the time for the work that can wait: finding and tracing those who are not yet shown.
type schedule struct {
	framing  time.Duration // How long the last tick's frames took.
	turn     int           // The viewer whose turn is next.
	arrears  int           // The ticks that have left work undone, less those since that have not.
	rushTick uint32        // The first at which there may be a rush.
}

// budget returns the time for that work in a tick that has already taken some.
func (s *Streamer) budget(spent time.Duration) time.Duration {
	added := min(timePerGameSecond*time.Duration(s.step)/time.Duration(simulator.Second), addedTimeMax)
	usual, overtime := max(tickTime-spent-s.framing, fillTimeMin)+added, time.Duration(s.arrears-patienceTicks)*overtimePerTick
	return max(usual, min(usual+overtime, tickTimeMax-spent-s.framing))
}

// before returns a test of whether the Stopwatch has yet to pass a deadline.
func (s *Streamer) before(deadline time.Duration) func() bool {
	return func() bool { return s.Stopwatch() <= deadline }
}

// fill gives the viewers short turns until all are up to date or the time is over. There is always one.
func (s *Streamer) fill(deadline time.Duration) {
	for _, v := range s.viewers {
		v.noteFresh()
	}
	inTime := func() bool { return s.Stopwatch() <= deadline }
	for idle := 0; idle < len(s.viewers); {
		s.turn = (s.turn + 1) % len(s.viewers)
		if idle++; !s.viewers[s.turn].takeTurn(inTime) {
			continue
		}
		if idle = 0; inTime() {
			continue
		}
		if s.tick < s.rushTick || !slices.ContainsFunc(s.viewers, (*Viewer).bare) {
			s.arrears = min(s.arrears+1, patienceTicks+int(overtimeMax/overtimePerTick))
			return
		}
		s.rushTick, deadline = s.tick+rushTicks, deadline+rushTime
	}
	s.arrears = max(s.arrears-1, 0)
}
