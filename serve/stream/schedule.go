package stream

import (
	"time"

	"citygen/simulator"
)

const (
	// tickTime is how long a whole tick may take while views are filling, simulation and encoding included.
	tickTime = 3300 * time.Microsecond
	// fillTimeMin is given to filling however long the rest takes.
	fillTimeMin = time.Millisecond
	// indexTimeMin is allowed for indexing those who have set out, whose paths may be long. No view is
	// known to be whole while any of them waits.
	indexTimeMin = 6 * time.Millisecond
	// timePerGameSecond is added, up to a limit, since a faster world brings more travellers each tick.
	timePerGameSecond = 3500 * time.Microsecond
	addedTimeMax      = 25 * time.Millisecond
	// A view that would be left mostly empty, as after a join or a jump, adds rushTime to each of rushTicks
	// ticks, at most once in rushPeriod. No tick is rushed past rushedTickMax, which leaves time for its frames.
	rushTime              = 5 * time.Millisecond
	rushTicks, rushPeriod = 3, 20 * TicksPerSecond
	rushedTickMax         = time.Second / TicksPerSecond * 7 / 10
	// Once work has been left over for this many ticks, the load is sustained. Each further tick then
	// gets more time, up to overtimeMax, as long as it still ends before the next is due.
	sustainedTicks               = 5 * TicksPerSecond
	overtimePerTick, overtimeMax = time.Millisecond / 2, 30 * time.Millisecond
	tickTimeMax                  = time.Second / TicksPerSecond * 9 / 10
)

// schedule shares out the time for the work that can wait: finding and tracing those who are not yet shown.
type schedule struct {
	encoding        time.Duration // How long the last tick's frames took.
	turn            int           // The viewer whose turn is next.
	overloadedTicks int           // Rises with each tick that leaves work undone, and falls with each that does not.
}

// budget returns the time for that work in a tick that has already taken some.
func (s *Streamer) budget(spent time.Duration) time.Duration {
	added := min(timePerGameSecond*time.Duration(s.step)/time.Duration(simulator.Second), addedTimeMax)
	usual, overtime := max(tickTime-spent-s.encoding, fillTimeMin)+added, time.Duration(s.overloadedTicks-sustainedTicks)*overtimePerTick
	return max(usual, min(usual+overtime, tickTimeMax-spent-s.encoding))
}

// before returns a test of whether the Stopwatch has yet to pass a deadline.
func (s *Streamer) before(deadline time.Duration) func() bool {
	return func() bool { return s.Stopwatch() <= deadline }
}

// fill gives the viewers short turns until all are up to date or the time is over. At least one turn is given.
// Views that are mostly empty put the deadline off, as far as latest.
func (s *Streamer) fill(deadline, latest time.Duration) {
	for _, v := range s.viewers {
		v.queueNewcomers()
	}
	if s.takeTurns(deadline) {
		s.overloadedTicks = max(s.overloadedTicks-1, 0)
		return
	}
	rushed := deadline
	for _, v := range s.viewers {
		if v.rushes() {
			rushed += rushTime
		}
	}
	if rushed = min(rushed, latest); s.Stopwatch() > rushed || !s.takeTurns(rushed) {
		s.overloadedTicks = min(s.overloadedTicks+1, sustainedTicks+int(overtimeMax/overtimePerTick))
	}
}

// takeTurns reports whether the viewers were all up to date before a deadline.
func (s *Streamer) takeTurns(deadline time.Duration) bool {
	inTime := func() bool { return s.Stopwatch() <= deadline }
	for idle := 0; idle < len(s.viewers); idle++ {
		if s.turn = (s.turn + 1) % len(s.viewers); s.viewers[s.turn].takeTurn(inTime) {
			if idle = -1; !inTime() {
				return false
			}
		}
	}
	return true
}

// rushes reports whether the view is given rushTime in this tick, and starts its rush if one is due.
func (v *Viewer) rushes() bool {
	tick := v.streamer.tick
	if v.mostlyEmpty() && (v.rushEnd == 0 || tick >= v.rushEnd+rushPeriod) {
		v.rushEnd = tick + rushTicks
	}
	return tick < v.rushEnd
}
