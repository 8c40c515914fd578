package choice

import (
	"citygen/formats/gametime"
	"citygen/simulator/agenda"
	"citygen/simulator/care"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

// lookAgain is the longest that somebody who waits on others stays before they decide again.
const lookAgain = 20 * gametime.Minute

// nextRun returns the resident's next school run, from where they are.
func (m *mind) nextRun() care.Run {
	if !m.person.Is(population.Carer) {
		return care.NoRun
	}
	return m.care.NextRun(m.who, m.state.ToUnit, m.nextDuty(), m.now)
}

func (m *mind) timeAway() gametime.Time {
	if !m.person.Is(population.Carer) {
		return gametime.Never
	}
	return m.care.TimeAway(m.who, m.now)
}

func (m *mind) atHome() bool { return m.state.ToUnit == m.person.Home }

// heldBack reports whether somebody cannot go to their duty by themselves: a child who waits to be taken,
// or the only carer at home.
func (m *mind) heldBack() bool {
	d := m.nextDuty()
	if m.person.Is(population.Escorted) {
		return m.state.ToUnit != d.Unit && (m.state.Reason != life.ByEmergency || m.now < d.Start)
	}
	return m.person.Is(population.Carer) && m.atHome() && d.Unit != m.person.Home && m.timeAway() == care.Alone
}

// freeUntil returns when the resident must next leave for their duty or for a run.
func (m *mind) freeUntil(run *care.Run) gametime.Time {
	if m.dutyCalls() && m.heldBack() {
		return run.Leave
	}
	return min(m.nextDuty().Leave, run.Leave)
}

// waitToBeFetched keeps a child where it is.
func (m decision) waitToBeFetched() goal {
	if l := m.state; l.ToUnit != m.person.Duty {
		return goal{l.Activity, l.Reason, l.ToUnit}
	}
	return goal{m.rules.Shifts[m.person.Shift].Activity, life.ByDuty, m.person.Duty}
}

// runCalls reports whether it is time to set out on a run, or too late to go home first.
func (m decision) runCalls(run *care.Run) bool {
	switch here, home := m.state.ToUnit, m.person.Home; {
	case m.now >= run.Leave-gametime.Minute:
		return true
	case here == home || run.Leave-m.now > gametime.Hour || m.dutyCalls():
		return false
	default:
		return m.now+m.guess(here, home)+m.guess(home, run.Unit)+agenda.Slack >= run.At
	}
}

// makeRun returns the next call of a school run. Children who would have far to walk from one school to
// the next go by way of home.
func (m decision) makeRun(run *care.Run) goal {
	g := goal{rules.ActivityID(m.rules.Escort), life.ByCare, run.Unit}
	if child := m.people.At(run.Child); m.rules.Escort < 0 {
		if g.activity = m.rules.Idle; child.HasDuty() {
			g.activity = m.rules.Shifts[child.Shift].Activity
		}
	}
	if here := m.state.ToUnit; m.state.Leads() && !m.atHome() && !m.travel.HasCar(m.who, here) && !m.town.IsOutside(max(here, run.Unit)) &&
		m.town.StreetCost(here, run.Unit) > rules.Metres(m.rules.Care.WalkMaxM) {
		g.unit = m.person.Home
	}
	return g
}

// handOver returns how long a carer stays at a call of their run. One who is early waits for the child.
func (m *stay) handOver() gametime.Time {
	length := gametime.Minutes(m.rules.Care.HandOverMin)
	if run := m.nextRun(); run.Fetch && run.Unit == m.state.ToUnit {
		return min(max(run.At-m.now, length), lookAgain)
	}
	return length
}

// waitsForChild reports whether a carer who means to leave home must first let a child sit down.
func (m *mind) waitsForChild(g goal) bool {
	return m.person.Is(population.Carer) && m.atHome() && g.unit != m.person.Home && g.reason != life.ByEmergency && !m.care.Ready(m.who)
}

// timeForOuting returns how much of some time to spare children leave for an activity away from home.
func (m placeFinder) timeForOuting(a *rules.Activity, spare gametime.Time) gametime.Time {
	if m.person.Is(population.Minded) {
		return 0
	}
	if away := m.timeAway(); away < spare && (!a.With.Children || !m.atHome() || !m.care.MayTakeOut(m.who, m.now)) {
		return away
	}
	return spare
}

// Outdated reports whether a carer's planned departure must be decided again, because their household
// has moved since it was planned at some time.
func (p *Planner) Outdated(who population.ID, present, next *life.State, planned gametime.Time) bool {
	return present.Phase == life.Staying && next.ToUnit != present.ToUnit && p.people.Is(who, population.Carer) && p.lives.ChangedSince(who, planned)
}
