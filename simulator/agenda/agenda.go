// Package agenda says when and where each person is expected: at work, at school or in hospital. It all
// follows from their keys and the day, so nothing is stored.
package agenda

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/illness"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// Agenda may be used from any goroutine.
type Agenda struct {
	Town    *town.Town
	Rules   *rules.Rules
	People  *population.People
	Illness *illness.View
}

// Duty is one day's work or school.
type Duty struct {
	Leave                gametime.Time // Home, to be there at Start.
	Start, End           gametime.Time
	BreakStart, BreakEnd gametime.Time // The same, if there is no break.
	Unit                 town.UnitID   // Their home, on a day that they work there.
	Activity             rules.ActivityID
}

// Slack is too little time to be worth starting anything, or going back to a duty, for.
const Slack = 5 * gametime.Minute

// None is the duty of somebody who has none by the end of tomorrow.
var None = Duty{Leave: gametime.Never, Start: gametime.Never, End: gametime.Never, BreakStart: gametime.Never, BreakEnd: gametime.Never}

var (
	forShiftStart = seeded.For("shift start")
	forAbsence    = seeded.For("absence")
	forRemote     = seeded.For("working from home")
)

// Next returns the duty that is under way, or else the next by the end of tomorrow. infected is as in
// life.State. A child who needs a carer takes no days off.
func (a *Agenda) Next(who population.ID, infected uint16, now gametime.Time) Duty {
	person := a.People.At(who)
	if !person.HasDuty() || a.Illness.Health(infected, now) == illness.Ill {
		return None
	}
	s, habit := &a.Rules.Shifts[person.Shift], a.People.Random(who, forShiftStart)
	begins := gametime.Time(habit.Normal(int(s.Start), int(s.Spread)))
	for day := max(now.Midnight()-gametime.Day, 0); day <= now+gametime.Day; day += gametime.Day {
		start := day + begins
		if !s.Days[day.Weekday()] || start+s.Length-Slack <= now {
			continue
		}
		if a.isAbsent(who, &person, day) {
			continue
		}
		pause := start + s.BreakAfter
		d := Duty{start - gametime.Minutes(int(person.Commute)), start, start + s.Length, pause, pause + s.BreakLength, person.Duty, s.Activity}
		if s.Remote != nil && a.worksAtHome(who, &person, s, day) {
			d.Leave, d.Unit, d.Activity = start, person.Home, s.RemoteActivity
		}
		return d
	}
	return None
}

func (a *Agenda) isAbsent(who population.ID, p *population.Person, day gametime.Time) bool {
	absence := a.People.Random(who, forAbsence).Fork(uint64(day))
	return !p.Is(population.Minded) && absence.Chance(a.Rules.AbsencePercent, 100)
}

// MissesSchool reports whether a child has a day off from lessons that others have.
func (a *Agenda) MissesSchool(who population.ID, p *population.Person, now gametime.Time) bool {
	return p.Age < population.AdultAge && p.Is(population.Pupil) && p.HasDuty() && a.Rules.Shifts[p.Shift].Days[now.Weekday()] && a.isAbsent(who, p, now.Midnight())
}

func (a *Agenda) worksAtHome(who population.ID, p *population.Person, s *rules.Shift, day gametime.Time) bool {
	ever := a.People.Random(who, forRemote)
	if !ever.Chance(s.Remote.PeoplePercent, 100) {
		return false
	}
	today := ever.Fork(uint64(day))
	return today.Chance(s.Remote.DaysPercent, 100) && (len(s.RemoteUses) == 0 || a.Town.IsOutside(p.Duty) || slices.Contains(s.RemoteUses, a.Town.Units.Use[p.Duty]))
}

// Near reports whether a duty has begun, or will within a few hours.
func (d *Duty) Near(now gametime.Time) bool { return d.Start <= now+gametime.Day/8 }

// NextPause returns when someone at their duty next gets up.
func (d *Duty) NextPause(now gametime.Time) gametime.Time {
	switch {
	case !d.Near(now): // They came so late that it was over.
		return now
	case now < d.BreakStart && d.BreakStart < min(d.BreakEnd, d.End):
		return d.BreakStart
	}
	return d.End
}
