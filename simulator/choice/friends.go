package choice

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// friends returns the resident's, until another mind of the same worker asks for its own.
func (m *mind) friends() []population.Friend {
	if s := m.scratch; !s.knowsFriends || s.friendsOf != m.who {
		s.friends, s.friendsOf, s.knowsFriends = m.people.AppendFriends(s.friends[:0], m.who), m.who, true
	}
	return m.scratch.friends
}

// friendAt returns a friend who lives at a unit of the map, and is in.
func (m *mind) friendAt(unit town.UnitID) (population.ID, bool) {
	if m.town.IsOutside(unit) {
		return 0, false
	}
	for _, friend := range m.friends() {
		if m.people.Home(friend.Who) == unit && m.lives.Within(friend.Who, unit) {
			return friend.Who, true
		}
	}
	return 0, false
}

// findHost returns the home of a friend who is free, and the share of a visit's utility that the trip leaves.
// With none, and on some occasions anyway, the visit is to a place outside.
func (m placeFinder) findHost(a *rules.Activity, spare gametime.Time) (town.UnitID, int) {
	if host := m.suggestedHost; host != nil {
		return m.people.Home(*host), m.rateHost(*host, a, spare)
	}
	friends, random := m.friends(), m.random(forVenue, a)
	if distant := random.Fork(1); distant.Chance(m.rules.Friendship.DistantPercent, 100) {
		if unit, share := m.findVenue(a, spare); share > 0 {
			return unit, share
		}
	}
	first := random.Below(max(len(friends), 1))
	for i := range friends {
		friend := friends[(first+i)%len(friends)].Who
		if share := m.rateHost(friend, a, spare); share > 0 {
			return m.people.Home(friend), share
		}
	}
	return m.findVenue(a, spare)
}

func (m placeFinder) rateHost(friend population.ID, a *rules.Activity, spare gametime.Time) int {
	host, idle := m.idler(friend)
	here, home := m.state.ToUnit, host.person.Home
	if !idle || m.town.IsOutside(home) || home == here || m.incidents.Burns(home) || m.town.Settlement(home) != m.town.Settlement(here) || !m.mayGoAlone(home) {
		return 0
	}
	if trip := m.guess(here, home); spare >= a.LeastTime+2*trip && host.hasTime(a.Shortest+trip) {
		return m.shareAfter(trip, true)
	}
	return 0
}

// mayGoAlone reports whether a place is near enough to home for somebody of the resident's age.
func (m *mind) mayGoAlone(unit town.UnitID) bool {
	return int(m.person.Age) > m.rules.Care.EscortedToAge ||
		!m.town.IsOutside(unit) && m.town.Detour(m.town.At(m.person.Home).Dist(m.town.At(unit))) <= rules.Metres(m.rules.Care.WalkMaxM)
}

// companion returns a member of the family or a friend whom the resident joins at a unit: one who is there or on the way.
func (m *mind) companion(a *rules.Activity, unit town.UnitID) (life.Glance, bool) {
	if a.Where == rules.AtHome && a.With.FriendsPercent == 0 {
		if a.With.FamilyPercent == 0 && a.InCompany == nil {
			return life.Glance{}, false
		}
		for other, end := m.people.Members(m.who); other < end; other++ {
			if at := m.lives.Glance(other); other != m.who && at.Unit == unit && at.Activity == a.ID && at.Phase == life.Staying {
				return at, true
			}
		}
	} else if a.With.FriendsPercent > 0 || a.Where == rules.AtNeighbour {
		friends := m.friends()
		if i := slices.IndexFunc(friends, func(f population.Friend) bool { return m.meets(f.Who, a, unit) }); i >= 0 {
			return m.lives.Glance(friends[i].Who), true
		}
	}
	return life.Glance{}, false
}

func (m *mind) meets(friend population.ID, a *rules.Activity, unit town.UnitID) bool {
	at := m.lives.Glance(friend)
	return at.Unit == unit && (at.Activity == a.ID || a.Where == rules.AtNeighbour || a.Where == rules.AtHome)
}

// inCompany reports whether a stay is spent with others.
func (m *stay) inCompany(a *rules.Activity) bool {
	l := m.state
	return m.accompanied || l.Leads() || l.Follows() || a.Where == rules.AtIncident || len(a.Sessions) > 0 ||
		a.Where == rules.AtDuty && !m.atHome() || a.Where == rules.AtNeighbour && m.town.IsOutside(l.ToUnit)
}
