package choice

import (
	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/agenda"
	"citygen/simulator/care"
	"citygen/simulator/illness"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

var forHomeDay = seeded.For("home day")

// decision answers what to do next.
type decision struct {
	*mind
	suggested bool // Whether they are weighing a player's suggestion.
}

func (m *mind) deciding() decision { return decision{mind: m} }

// decide picks what follows a stay: treatment, a school run or duty when it calls, and otherwise whatever has the most utility.
func (m decision) decide() goal {
	if g, admitted := m.asPatient(); admitted {
		return g
	}
	l, run, goHome := m.state, m.nextRun(), goal{m.rules.Idle, life.ByLiking, m.person.Home}
	switch then := m.rules.Activities[l.Activity].Then; {
	case m.runCalls(&run):
		return m.makeRun(&run)
	case l.Leads():
		return goHome
	case m.dutyCalls() && !m.heldBack():
		return m.onDuty()
	case care.Waits(&m.person, l.ToUnit):
		return m.waitToBeFetched()
	case m.onlyWaits():
		return goHome
	case then >= 0:
		return goal{rules.ActivityID(then), l.Reason, l.ToUnit}
	}
	if best, ok := m.choose(m.freeChoices(), m.freeUntil(&run)-m.now); ok {
		return best
	}
	if run.Leave > m.nextDuty().Leave && m.skipsHome() && !m.heldBack() {
		return m.attend()
	}
	return goHome
}

// skipsHome reports whether the resident would only turn round at their door, and is at their duty no later without going there.
func (m decision) skipsHome() bool {
	d, here := m.nextDuty(), m.state.ToUnit
	home := m.now + m.guess(here, m.person.Home)
	if home < d.Leave-agenda.Slack {
		return false
	}
	return m.atHome() || m.now+m.guess(here, d.Unit) <= max(home, d.Leave)+d.Start-d.Leave+agenda.Slack
}

// freeChoices returns what the resident may do in their free time today.
func (m decision) freeChoices() []rules.ActivityID {
	if m.illness.Health(m.state.Infected, m.now) == illness.Ill {
		return m.rules.WhenIll
	}
	mood := m.people.Random(m.who, forHomeDay).Fork(uint64(m.now / gametime.Day))
	if mood.Chance(m.rules.HomeDayPercent, 100) || m.dutyCalls() || m.care.MissesSchool(m.who, &m.person, m.now) {
		return m.rules.OnAHomeDay
	}
	return m.rules.InFreeTime
}

// onlyWaits reports whether somebody from outside has nothing to choose until their next duty.
func (m *mind) onlyWaits() bool {
	visitor := m.people.Visitor(&m.person)
	return m.livesOutsideAndIsHome() || visitor != nil && visitor.Drives
}

func (m *mind) livesOutsideAndIsHome() bool {
	return m.state.ToUnit == m.person.Home && m.town.IsOutside(m.person.Home)
}

// choose returns the best of some activities that fits in the time to spare. Looking for a place
// is the costly part and can only lower a utility, so it is done from the most wanted down.
func (m decision) choose(choices []rules.ActivityID, spare gametime.Time) (best goal, found bool) {
	wants := m.scratch.wants[:len(choices)]
	clear(wants)
	m.weigh(wants, choices, spare)
	for most := 0; len(wants) > 0; {
		top := mostWanted(wants)
		if wants[top] <= most {
			break
		}
		a := &m.rules.Activities[choices[top]]
		unit, share := m.places().findPlace(a, spare)
		if utility := wants[top] * share / wholeShare; utility > most {
			best, most, found = goal{activity: choices[top], unit: unit}, utility, true
		}
		wants[top] = 0
	}
	if found {
		best.reason = m.strongestReason(&m.rules.Activities[best.activity])
	}
	return best, found
}

// weigh sets how much each activity is wanted, wherever it is done.
func (m decision) weigh(wants []int, choices []rules.ActivityID, spare gametime.Time) {
	pressures, taste := m.pressures(), &m.rules.Tastes[m.person.Traits]
	period := rules.PeriodOf(m.people.BodyClock(m.who, m.now))
	for i, id := range choices {
		a := &m.rules.Activities[id]
		timely := int(a.Timeliness[period])
		if timely == 0 || a.Where == rules.AtIncident && len(m.incidents.Gatherings()) == 0 || !a.Ages.Holds(int(m.person.Age)) || spare < a.LeastTime ||
			a.Given.ResidentsOnly && m.person.Kind != population.Resident {
			continue
		}
		if !m.suggested && (m.isSated(a) || !m.thinksOf(a) || m.wouldWander(a) || m.wouldGoHungry(a)) {
			continue
		}
		want, whim := a.Appeal, m.random(forWhim, a)
		for need, pull := range a.Pulls {
			want += pull * pressures[need]
		}
		want = want * timely * int(taste.Percent[id]) / 100 * whim.Between(100-m.rules.WhimPercent, 100+m.rules.WhimPercent) / 100
		if id == m.state.Activity {
			want = want * m.rules.RepeatPercent / 100
		}
		wants[i] = want
	}
}

// pressures returns how hard each need presses, which is the square of its level.
func (m *mind) pressures() []int {
	pressures := m.scratch.pressures
	for need := range pressures {
		level := int(m.state.Needs[need])
		pressures[need] = level * level / ((rules.NeedFull + 1) * (rules.NeedFull + 1) / rules.PressureFull)
	}
	return pressures
}

func (m *mind) strongestReason(a *rules.Activity) life.Reason {
	if a.Given.WhenIll {
		return life.ByIllness
	}
	strongest, most := life.ByLiking, a.Appeal
	for need, pressure := range m.pressures() {
		if pull := a.Pulls[need] * pressure; pull > most {
			strongest, most = life.ByNeed+life.Reason(need), pull
		}
	}
	return strongest
}

// isSated reports whether it is too soon for an activity, as it is for a meal an hour after the last.
func (m decision) isSated(a *rules.Activity) bool {
	if a.Then >= 0 {
		a = &m.rules.Activities[a.Then]
	}
	return !m.needs(a, a.Given.FromPercent)
}

// wouldWander reports whether a resident would leave one spot outdoors only to do the same at the next.
func (m decision) wouldWander(a *rules.Activity) bool {
	return a.Where == rules.AtOutdoors && a.ID == m.state.Activity && m.person.Kind == population.Resident
}

// wouldGoHungry reports whether somebody who is famished would leave home for anything but a meal.
func (m decision) wouldGoHungry(a *rules.Activity) bool {
	return a.Where != rules.AtHome && a.MainNeed != m.rules.BreakNeed && m.atHome() && m.isFamished()
}

// isFamished reports whether the need that a break meets, which in the core pack is food, is at its worst.
func (m *mind) isFamished() bool {
	return m.rules.BreakNeed >= 0 && m.state.Needs[m.rules.BreakNeed] == rules.NeedFull
}

// needs reports whether the need that an activity does most for has reached a level.
func (m *mind) needs(a *rules.Activity, percent int) bool {
	return a.MainNeed < 0 || int(m.state.Needs[a.MainNeed])*100 >= percent*rules.NeedFull
}

var (
	forInterest = seeded.For("interest")
	forThought  = seeded.For("thought of the day")
)

// thinksOf reports whether an activity that is not for everybody, or not for every day, comes to the resident's mind.
func (m decision) thinksOf(a *rules.Activity) bool {
	if days := a.Given.DaysPercent; len(days) > 0 {
		if thought := m.today.Fork(uint64(forThought) + a.Key); !thought.Chance(days[m.now.Weekday()], 100) || m.state.Diary.Has(a.ID, m.rules) {
			return false
		}
	}
	if a.Given.PeoplePercent == nil {
		return true
	}
	interest := m.people.Random(m.person.Household(m.who), forInterest).Fork(a.Key)
	return interest.Chance(*a.Given.PeoplePercent, 100)
}

// mostWanted returns the index of the first of the greatest. There must be one.
func mostWanted(wants []int) (top int) {
	for i, want := range wants {
		if want > wants[top] {
			top = i
		}
	}
	return top
}
