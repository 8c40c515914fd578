package simulator

import (
	"errors"
	"fmt"
	"math/bits"
)

// Check looks for a broken invariant: a reference to nothing, a resident with no event to come,
// or a slot that is shared or claimed by nobody. It reads every resident.
func (w *World) Check() error {
	if w.Now() < 0 || w.Now() >= never {
		return errors.New("the clock is impossible")
	}
	claimed, holders, dueNow := make([]uint64, w.occupancy.Len()), 0, 0
	for who := range w.Residents() {
		l := w.lives.At(who)
		if !w.soundPerson(w.people.At(who)) || !w.soundLife(l) || l.start > w.Now() || l.end() <= w.Now() && !l.drives() {
			return fmt.Errorf("resident %d is in an impossible state", who)
		}
		if slot, held := w.heldSlot(l); held {
			if !w.occupancy.taken(slot) || claimed[slot/64]>>(slot%64)&1 == 1 {
				return fmt.Errorf("resident %d is in slot %d, which is shared or unclaimed", who, slot)
			}
			claimed[slot/64] |= 1 << (slot % 64)
			holders++
		}
		dueNow += countIf(l.end() < w.batch.start+Window && !l.drives())
	}
	for word := range w.occupancy.Len() {
		holders -= bits.OnesCount64(*w.occupancy.At(word))
	}
	if holders != 0 {
		return fmt.Errorf("%d slots are claimed by nobody", -holders)
	}
	if err := errors.Join(w.roads.Check(), w.checkJourneys(), w.garage.check(w.Residents()), w.checkIncidents()); err != nil {
		return err
	}
	return w.checkPending(dueNow)
}

func (w *World) checkPending(want int) error {
	var last event
	for i, t := range w.batch.turns[w.batch.done:] {
		if int(t.event.who()) >= w.Residents() || i > 0 && t.event <= last {
			return errors.New("the pending turns are out of order")
		}
		last = t.event
	}
	pending := w.pending()
	for i := range pending {
		t := &pending[i]
		if !w.soundLife(&t.next) || t.event.offset() >= Window || t.next.start != w.batch.start+t.event.offset() || !w.soundSuccessor(t) {
			return fmt.Errorf("the pending turn of resident %d is impossible", t.event.who())
		}
	}
	if len(pending) != want {
		return fmt.Errorf("%d turns are pending for the %d residents who are due", len(pending), want)
	}
	return nil
}

func (w *World) soundSuccessor(t *turn) bool {
	journey := w.lives.At(int(t.event.who())).journey
	if t.next.length == 0 {
		return t.next.journey == journey && (journey != noJourney || t.next.gear.mode() >= Car)
	}
	return t.next.journey == noJourney && t.next.end() >= w.batch.start+Window && (journey == noJourney || w.journeys.at(journey).stage == lastWalk)
}

func (w *World) soundSeat(unit UnitID, s seat) bool {
	return int(unit) < len(w.town.layouts) && uint32(s&^standingBy) < w.town.layouts[unit].Slots
}

func (w *World) soundPerson(p *person) bool {
	return w.soundSeat(p.home, 0) && w.soundSeat(p.duty, p.desk) && p.speed > 0 &&
		(p.shift == noShift || int(p.shift) < len(w.rules.shifts)) && int(p.member&^bedless) < w.town.bedsOf(p.home)
}

func (w *World) soundLife(l *life) bool {
	for _, entry := range l.diary {
		if code := int(entry >> diaryMinuteBits); code > len(w.rules.activities) || code == 0 && entry != 0 {
			return false
		}
	}
	return w.soundSeat(l.fromUnit, l.fromSeat) && w.soundSeat(l.toUnit, l.toSeat) && l.start >= 0 && Time(l.length) <= horizon &&
		l.phase <= Riding && l.gear.mode() < Modes && int(l.journey) <= w.journeys.rows.Len() && int(l.activity) < len(w.rules.activities) && l.reason <= bySuggestion
}
