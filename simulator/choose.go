package simulator

import (
	"citygen/formats/catalog"
	"citygen/internal/seeded"
)

var forHomeDay = seeded.For("home day")

// decide picks what follows a stay: duty when it calls, and otherwise whatever has the most utility.
func (m *mind) decide() goal {
	l, p, d := m.life, m.person, m.nextDuty()
	mayAttend := p.shift != noShift && !m.mindsAlone(m.who, l)
	if mayAttend && m.now >= d.leave-dutySlack {
		if l.reason == byDuty && m.now == d.breakStart {
			if pause, ok := m.choose(m.rules.breakActivities, d.breakEnd-m.now); ok {
				return pause
			}
		}
		return goal{m.rules.shifts[p.shift].activity, byDuty, p.duty}
	}
	if then := m.rules.activities[l.activity].then; then >= 0 {
		return goal{ActivityID(then), l.reason, l.toUnit}
	}
	choices := m.rules.freeActivities
	if mood := m.World.random(m.who, forHomeDay).Fork(uint64(m.now / Day)); mood.Chance(m.rules.HomeDayPercent, 100) {
		choices = m.rules.homeActivities
	}
	if m.health(l, m.now) == Ill {
		choices = m.rules.illActivities
	}
	if best, ok := m.choose(choices, d.leave-m.now); ok {
		return best
	}
	if at := m.town.units.At; mayAttend && m.now+p.guessWalk(at[l.toUnit], at[p.home]) >= d.leave-dutySlack { // They would only turn round at their door.
		return goal{m.rules.shifts[p.shift].activity, byDuty, p.duty}
	}
	return goal{m.rules.idleActivity, byLiking, p.home}
}

// choose returns the best of some activities that fits in the time to spare. Looking for a place
// is the costly part and can only lower a utility, so it is done from the most wanted down.
func (m *mind) choose(choices []ActivityID, spare Time) (best goal, found bool) {
	var wants [catalog.ActivitiesMax]int
	m.weigh(wants[:len(choices)], choices, spare)
	for most := 0; ; {
		top := 0
		for i := range choices {
			if wants[i] > wants[top] {
				top = i
			}
		}
		if wants[top] <= most {
			break
		}
		a := &m.rules.activities[choices[top]]
		unit, share := m.findPlace(a, spare)
		if utility := wants[top] * share / wholeShare; utility > most {
			best, most, found = goal{activity: choices[top], unit: unit}, utility, true
		}
		wants[top] = 0
	}
	if found {
		best.reason = m.rules.activities[best.activity].strongestReason(m.life.needs)
	}
	return best, found
}

// weigh sets how much each activity is wanted, wherever it is done.
func (m *mind) weigh(wants []int, choices []ActivityID, spare Time) {
	pressures, taste := pressuresOf(m.life.needs), &m.rules.tastes[m.person.traits]
	moment := momentOf(m.bodyClock(m.who, m.person, m.now))
	for i, id := range choices {
		a := &m.rules.activities[id]
		timely := int(a.timeliness[moment])
		if timely == 0 || a.where == atIncident && len(m.incidents.gatherings) == 0 || !a.ages.Holds(int(m.person.age)) || spare < a.leastTime {
			continue
		}
		want := a.appeal
		for need, pressure := range pressures {
			want += a.pulls[need] * pressure
		}
		want = want * timely * int(taste.percent[id]) / 100 * m.random.Between(100-m.rules.WhimPercent, 100+m.rules.WhimPercent) / 100
		if id == m.life.activity {
			want = want * m.rules.RepeatPercent / 100
		}
		wants[i] = want
	}
}

// pressureFull is the pressure of a need at its greatest, and the scale of utilities.
const pressureFull = 1 << 10

func pressuresOf(levels needs) (pressures [catalog.NeedsMax]int) {
	for need, level := range levels {
		pressures[need] = int(level) * int(level) / ((needFull + 1) * (needFull + 1) / pressureFull)
	}
	return pressures
}

func (a *activity) strongestReason(levels needs) reason {
	if a.WhenIll {
		return byIllness
	}
	strongest, most := byLiking, a.appeal
	for need, pressure := range pressuresOf(levels) {
		if pull := a.pulls[need] * pressure; pull > most {
			strongest, most = reason(need), pull
		}
	}
	return strongest
}

// wholeShare is the share of a utility that is left when a place costs nothing.
const wholeShare = 1 << 10

// findPlace returns where to do an activity, and the share of its utility that is left there:
// none if it cannot be done.
func (m *mind) findPlace(a *activity, spare Time) (UnitID, int) {
	here, p := m.life.toUnit, m.person
	switch a.where {
	case atDuty:
		if m.mindsAlone(m.who, m.life) {
			return 0, 0
		}
		return p.duty, wholeShare
	case atHome: // The walk home must be made some time, so it costs only its time.
		if at := m.town.units.At; here != p.home && spare < a.leastTime+p.guessWalk(at[here], at[p.home]) {
			return 0, 0
		}
		return p.home, wholeShare
	}
	if spare = min(spare, m.timeAway()); spare < a.leastTime {
		return 0, 0
	}
	if a.where == atIncident {
		return m.findGathering(a, spare)
	}
	v, roomy := m.compareVenues(a)
	if v == nil {
		return 0, 0
	}
	walk := p.walk(m.town.streetCost(here, v.unit))
	if spare < a.leastTime+2*walk || a.where == atVenue && m.town.openFor(v.schedule, m.now+walk) < a.shortest+dutySlack {
		return 0, 0
	}
	return v.unit, m.shareAfter(walk, roomy)
}

// compareVenues draws a few places near the resident, and returns the most promising that is open.
func (m *mind) compareVenues(a *activity) (best *venue, roomy bool) {
	here, most := m.life.toUnit, 0
	from := m.town.units.At[here]
	all, near := m.knownVenues(a, here)
	for range min(m.rules.PlacesConsidered, len(near)) {
		v := &all[near[m.random.Below(len(near))]]
		walk := m.person.guessWalk(from, v.at)
		if v.unit == here || v.unit == m.person.home || m.fireAt(v.unit) != nil || a.where == atVenue && !m.town.isOpen(v.schedule, m.now+walk) {
			continue
		}
		_, free := m.occupancy.firstFree(v.firstSlot, v.endSlot)
		if share := m.shareAfter(walk, free); share > most {
			best, roomy, most = v, free, share
		}
	}
	return best, roomy
}

func (m *mind) shareAfter(walk Time, roomy bool) int {
	halving := Time(m.rules.HalvingWalkMin) * Minute
	share := int(wholeShare * halving / (halving + walk))
	if !roomy {
		return share * m.rules.CrowdedPercent / 100
	}
	return share
}
