package choice

import (
	"citygen/formats/gametime"
	"citygen/simulator/illness"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// This file has people ask others to a meal or to meet. Only those who are free at home are asked, and
// each who accepts comes by themselves. Its exported methods run in the order of events, on the first worker.

// guest answers an invitation.
type guest struct{ *mind }

func (m *mind) asGuest() guest { return guest{m} }

// AppendGuests adds those whom a resident asks to join in, as they go from one leg to the next.
func (p *Planner) AppendGuests(dst []population.ID, who population.ID, present, next *life.State) []population.ID {
	a := &p.rules.Activities[next.Activity]
	if a.With.FamilyPercent+a.With.FriendsPercent == 0 && a.Where != rules.AtNeighbour || !next.Reason.IsFree() {
		return dst
	}
	departs := present.Phase == life.Staying && next.ToUnit != present.ToUnit
	settles := next.Phase == life.Staying && (present.Phase != life.Staying || present.Activity != next.Activity)
	if !departs && !settles {
		return dst
	}
	m := p.mindAt(0, who, next, next.Start)
	switch random := m.random(forCompany, a).Fork(1); {
	case a.Where == rules.AtNeighbour:
		if host, known := m.friendAt(next.ToUnit); known {
			dst = append(dst, host)
		}
	case a.Where == rules.AtHome && settles && m.person.Role != population.Flatmate && random.Chance(a.With.FamilyPercent, 100):
		for other, end := p.people.Members(who); other < end; other++ {
			if other != who {
				dst = append(dst, other)
			}
		}
	case a.Where != rules.AtHome && departs && !next.Leads() && random.Chance(a.With.FriendsPercent, 100):
		for _, friend := range m.friends() {
			dst = append(dst, friend.Who)
		}
	}
	return dst
}

// Invite answers for a guest whom somebody has asked as they began their present leg. If they accept, s becomes their next leg.
func (p *Planner) Invite(who population.ID, s *life.State, by population.ID, now gametime.Time) bool {
	asker := p.lives.Glance(by)
	if s.Phase != life.Staying || s.Follows() || s.ToUnit != p.people.Home(who) || p.illness.Health(s.Infected, now) == illness.Ill || p.town.IsOutside(s.ToUnit) {
		return false
	}
	m, a, doing := p.mindAt(0, who, s, now), &p.rules.Activities[asker.Activity], &p.rules.Activities[s.Activity]
	switch {
	case a.Where == rules.AtNeighbour:
		return m.asGuest().receive(by, &asker, a)
	case a.Where == rules.AtHome:
		if s.Activity != p.rules.Idle && doing.Then != int(a.ID) || !m.fancies(a) || !m.hasTime(a.Shortest) {
			return false
		}
	case !m.isIdle() || !m.asGuest().willMeet(by, a, asker.Unit):
		return false
	}
	m.pursue(goal{a.ID, life.ByInvitation, asker.Unit})
	return true
}

// willMeet reports whether somebody who is idle at home would go to meet a friend at a place, and be there in time.
func (m guest) willMeet(friend population.ID, a *rules.Activity, unit town.UnitID) bool {
	if !a.Ages.Holds(int(m.person.Age)) || !m.fancies(a) || m.town.Settlement(unit) != m.town.Settlement(m.person.Home) || m.incidents.Burns(unit) {
		return false
	}
	trip, latest := m.guess(m.person.Home, unit), m.tripOf(friend, unit)+a.Shortest/2
	if len(a.Sessions) > 0 {
		latest = a.NextSession(m.now) - m.now
	}
	length := a.LeastTime + 2*trip
	return trip <= latest && m.mayGoAlone(unit) && m.hasTime(length) && m.timeAway() >= length
}

// receive has a host wait in for a visitor who has set out, and sit with one who has come.
func (m guest) receive(visitor population.ID, at *life.Glance, visit *rules.Activity) bool {
	l := m.state
	if at.Phase != life.Staying {
		run := m.nextRun()
		l.Reason = life.ByInvitation
		l.Begin(life.Staying, min(m.tripOf(visitor, l.ToUnit)+lookAgain, m.freeUntil(&run)-m.now))
		return l.Activity == m.rules.Idle
	}
	if visit.Hosting < 0 || l.Reason == life.ByDuty || l.Reason == life.ByCare || m.rules.Activities[l.Activity].UntilMet >= 0 {
		return false
	}
	m.pursue(goal{rules.ActivityID(visit.Hosting), life.ByInvitation, l.ToUnit})
	return true
}

// tripOf guesses how long somebody who has just set out takes to a unit.
func (m guest) tripOf(other population.ID, to town.UnitID) gametime.Time {
	s, person := &m.scratch.other, m.people.At(other)
	m.lives.Get(other, s)
	return m.travel.Guess(&person, m.travel.HasCar(other, s.FromUnit), s.FromUnit, to)
}

// isIdle reports whether the resident is at home with nothing to do, and expects nobody.
func (m *mind) isIdle() bool {
	l := m.state
	return l.Phase == life.Staying && m.atHome() && l.Activity == m.rules.Idle && l.Reason.IsFree() && m.illness.Health(l.Infected, m.now) != illness.Ill
}

// idler returns the mind of another resident, until the next call, and whether they are idle.
func (m *mind) idler(who population.ID) (mind, bool) {
	if at := m.lives.Glance(who); at.Phase != life.Staying || at.Activity != m.rules.Idle {
		return mind{}, false
	}
	m.lives.Get(who, &m.scratch.other)
	other := m.mindAt(m.worker, who, &m.scratch.other, max(m.now, m.scratch.other.Start))
	return other, other.isIdle()
}

// fancies reports whether the resident wants what an activity does most for.
func (m *mind) fancies(a *rules.Activity) bool {
	return m.needs(a, m.rules.Friendship.JoiningPercent)
}

func (m *mind) hasTime(length gametime.Time) bool {
	return min(m.nextDuty().Leave, m.nextRun().Leave)-m.now >= length
}
