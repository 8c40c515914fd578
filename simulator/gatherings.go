package simulator

// findGathering returns the nearest gathering for an activity that will last long enough, and the
// share of its utility that the walk leaves.
func (m *mind) findGathering(a *activity, spare Time) (unit UnitID, share int) {
	here := m.life.toUnit
	for _, g := range m.incidents.gatherings {
		if g.activity != a.code || g.at.Dist(m.town.units.At[here]) > metres(a.RangeM) || m.town.settlement(g.unit) != m.town.settlement(here) {
			continue
		}
		walk := m.person.walk(m.town.streetCost(here, g.unit))
		if left := m.shareAfter(walk, true); left > share && spare >= a.leastTime+2*walk && m.now+walk+a.shortest <= g.end {
			unit, share = g.unit, left
		}
	}
	return unit, share
}

// gatheringEnd returns when the gathering at a unit breaks up, or now if there is none.
func (m *mind) gatheringEnd(unit UnitID) Time {
	end := m.now
	for _, g := range m.incidents.gatherings {
		if g.unit == unit {
			end = max(end, g.end)
		}
	}
	return end
}
