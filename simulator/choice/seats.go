package choice

import (
	"math"

	"citygen/geometry/geom"
	"citygen/internal/seeded"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// seatFinder answers where to be within a unit.
type seatFinder struct{ *mind }

func (m *mind) seats() seatFinder { return seatFinder{m} }

// chooseSeat picks where in a unit a resident will do their activity, by any companion who is there.
func (m seatFinder) chooseSeat(unit town.UnitID) town.Seat {
	if m.town.IsOutside(unit) {
		return town.StandingBy
	}
	if a := &m.rules.Activities[m.state.Activity]; m.state.Reason == life.ByInvitation || a.Where != rules.AtHome {
		if at, accompanied := m.companion(a, unit); accompanied {
			return m.chooseSeatBy(unit, at.Seat)
		}
	}
	return m.chooseSeatBy(unit, town.StandingBy)
}

// chooseSeatBy picks a resident's own place, or the one that they have, or a free one of the best kind, which
// is beside another's seat if that is held. Failing all that they stand by one.
func (m seatFinder) chooseSeatBy(unit town.UnitID, other town.Seat) town.Seat {
	if m.town.IsOutside(unit) {
		return town.StandingBy
	}
	a := &m.rules.Activities[m.state.Activity]
	present := town.StandingBy
	if at := m.lives.Glance(m.who); at.Unit == unit {
		if present = at.Seat; at.Reason == life.ByTreatment && at.Phase == life.Staying {
			return present
		}
	}
	switch own := m.OwnSeat(&m.person, a.ID, unit); {
	case own.Held() && (own == present || !m.lives.Taken(m.town.Slot(unit, own))):
		return own
	case a.Given.OwnSlot && unit == m.person.Duty && a.Where == rules.AtDuty && !m.person.Desk.Held() && m.person.Desk != town.StandingBy: // They stand with their class.
		return m.person.Desk | town.StandingBy
	}
	if seat, ok := m.seatInCompany(a, unit, present, other); ok {
		return seat
	}
	var best town.Seats
	random := m.random(forSeat, a)
	for _, kind := range a.Slots {
		seats := m.town.SeatsOf(unit, kind)
		if seats.Len() == 0 {
			continue
		}
		if best.Len() == 0 {
			best = seats
		}
		if a.Given.OwnSlot && kind == a.Slots[0] { // These are other people's own.
			continue
		}
		if seats.First <= present && present < seats.End {
			return present
		}
		if free, ok := m.freeSeat(unit, seats, &random); ok {
			return free
		}
	}
	if near := other &^ town.StandingBy; other != town.StandingBy && m.state.Activity != m.rules.Idle {
		return town.StandingBy | near
	}
	if best.Len() == 0 {
		best.End = town.Seat(m.town.Layouts[unit].Slots)
	}
	return town.StandingBy | (best.First + town.Seat(random.Below(best.Len())))
}

// OwnSeat returns a person's bed or desk, if an activity is done there. Otherwise the seat is not held.
func (p *Planner) OwnSeat(person *population.Person, activity rules.ActivityID, unit town.UnitID) town.Seat {
	switch a := &p.rules.Activities[activity]; {
	case a.Given.OwnSlot && a.Where == rules.AtHome && unit == person.Home:
		return person.Bed(p.town)
	case a.Given.OwnSlot && a.Where == rules.AtDuty && unit == person.Duty && !p.town.IsOutside(unit):
		return person.Desk
	}
	return town.StandingBy
}

// seatInCompany returns a seat in the room where a companion sits: the resident's present one, or a free one. A host
// stands there if need be.
func (m seatFinder) seatInCompany(a *rules.Activity, unit town.UnitID, present, other town.Seat) (town.Seat, bool) {
	if !other.Held() || a.Given.OwnSlot {
		return 0, false
	}
	room := func(seat town.Seat) uint16 { return m.town.Slots[m.town.Slot(unit, seat)].Room }
	for _, kind := range a.Slots {
		seats := m.town.SeatsOf(unit, kind)
		if seats.First <= present && present < seats.End && room(present) == room(other) {
			return present, true
		}
		if beside, ok := m.seatBeside(unit, seats, other); ok {
			return beside, true
		}
	}
	return town.StandingBy | other, m.state.Reason == life.ByInvitation && a.Where == rules.AtHome && a.With.FriendsPercent > 0
}

// seatBeside returns the free seat that is nearest to another in its room. The seats of one table follow each other.
func (m seatFinder) seatBeside(unit town.UnitID, seats town.Seats, other town.Seat) (nearest town.Seat, found bool) {
	const reach, seatApart = 5, 40 * geom.Cm(1)
	theirs, least := m.town.Slots[m.town.Slot(unit, other)], geom.Cm(math.MaxInt32)
	around := other
	if other < seats.First || other >= seats.End { // It is of another kind, which matters only in a place as small as a home.
		around = seats.First + reach
	}
	for seat := max(around, seats.First+reach) - reach; seat < min(around+reach+1, seats.End); seat++ {
		slot := m.town.Slot(unit, seat)
		own := m.town.Slots[slot]
		gap := geom.Abs(geom.Cm(own.ToRoomDoor)-geom.Cm(theirs.ToRoomDoor)) + seatApart*geom.Abs(geom.Cm(seat)-geom.Cm(around))
		if own.Room == theirs.Room && gap < least && !m.lives.Taken(slot) {
			nearest, least, found = seat, gap, true
		}
	}
	return nearest, found
}

// freeSeat looks for room from a random place onwards, so that people spread out.
func (m seatFinder) freeSeat(unit town.UnitID, seats town.Seats, random *seeded.Stream) (town.Seat, bool) {
	first := m.town.Slot(unit, seats.First)
	from := first + town.SlotID(random.Below(seats.Len()))
	slot, ok := m.lives.FirstFree(from, first+town.SlotID(seats.Len()))
	if !ok {
		slot, ok = m.lives.FirstFree(first, from)
	}
	return seats.First + town.Seat(slot-first), ok
}
