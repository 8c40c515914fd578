package simulator

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Check looks for a broken invariant: a reference to nothing, a resident with no event to come,
// or a slot that is shared or claimed by nobody. It reads every resident.
func (w *World) Check() error {
	_, loads, err := w.audit()
	if err == nil && !slices.Equal(loads, w.passengers.loads) {
		return errors.New("passengers have appeared or vanished")
	}
	return err
}

// audit checks the columns, and returns what follows from them: the parking spaces that are taken,
// and the passengers' loads. Each step relies on those before it.
func (w *World) audit() (spaces []bool, loads []uint16, err error) {
	if w.Now() < 0 || w.Now() >= never {
		return nil, nil, errors.New("the clock is impossible")
	}
	travellers, due, err := w.checkResidents()
	if err == nil {
		err = w.roads.Check()
	}
	if err == nil {
		err = errors.Join(w.checkJourneys(travellers), w.checkIncidents(), w.checkPending(due))
	}
	if err != nil {
		return nil, nil, err
	}
	spaces, spacesErr := w.takenSpaces()
	loads, loadsErr := w.passengers.recount(w.passages.rows)
	return spaces, loads, errors.Join(spacesErr, loadsErr)
}

// checkResidents also counts those who are on a journey, and those who are due in this window.
func (w *World) checkResidents() (travellers, due int, err error) {
	claimed, now := make([]uint64, w.occupancy.Len()), w.Now()
	for who := range w.Residents() {
		l := w.lives.At(who)
		if !w.soundPerson(who) || !w.soundLife(l) || l.start > now || l.end() <= now && !l.drives() {
			return 0, 0, fmt.Errorf("resident %d is in an impossible state", who)
		}
		if slot, held := w.heldSlot(l); held {
			if claimed[slot/64]>>(slot%64)&1 == 1 {
				return 0, 0, fmt.Errorf("resident %d is in slot %d, which is shared", who, slot)
			}
			claimed[slot/64] |= 1 << (slot % 64)
		}
		travellers += countIf(l.journey != noJourney)
		due += countIf(l.end() < w.batch.start+Window && !l.drives())
	}
	for word, slots := range claimed {
		if wrong := slots ^ *w.occupancy.At(word); wrong != 0 {
			return 0, 0, fmt.Errorf("slot %d is unclaimed, or claimed by nobody", 64*word+bits.TrailingZeros64(wrong))
		}
	}
	return travellers, due, nil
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
	l := w.lives.At(int(t.event.who()))
	if t.next.length == 0 && l.journey == noJourney {
		return t.next.journey == noJourney && t.next.gear.mode() >= Car
	}
	if t.next.length == 0 {
		return t.next.journey == l.journey && t.next.gear == l.gear && w.journeyOf(l).stage != lastWalk
	}
	return t.next.journey == noJourney && t.next.end() >= w.batch.start+Window && (l.journey == noJourney || w.journeyOf(l).stage == lastWalk)
}

func (w *World) soundSeat(unit UnitID, s seat) bool {
	return int(unit) < len(w.town.layouts) && uint32(s&^standingBy) < w.town.layouts[unit].Slots
}

func (w *World) soundPerson(who int) bool {
	p := w.people.At(who)
	return w.soundSeat(p.home, 0) && w.soundSeat(p.duty, p.desk) && p.speed > 0 &&
		(p.shift == noShift || int(p.shift) < len(w.rules.shifts)) && int(p.member&^bedless) <= who
}

func (w *World) soundLife(l *life) bool {
	return w.soundSeat(l.fromUnit, l.fromSeat) && w.soundSeat(l.toUnit, l.toSeat) && l.start >= 0 && Time(l.length) <= horizon &&
		l.phase <= Riding && l.gear.mode() < Modes && int(l.journey) <= w.drives.rows.Cap() && int(l.activity) < len(w.rules.activities) && l.reason <= bySuggestion
}
