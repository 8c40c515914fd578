package choice

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/incidents"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// findGathering returns the nearest gathering for an activity that will last long enough, and the
// share of its utility that the walk leaves.
func (m placeFinder) findGathering(a *rules.Activity, spare gametime.Time) (unit town.UnitID, share int) {
	here := m.state.ToUnit
	for _, g := range m.incidents.Gatherings() {
		if g.Activity != a.ID || m.town.IsOutside(here) || g.At.Dist(m.town.At(here)) > rules.Metres(a.Given.RangeM) || m.town.Settlement(g.Unit) != m.town.Settlement(here) {
			continue
		}
		spot := m.spotAt(&g)
		walk := m.person.Walk(m.town.StreetCost(here, spot))
		if left := m.shareAfter(walk, true); left > share && spare >= a.LeastTime+2*walk && m.now+walk+a.Shortest <= g.End {
			unit, share = spot, left
		}
	}
	return unit, share
}

// gatheringEnd returns when the gathering at a unit breaks up, or now if there is none.
func (m *stay) gatheringEnd(unit town.UnitID) gametime.Time {
	end := m.now
	for _, g := range m.incidents.Gatherings() {
		if slices.Contains(g.Grounds, unit) {
			end = max(end, g.End)
		}
	}
	return end
}

var forSpot = seeded.For("spot in a crowd")

// spotAt returns where in an incident's grounds the resident goes.
func (m *mind) spotAt(d *incidents.Draw) town.UnitID {
	random := m.today.Fork(uint64(forSpot))
	return d.Grounds[random.Below(len(d.Grounds))]
}
