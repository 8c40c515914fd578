package simulator

// parents is how many adults head a household with children. They are its first members.
const parents = 2

// otherParent returns who shares with a resident the care of a child too young for any school.
func (w *World) otherParent(who ResidentID, p *person) (ResidentID, bool) {
	first := p.household(who)
	if who-first >= parents {
		return 0, false
	}
	for child := first + parents; int(child) < w.Residents() && w.people.At(int(child)).household(child) == first; child++ {
		if int(w.people.At(int(child)).age) < w.rules.firstSchoolAge {
			return first + 1 - (who - first), true
		}
	}
	return 0, false
}

// keepsHouse reports whether a resident is the one of such parents who takes no job.
func (w *World) keepsHouse(who ResidentID, p *person) bool {
	other, minds := w.otherParent(who, p)
	return minds && other < who
}

func (l *life) within(unit UnitID) bool {
	return l.toUnit == unit && (l.phase == Staying || l.phase == Shifting)
}

// mindsAlone reports whether a resident is the only parent at home with a toddler, and so cannot leave.
func (w *World) mindsAlone(who ResidentID, l *life) bool {
	p := w.people.At(int(who))
	if !l.within(p.home) {
		return false
	}
	other, minds := w.otherParent(who, p)
	return minds && !w.lives.At(int(other)).within(p.home)
}

// deserts reports whether a turn would leave a toddler alone, as when both parents meant to go at once.
func (w *World) deserts(who ResidentID, l, next *life) bool {
	return next.toUnit != l.toUnit && next.reason != byEmergency && w.mindsAlone(who, l)
}

// timeAway returns how long a resident can be out before a toddler needs them at home. It is
// negative if one does now.
func (m *mind) timeAway() Time {
	other, minds := m.otherParent(m.who, m.person)
	if !minds {
		return never
	}
	partner := mind{World: m.World, who: other, person: m.people.At(int(other)), life: m.lives.At(int(other)), now: m.now}
	if !partner.life.within(m.person.home) {
		return -1
	}
	return partner.nextDuty().leave - dutySlack - m.now
}
