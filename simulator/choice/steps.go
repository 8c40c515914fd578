package choice

import (
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/simulator/life"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

func (m *mind) goIn() {
	l := m.state
	if m.town.IsOutside(l.ToUnit) {
		m.travel.Recede(m.who, l)
		return
	}
	if g := m.avoidFire(goal{l.Activity, l.Reason, l.ToUnit}); g.unit != l.ToUnit {
		l.FromUnit, l.FromSeat, l.ToUnit, l.Activity, l.Reason = l.ToUnit, town.StandingBy, g.unit, g.activity, g.reason
		l.Begin(life.Travelling, m.person.Walk(m.town.StreetCost(l.FromUnit, l.ToUnit)))
		return
	}
	l.ToSeat = m.seats().chooseSeat(l.ToUnit)
	l.Begin(life.Arriving, m.person.Walk(m.town.FromStreet(l.ToUnit, l.ToSeat)))
}

// goal is something to do, and where.
type goal struct {
	activity rules.ActivityID
	reason   life.Reason
	unit     town.UnitID
}

// moveOn ends a stay. Somebody who would only wait long at a stop stays on until it is time to catch
// their vehicle, as far as the place is open, and then decides again.
func (m *mind) moveOn() {
	staying := *m.state
	g := m.avoidFire(m.deciding().decide())
	if m.waitsForChild(g) {
		const moment = 10 * gametime.Second
		m.state.Begin(life.Staying, moment)
		return
	}
	m.pursue(g)
	if m.state.Phase != life.Leaving || g.reason == life.ByEmergency || g.reason == life.ByCare || len(m.rules.Activities[g.activity].Sessions)+len(m.rules.Activities[staying.Activity].Sessions) > 0 ||
		staying.Reason == life.ByDuty && m.now < m.nextDuty().End && m.now > m.nextDuty().Start {
		return
	}
	spare := m.travel.TimeToSpare(m.worker, m.who, m.state)
	if spare > 0 && m.keepsHours(&m.rules.Activities[staying.Activity], staying.ToUnit) {
		spare = min(spare, m.town.OpenFor(m.town.Units.Schedule[staying.ToUnit], m.now))
	}
	if spare >= gametime.Minute {
		*m.state = staying
		m.state.Begin(life.Staying, spare)
	}
}

// pursue sets a resident who is at rest on their way.
func (m *mind) pursue(g goal) {
	l := m.state
	l.Activity, l.Reason = g.activity, g.reason
	l.FromUnit, l.FromSeat = l.ToUnit, l.ToSeat
	if !m.town.Adjoin(l.FromUnit, g.unit) {
		if l.Diary.NoteTrip(m.now, m.rules); m.livesOutsideAndIsHome() {
			l.SetNeeds(m.rules.Outside.NeedsPercent, m.rules)
		}
		if l.ToUnit, l.ToSeat = g.unit, town.StandingBy; m.town.IsOutside(l.FromUnit) {
			m.travel.Approach(m.worker, m.who, l)
			return
		}
		l.Begin(life.Leaving, m.person.Walk(m.town.FromStreet(l.FromUnit, l.FromSeat)+m.stairsInstead(l)))
		return
	}
	l.ToUnit, l.ToSeat = g.unit, m.seats().chooseSeat(g.unit)
	if l.ToUnit == l.FromUnit && l.ToSeat == l.FromSeat {
		m.staying().begin()
		return
	}
	l.Begin(life.Shifting, m.person.Walk(m.town.Between(l.FromUnit, l.FromSeat, l.ToUnit, l.ToSeat)+m.stairsInstead(l)))
}

// stairsInstead returns the most that fleeing by the stairs adds to a leg's baked distance, which takes the lift.
func (p *Planner) stairsInstead(l *life.State) geom.Cm {
	const storeyCost = 25 * geom.Metre
	if l.Reason != life.ByEmergency {
		return 0
	}
	return geom.Abs(geom.Cm(p.town.Units.Floor[l.FromUnit])) * storeyCost
}

// avoidFire replaces a goal with a refuge, if it or the place where the resident is staying is on fire.
func (m *mind) avoidFire(g goal) goal {
	for _, unit := range [...]town.UnitID{m.state.ToUnit, g.unit} {
		if refuge, burns := m.incidents.Refuge(unit); burns {
			return goal{refuge.Activity, life.ByEmergency, m.spotAt(&refuge)}
		}
	}
	return g
}
