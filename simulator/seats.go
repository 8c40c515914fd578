package simulator

import (
	"math/bits"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/simulator/store"
)

// seat is a slot's place within its unit, plus standingBy for someone who is only near it.
type seat uint16

const standingBy seat = city.UnitSlotsMax + 1

func (s seat) held() bool { return s&standingBy == 0 }

func (s seat) slot(unit *city.UnitLayout) SlotID {
	return SlotID(unit.FirstSlot + uint32(s&^standingBy))
}

// occupancy has a bit for each slot of the city, set from when someone heads for it within
// its building until they get up.
type occupancy struct{ store.Column[uint64] }

func (o occupancy) taken(slot SlotID) bool { return *o.At(int(slot / 64))>>(slot%64)&1 == 1 }

func (o occupancy) flip(slot SlotID) { *o.Edit(int(slot / 64)) ^= 1 << (slot % 64) }

// firstFree returns the lowest free slot of a range.
func (o occupancy) firstFree(first, end SlotID) (SlotID, bool) {
	for slot := first; slot < end; slot += 64 - slot%64 {
		if free := ^*o.At(int(slot / 64)) >> (slot % 64); free != 0 {
			slot += SlotID(bits.TrailingZeros64(free))
			return slot, slot < end
		}
	}
	return 0, false
}

// heldSlot returns the slot that a resident has claimed, if any.
func (w *World) heldSlot(l *life) (SlotID, bool) {
	if !l.toSeat.held() {
		return 0, false
	}
	return l.toSeat.slot(&w.town.layouts[l.toUnit]), true
}

// reseat moves a resident's claim from one life to the next, unless that slot has been taken.
func (w *World) reseat(present, next *life) bool {
	if present.toSeat == next.toSeat && present.toUnit == next.toUnit {
		return true
	}
	if slot, claims := w.heldSlot(next); claims {
		if w.occupancy.taken(slot) {
			return false
		}
		w.occupancy.flip(slot)
	}
	if slot, held := w.heldSlot(present); held {
		w.occupancy.flip(slot)
	}
	return true
}

// chooseSeat picks where in a unit a resident will do their activity: their own place, or the one
// that they have, or a free one of the best kind. Failing all that they stand by one.
func (m *mind) chooseSeat(unit UnitID) seat {
	a, layout := &m.rules.activities[m.life.activity], &m.town.layouts[unit]
	present := standingBy
	if m.life.toUnit == unit {
		present = m.life.toSeat
	}
	if own := m.ownSeat(a, unit); own.held() && (own == present || !m.occupancy.taken(own.slot(layout))) {
		return own
	}
	var best seatRange
	for _, kind := range a.Slots {
		seats := m.town.seatsOf(unit, kind)
		if seats.len() == 0 {
			continue
		}
		if best.len() == 0 {
			best = seats
		}
		if a.OwnSlot && kind == a.Slots[0] { // These are other people's own.
			continue
		}
		if seats.first <= present && present < seats.end {
			return present
		}
		if free, ok := m.freeSeat(layout, seats); ok {
			return free
		}
	}
	if best.len() == 0 {
		best.end = seat(layout.Slots)
	}
	return standingBy | (best.first + seat(m.random.Below(best.len())))
}

func (m *mind) ownSeat(a *activity, unit UnitID) seat {
	p := m.person
	switch {
	case a.OwnSlot && a.where == atHome && unit == p.home && p.member < bedless:
		if beds := m.town.seatsOf(unit, catalog.SleepSlot); int(p.member) < beds.len() {
			return beds.first + seat(p.member)
		}
	case a.OwnSlot && a.where == atDuty && unit == p.duty:
		return p.desk
	}
	return standingBy
}

// freeSeat looks for room from a random place onwards, so that people spread out.
func (m *mind) freeSeat(unit *city.UnitLayout, seats seatRange) (seat, bool) {
	first := seats.first.slot(unit)
	from := first + SlotID(m.random.Below(seats.len()))
	slot, ok := m.occupancy.firstFree(from, first+SlotID(seats.len()))
	if !ok {
		slot, ok = m.occupancy.firstFree(first, from)
	}
	return seats.first + seat(slot-first), ok
}
