package choice

import (
	"citygen/formats/gametime"
	"citygen/simulator/agenda"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

// nextDuty returns the duty that is under way, or else the next by the end of tomorrow. An escorted
// child leaves for it when it is taken.
func (m *mind) nextDuty() *agenda.Duty {
	if m.knowsDuty {
		return &m.duty
	}
	m.duty, m.knowsDuty = m.care.Duty(m.who, m.state.Infected, m.now), true
	switch d := &m.duty; {
	case !m.person.Is(population.Escorted) || d.Start == gametime.Never:
	case m.state.ToUnit != d.Unit:
		d.Leave = m.care.TakenAt(m.who, d)
	case d.Near(m.now):
		d.Leave = min(d.Leave, m.now)
	}
	return &m.duty
}

// dutyCalls reports whether it is time to leave for one's duty, or to be there.
func (m *mind) dutyCalls() bool { return m.now >= m.nextDuty().Leave-agenda.Slack }

// onDuty returns what somebody whom duty calls does: takes their break, or attends.
func (m decision) onDuty() goal {
	if d := m.nextDuty(); m.state.Reason == life.ByDuty && (m.now == d.BreakStart || m.missedBreak()) {
		if pause, ok := m.choose(m.rules.InABreak, d.BreakEnd-d.BreakStart); ok {
			return pause
		}
	}
	return m.attend()
}

// attend returns the person's duty, or the next call of their round.
func (m decision) attend() goal {
	d := m.nextDuty()
	if a := &m.rules.Activities[d.Activity]; a.Where == rules.AtVenue && m.state.Reason == life.ByDuty {
		if unit, share := m.places().findVenue(a, gametime.Never); share > 0 {
			return goal{a.ID, life.ByDuty, unit}
		}
	}
	return goal{d.Activity, life.ByDuty, d.Unit}
}

// asPatient returns what somebody who is called to hospital does: goes to one that has a bed, or stays in that bed.
func (m decision) asPatient() (goal, bool) {
	stay, admitted := m.care.Admitted(m.who, &m.person, m.now)
	if !admitted || m.state.Leads() {
		return goal{}, false
	}
	if m.state.Reason != life.ByTreatment {
		unit, share := m.places().findVenue(stay.Activity, gametime.Never)
		return goal{stay.Activity.ID, life.ByTreatment, unit}, share > 0
	}
	choices := stay.Activity.WhileAdmitted
	wants := m.scratch.wants[:0]
	wants = append(wants, make([]int, len(choices))...)
	m.weigh(wants, choices, gametime.Never)
	return goal{choices[mostWanted(wants)], life.ByTreatment, m.state.ToUnit}, true
}

// DueBack returns when somebody who is at a place outside, or bound for one, expects to be in the map
// again. It returns 0 for anyone else, and for someone with no duty to come in for.
func (p *Planner) DueBack(who population.ID, s *life.State) gametime.Time {
	if !p.town.IsOutside(s.ToUnit) {
		return 0
	}
	person, d := p.people.At(who), p.care.Duty(who, s.Infected, s.Start)
	switch {
	case s.ToUnit == person.Home && (d == agenda.None || d.Unit == person.Home):
		return 0
	case s.ToUnit == person.Home:
		return d.Start
	case s.ToUnit == person.Duty && s.Start >= d.Leave-agenda.Slack:
		return d.End + gametime.Minutes(int(person.Commute))
	}
	if stay, admitted := p.care.Admitted(who, &person, s.Start); admitted && s.Reason == life.ByTreatment {
		return stay.End
	}
	back := s.End() + p.travel.Guess(&person, s.Gear.Mode() == life.Car, s.ToUnit, person.Home)
	if a := &p.rules.Activities[s.Activity]; s.Phase != life.Staying {
		back += (a.Shortest + a.Longest) / 2
	}
	return back
}

// missedBreak reports whether somebody has come to their duty after its break began, and badly needs one.
func (m *mind) missedBreak() bool {
	d := m.nextDuty()
	return m.now > d.BreakStart && m.now < d.End && m.isFamished()
}

// FirstDuty returns when a person's first duty of the week starts, or else the week's end.
func (p *Planner) FirstDuty(who population.ID) gametime.Time {
	for day := gametime.Time(0); day < gametime.Week; day += gametime.Day {
		if d := p.care.Next(who, 0, day); d != agenda.None {
			return d.Start
		}
	}
	return gametime.Week
}
