package simulator

import "citygen/formats/catalog"

// life is all that changes about a resident, in one cache line: their present leg, their needs
// at its start, and their day so far.
type life struct {
	start            Time
	length           uint32 // In milliseconds.
	fromUnit, toUnit UnitID
	fromSeat, toSeat seat
	needs            needs
	phase            Phase
	activity         ActivityID
	reason           reason
	gear             gear
	journey          journeyID
	infected         uint16 // The hour of it, plus one; 0 for someone who can catch the illness.
	diary            diary
}

// reason is why an activity was chosen: the code of a need, or one of these.
type reason uint8

const (
	byDuty reason = catalog.NeedsMax + iota
	byLiking
	byIllness
	byEmergency
	bySuggestion
)

// gear is the Mode of the present or latest trip, plus withBike from when one is ridden from home
// until it is back.
type gear uint8

const withBike gear = 0x80

func (g gear) mode() Mode { return Mode(g &^ withBike) }

func (g gear) by(mode Mode) gear { return g&withBike | gear(mode) }

// drives reports whether the leg has no set end: the roads will say when it is over.
func (l *life) drives() bool {
	return l.phase == Riding && l.gear.mode() == Car && Time(l.length) == horizon
}

func (l *life) end() Time { return l.start + Time(l.length) }

// close moves l to the end of its leg, ready for begin.
func (l *life) close(r *rules) {
	end := l.end()
	l.needs = l.needsAt(end, r)
	if end/Day != l.start/Day {
		l.diary = diary{}
		l.diary.note(l.activity, 0)
	}
	l.start = end
}

// begin starts the next leg, which is stretched to leave its window and cut at the horizon.
func (l *life) begin(phase Phase, length Time) {
	l.phase, l.length = phase, uint32(min(max(length, Window-l.start%Window), horizon))
}

// needs are levels from 0 to needFull, by the code of each need.
type needs [catalog.NeedsMax]uint16

// rates are changes of level in a millisecond, shifted left by rateShift.
type rates [catalog.NeedsMax]int32

const (
	needFull  = 1<<16 - 1
	rateShift = 24
)

func (l *life) needsAt(at Time, r *rules) (levels needs) {
	change := &r.growth
	if l.phase == Staying {
		change = &r.activities[l.activity].rates
	}
	for i, level := range l.needs {
		const half = 1 << (rateShift - 1)
		levels[i] = uint16(min(max(int64(level)+(int64(change[i])*int64(at-l.start)+half)>>rateShift, 0), needFull))
	}
	return levels
}

// diary is the latest things done today, the newest first. An entry is 0, or the activity plus
// one above the minute at which it began.
type diary [10]uint16

const diaryMinuteBits = 11

func (d *diary) note(what ActivityID, at Time) {
	if code := uint16(what) + 1; d[0]>>diaryMinuteBits != code {
		copy(d[1:], d[:])
		d[0] = code<<diaryMinuteBits | uint16(at%Day/Minute)
	}
}
