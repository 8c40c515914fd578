package choice

import (
	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/care"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

// This file decides who of a household goes with whom, and what they do meanwhile. Its exported methods
// run in the order of events, on the first worker.

var forCompany = seeded.For("company")

// party answers who comes along with a resident, and what a follower does.
type party struct{ *mind }

func (m *mind) withParty() party { return party{m} }

// AppendParty adds those who will follow a resident on the leg that they are about to begin. It sets the
// leg's pace, and lets one that leaves a building wait for the last of them.
func (p *Planner) AppendParty(dst []population.ID, who population.ID, present, next *life.State) []population.ID {
	departs, collects := present.Phase == life.Staying && next.ToUnit != present.ToUnit, next.Phase == life.Staying && next.Reason == life.ByCare
	dst = p.lives.AppendFollowers(dst, who)
	if collects {
		m := p.mindAt(0, who, next, next.Start)
		dst = m.withParty().appendFetched(dst)
	} else if departs && present.ToUnit == p.people.Home(who) {
		m := p.mindAt(0, who, next, next.Start)
		dst = m.withParty().appendJoiners(dst)
	}
	if next.Pace = 0; len(dst) == 0 {
		return dst
	}
	leader := p.people.At(who)
	for _, follower := range dst {
		if f := p.people.At(follower); int(f.Age) > p.rules.Care.CarriedToAge {
			leader.Speed = min(leader.Speed, f.Speed)
		}
	}
	if next.Pace = leader.Speed; departs && next.Phase == life.Leaving && !p.town.IsOutside(next.FromUnit) {
		longest := p.town.FromStreet(next.FromUnit, next.FromSeat)
		for _, follower := range dst {
			longest = max(longest, p.town.FromStreet(next.FromUnit, p.lives.Glance(follower).Seat))
		}
		next.Begin(life.Leaving, max(gametime.Time(next.Length), leader.Walk(longest+p.stairsInstead(next))))
	}
	return dst
}

// appendFetched adds the children whom a carer who has come for them finds free.
func (m party) appendFetched(dst []population.ID) []population.ID {
	if !m.person.Is(population.Carer) {
		return dst
	}
	for child, end := m.people.Children(m.who); child < end; child++ {
		run := m.care.RunFor(m.who, child, m.state.ToUnit, m.nextDuty(), m.now)
		if run.Fetch && run.Unit == m.state.ToUnit && run.At <= m.state.End()+gametime.Minute && m.lives.Glance(child).Phase == life.Staying {
			dst = append(dst, child)
		}
	}
	return dst
}

// appendJoiners adds those who leave home with the resident. Children who would be left alone always do.
func (m party) appendJoiners(dst []population.ID) []population.ID {
	first, end := m.people.Members(m.who)
	if end-first == 1 {
		return dst
	}
	l, a := m.state, &m.rules.Activities[m.state.Activity]
	random, away := m.random(forCompany, a), m.timeAway()
	together := l.Reason.IsFree() && m.person.Age >= population.AdultAge && m.person.Role != population.Flatmate && random.Chance(a.With.FamilyPercent, 100)
	if !together && !m.person.Is(population.Carer) {
		return dst
	}
	length := a.Longest + 2*m.guess(m.person.Home, l.ToUnit)
	takesSmall := away == care.Alone || away != gametime.Never && (l.Reason == life.ByEmergency || l.Reason == life.ByCare && away < length+gametime.Hour ||
		l.Reason.IsFree() && a.With.Children && (together || away < length) && m.care.MayTakeOut(m.who, m.now))
	for other := first; other < end; other++ {
		at := m.lives.Glance(other)
		if other == m.who || at.Unit != m.person.Home || at.Phase != life.Staying || at.Follows {
			continue
		}
		if l.Reason == life.ByCare && m.takesToSchool(other) || takesSmall && m.care.NeedsCarerAtHome(other, m.now) ||
			together && m.comesAlong(other, a, length) && (takesSmall || !m.care.Minding(other, m.now)) {
			dst = append(dst, other)
		}
	}
	return dst
}

// takesToSchool reports whether a child's run is near enough for it to come on this one.
func (m party) takesToSchool(child population.ID) bool {
	const near = 45 * gametime.Minute
	return m.care.RunFor(m.who, child, m.person.Home, m.nextDuty(), m.now).Leave <= m.now+near
}

// comesAlong reports whether a member of the family is free for an outing, and would like it.
func (m party) comesAlong(other population.ID, a *rules.Activity, length gametime.Time) bool {
	o, idle := m.idler(other)
	if !idle || o.person.Is(population.Minded) {
		return false
	}
	return (a.Ages.Holds(int(o.person.Age)) || a.With.Children && o.person.Age < population.AdultAge) && o.fancies(a) && o.hasTime(length)
}

// Follow turns s into the leg that goes with the one that a leader is beginning. It returns how long the
// follower needs for a leg that ends at a seat, which the whole party must then take. A follower who has got
// home, or to school, follows no longer.
func (p *Planner) Follow(who population.ID, s *life.State, leader population.ID, led *life.State) (needed gametime.Time) {
	m, before := p.mindAt(0, who, s, led.Start), *s
	entering := s.Follow(led, p.rules)
	if s.Leader = int8(leader - who); s.ToUnit != before.ToUnit {
		s.Activity, s.Reason = m.withParty().partIn(led)
	}
	switch {
	case entering:
		s.ToSeat = m.seats().chooseSeatBy(s.ToUnit, led.ToSeat)
		if m.person.Speed = led.Pace; s.Phase == life.Shifting {
			return m.person.Walk(p.town.Between(s.FromUnit, s.FromSeat, s.ToUnit, s.ToSeat) + p.stairsInstead(s))
		} else if !p.town.IsOutside(s.ToUnit) {
			return m.person.Walk(p.town.FromStreet(s.ToUnit, s.ToSeat))
		}
	case led.Phase != life.Staying || !before.Follows():
	case m.atHome():
		s.Leader, s.Reason = 0, life.ByLiking
		m.staying().settle(gametime.Minutes(p.rules.Care.HandOverMin))
	case led.Reason == life.ByCare && m.withParty().hasLessonsHere():
		s.Leader, s.Activity, s.Reason = 0, m.nextDuty().Activity, life.ByDuty
		m.staying().begin()
	case before.Phase != life.Staying:
		m.staying().settle(gametime.Time(led.Length))
	}
	return 0
}

// partIn returns what a follower does at the goal of a leader's leg.
func (m party) partIn(led *life.State) (rules.ActivityID, life.Reason) {
	switch {
	case led.Reason == life.ByEmergency:
		return led.Activity, life.ByEmergency
	case m.atHome():
		return m.rules.Idle, life.WithFamily
	case led.Reason == life.ByCare && m.hasLessonsHere():
		return m.nextDuty().Activity, life.WithFamily
	}
	return led.Activity, life.WithFamily
}

func (m party) hasLessonsHere() bool {
	return m.person.Is(population.Escorted) && m.state.ToUnit == m.person.Duty && m.nextDuty().Near(m.now) && care.AwaitsDrop(m.nextDuty(), m.now)
}
