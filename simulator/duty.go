package simulator

import (
	"math"

	"citygen/internal/seeded"
)

// duty is one day's work or school.
type duty struct {
	leave                Time // Home, to be there at start.
	start, end           Time
	breakStart, breakEnd Time // The same, if there is no break.
}

const (
	never = Time(math.MaxInt64 / 2)
	// dutySlack is too little time to be worth starting anything, or going back to a duty, for.
	dutySlack = 5 * Minute
)

var (
	forShiftStart = seeded.For("shift start")
	forAbsence    = seeded.For("absence")
)

// nextDuty returns the duty that is under way, or else the next by the end of tomorrow.
func (m *mind) nextDuty() duty {
	if m.person.shift == noShift || m.health(m.life, m.now) == Ill {
		return duty{never, never, never, never, never}
	}
	s, habit := &m.rules.shifts[m.person.shift], m.World.random(m.who, forShiftStart)
	begins := Time(habit.Normal(int(s.start), int(s.spread)))
	for day := max(m.now.Midnight()-Day, 0); day <= m.now+Day; day += Day {
		start := day + begins
		if !s.days[day.Weekday()] || start+s.length-dutySlack <= m.now {
			continue
		}
		if absence := m.World.random(m.who, forAbsence).Fork(uint64(day)); !absence.Chance(m.rules.AbsencePercent, 100) {
			pause := start + s.breakAfter
			return duty{start - Time(m.person.commute)*Minute, start, start + s.length, pause, pause + s.breakLength}
		}
	}
	return duty{never, never, never, never, never}
}

// nextPause returns when someone at their duty next gets up.
func (d duty) nextPause(now Time) Time {
	switch {
	case d.start > now+Day/8: // They came so late that it was over.
		return now
	case now < d.breakStart && d.breakStart < min(d.breakEnd, d.end):
		return d.breakStart
	}
	return d.end
}
