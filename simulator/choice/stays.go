package choice

import (
	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/agenda"
	"citygen/simulator/care"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

// stay answers how long an activity lasts, and begins it.
type stay struct {
	*mind
	joined      life.Glance // Their companion, if they are accompanied.
	accompanied bool
}

func (m *mind) staying() *stay { return &stay{mind: m} }

// begin starts the activity of somebody who has reached their seat.
func (m *stay) begin() {
	l := m.state
	if m.incidents.Burns(l.ToUnit) { // It broke out while they were on the stairs.
		l.Begin(life.Staying, 0)
		return
	}
	if m.livesOutsideAndIsHome() && l.Reason != life.ByDuty {
		l.Activity, l.Reason = m.rules.Idle, life.ByLiking
	}
	m.joined, m.accompanied = m.companion(&m.rules.Activities[l.Activity], l.ToUnit)
	m.settle(max(m.stayLength(), gametime.Minute))
}

// settle begins a stay of some length. What company does for a need is credited at once.
func (m *stay) settle(length gametime.Time) {
	l, a := m.state, &m.rules.Activities[m.state.Activity]
	l.Diary.NoteStay(l.Activity, m.now, m.rules)
	l.Begin(life.Staying, length)
	if *m.stays(a)++; a.InCompany != nil && m.inCompany(a) {
		l.ChangeNeeds(a.InCompany, length, m.rules)
	}
}

// stayLength returns how long the activity lasts.
func (m *stay) stayLength() gametime.Time {
	l, d := m.state, m.nextDuty()
	a := &m.rules.Activities[l.Activity]
	switch {
	case l.Reason == life.ByCare:
		return m.handOver()
	case l.Reason == life.ByDuty && a.Where != rules.AtVenue:
		if l.Phase == life.Arriving && m.missedBreak() {
			return 0
		} else if !d.Near(m.now) && care.Waits(&m.person, l.ToUnit) {
			return 3 * lookAgain
		}
		return d.NextPause(m.now) - m.now
	case m.livesOutsideAndIsHome() && !m.dutyCalls():
		return min(d.Leave-m.now, gametime.Day)
	case l.Reason == life.ByDuty || l.Reason == life.ByTreatment:
		return m.ownLength(a)
	}
	length := m.lengthHere(a)
	if l.Reason == life.ByEmergency {
		return length
	}
	if away := m.timeAway(); away != gametime.Never && !m.atHome() {
		length = min(length, max(away-m.guess(l.ToUnit, m.person.Home), a.Shortest))
	}
	run := m.nextRun()
	switch {
	case m.dutyCalls() && m.heldBack():
		return min(length, max(lookAgain, a.Shortest), run.Leave-m.now)
	case m.now > d.Start:
		return min(length, max(d.BreakEnd-m.now, a.Shortest))
	}
	spare := m.freeUntil(&run) - a.EndsEarly - m.now
	if !m.atHome() && m.person.Kind == population.Resident && spare < length+gametime.Hour { // They set out from home, where their car or bicycle is.
		length = min(length, max(spare-m.guess(l.ToUnit, m.person.Home)-2*agenda.Slack, a.Shortest))
	}
	return min(length, spare)
}

// ownLength returns how long the resident would go on with an activity if nothing else mattered.
func (m *stay) ownLength(a *rules.Activity) gametime.Time {
	random := m.random(forLength, a)
	length := gametime.Time(random.Between(int(a.Shortest), int(a.Longest)))
	if a.UntilMet >= 0 {
		length = gametime.Time(m.state.Needs[a.UntilMet]) << rules.RateShift / gametime.Time(max(-a.Rates[a.UntilMet], 1))
		if a.Given.UsualMin > 0 {
			length = (length + gametime.Minutes(a.Given.UsualMin)) / 2
		}
		length = min(max(length, a.Shortest), a.Longest)
	}
	if a.Given.LieInMin > 0 && m.nextDuty().Start > (m.now+length).Midnight()+gametime.Day/2 {
		length += gametime.Time(random.Below(int(gametime.Minutes(a.Given.LieInMin))))
	}
	return length
}

// lengthHere returns how long an activity lasts, given the place and the company. Those who have met leave together.
func (m *stay) lengthHere(a *rules.Activity) gametime.Time {
	l, length := m.state, m.ownLength(a)
	switch inside := !m.town.IsOutside(l.ToUnit); {
	case len(a.Sessions) > 0:
		if inside && !l.ToSeat.Held() {
			return 0
		}
		return m.sessionEnd(a) - m.now
	case a.Where == rules.AtNeighbour:
		if inside && !m.accompanied {
			return 0
		}
	case a.Where == rules.AtIncident && l.Reason != life.ByEmergency:
		length = min(length, m.gatheringEnd(l.ToUnit)-m.now)
	case m.accompanied && m.joined.Phase == life.Staying:
		length = max(m.joined.End-m.now, a.Shortest*2/3)
	}
	if m.keepsHours(a, l.ToUnit) {
		length = min(length, m.openFor(a, m.town.Units.Schedule[l.ToUnit], m.now))
	}
	return length
}

var forSession = seeded.For("length of a session")

// sessionEnd returns when the session that the resident has come for ends, for all who are there. It is now for
// somebody who has missed much of it.
func (m *stay) sessionEnd(a *rules.Activity) gametime.Time {
	start, at := a.NextSession(m.now-a.Shortest/2), m.town.At(m.state.ToUnit)
	if start-m.now > 2*gametime.Minutes(m.rules.SessionLeadMin) {
		return m.now
	}
	random := seeded.New(m.venues.seed, a.Key, forSession).Fork(uint64(at.X)).Fork(uint64(at.Y)).Fork(uint64(start))
	return start + gametime.Time(random.Between(int(a.Shortest), int(a.Longest)))
}
