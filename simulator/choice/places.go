package choice

import (
	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/agenda"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// wholeShare is the share of a utility that is left when a place costs nothing.
const wholeShare = 1 << 10

// placeFinder answers where to do an activity.
type placeFinder struct {
	*mind
	suggestedHost *population.ID // Whom a player would have them visit.
}

func (m *mind) places() placeFinder { return placeFinder{mind: m} }

// findPlace returns where to do an activity, and the share of its utility that is left there:
// none if it cannot be done.
func (m placeFinder) findPlace(a *rules.Activity, spare gametime.Time) (town.UnitID, int) {
	here, p := m.state.ToUnit, &m.person
	switch a.Where {
	case rules.AtDuty:
		return m.nextDuty().Unit, wholeShare
	case rules.AtHome: // The walk home must be made some time, so it costs only its time.
		if here != p.Home && spare < a.LeastTime+m.guess(here, p.Home) {
			return 0, 0
		}
		return p.Home, wholeShare
	}
	switch spare = m.timeForOuting(a, spare); {
	case spare < max(a.LeastTime, 1):
		return 0, 0
	case a.Where == rules.AtIncident:
		return m.findGathering(a, spare)
	case a.Where == rules.AtNeighbour:
		return m.findHost(a, spare)
	}
	return m.findVenue(a, spare)
}

// findVenue draws a few of the places that are known here, and passes over those that will be shut or
// take too long. It settles for one with a chance that is its share of the utility, or else takes the best.
func (m placeFinder) findVenue(a *rules.Activity, spare gametime.Time) (best town.UnitID, most int) {
	if unit, share := m.usualVenue(a, spare); share > 0 {
		return unit, share
	}
	all, known := m.venues.known(a, m.state.ToUnit, &m.scratch.field)
	random := m.random(forVenue, a)
	for range min(m.rules.PlacesConsidered, len(known)) {
		v, enough := &all[known[random.Below(len(known))]], random.Below(wholeShare)
		if share := m.rate(a, v, spare); share > enough {
			return v.unit, share
		} else if share > most {
			best, most = v.unit, share
		}
	}
	return best, most
}

var forUsual = seeded.For("usual place")

// usualVenue returns the household's own place for an activity, on the occasions that they try it. It is
// the nearer of two that are known around their home, since people settle for near places.
func (m placeFinder) usualVenue(a *rules.Activity, spare gametime.Time) (town.UnitID, int) {
	home := m.person.Home
	if tries := m.random(forUsual, a); !tries.Chance(a.Given.UsualPercent, 100) || m.person.Kind != population.Resident {
		return 0, 0
	}
	all, known := m.venues.known(a, home, &m.scratch.field)
	if len(known) == 0 {
		return 0, 0
	}
	habit, at := m.people.Random(m.person.Household(m.who), forUsual).Fork(a.Key), m.town.At(home)
	v := &all[known[habit.Below(len(known))]]
	if other := &all[known[habit.Below(len(known))]]; m.town.At(other.unit).Dist2(at) < m.town.At(v.unit).Dist2(at) {
		v = other
	}
	return v.unit, m.rate(a, v, spare)
}

// rate returns the share of an activity's utility that is left at a venue: none if it cannot be done there.
func (m placeFinder) rate(a *rules.Activity, v *venue, spare gametime.Time) int {
	trip := m.guess(m.state.ToUnit, v.unit)
	begins := m.now + trip
	if len(a.Sessions) > 0 {
		if begins = a.NextSession(begins); begins-trip-m.now > gametime.Minutes(m.rules.SessionLeadMin) {
			return 0
		}
	}
	if v.unit == m.state.ToUnit || v.unit == m.person.Home || m.incidents.Burns(v.unit) || !m.backInTime(v.unit, trip, spare-(begins-m.now+a.LeastTime)) || !m.mayGoAlone(v.unit) ||
		m.keepsHours(a, v.unit) && m.openFor(a, v.schedule, begins) < a.Shortest+agenda.Slack {
		return 0
	}
	_, free := m.lives.FirstFree(v.firstSlot, v.endSlot)
	if free = free || m.town.IsOutside(v.unit); !free && needsSlot(a) {
		return 0
	}
	return m.shareAfter(trip, free)
}

// backInTime reports whether the time that is left after a stay at a unit is enough for the trip back. Before a
// duty, that is home, with a while to get ready there.
func (m placeFinder) backInTime(unit town.UnitID, trip, left gametime.Time) bool {
	const getReady, plenty = 4 * agenda.Slack, 2 * gametime.Hour
	switch {
	case m.atHome():
		return left >= trip+getReady
	case left >= trip+plenty || m.person.Kind != population.Resident || m.dutyCalls():
		return left >= trip
	}
	return left >= m.guess(unit, m.person.Home)+getReady
}

// needsSlot reports whether an activity has a capacity: nobody does it standing by.
func needsSlot(a *rules.Activity) bool { return len(a.Sessions) > 0 || a.Given.Admissions != nil }

// keepsHours reports whether an activity depends on a unit's opening hours.
func (m *mind) keepsHours(a *rules.Activity, unit town.UnitID) bool {
	return a.Where == rules.AtVenue && !m.town.IsOutside(unit)
}

// openFor returns how long somebody who goes in at a time may stay.
func (m *mind) openFor(a *rules.Activity, schedule uint32, at gametime.Time) gametime.Time {
	open := m.town.OpenFor(schedule, at)
	if open == 0 {
		return 0
	}
	return open + gametime.Minutes(a.Given.AfterClosingMin)
}

func (m placeFinder) shareAfter(trip gametime.Time, roomy bool) int {
	halving := gametime.Time(m.rules.HalvingWalkMin) * gametime.Minute
	share := int(wholeShare * halving / (halving + trip))
	if !roomy {
		return share * m.rules.CrowdedPercent / 100
	}
	return share
}
