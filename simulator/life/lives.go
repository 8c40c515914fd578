// Package life holds what each resident is doing now, and which slots they have claimed.
package life

import (
	"errors"
	"fmt"
	"math/bits"

	"citygen/formats/gametime"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/store"
	"citygen/simulator/town"
)

// Lives are the states of a world's residents. One goroutine changes them.
type Lives struct {
	View
	exits exits
}

// View reads Lives and cannot change them. Any number of goroutines may use it while Lives does not change.
type View struct {
	rows store.Records[State]
	// claimed has a bit for each slot of the city, set from when someone heads for it within its
	// building until they get up.
	claimed store.Column[uint64]
	town    *town.Town
	people  *population.People
}

// Open adds the columns of some residents to a store.
func Open(s *store.Store, t *town.Town, r *rules.Rules, people *population.People) (*Lives, error) {
	rows, rowsErr := store.AddRecords[State](s, "lives", people.Len(), r.NeedCount)
	claimed, claimedErr := store.Add[uint64](s, "occupancy", len(t.Slots)/64+1)
	return &Lives{View{rows, claimed, t, people}, exits{town: t, flows: r.Catalog.Exits}}, errors.Join(rowsErr, claimedErr)
}

// Get copies a resident's state into one that is zero, or that Get has filled before.
func (v *View) Get(who population.ID, into *State) { v.rows.Get(int(who), into) }

// Within reports whether a resident is inside a unit, and not on the way out.
func (v *View) Within(who population.ID, unit town.UnitID) bool {
	return v.rows.At(int(who)).Within(unit)
}

// Infected returns State.Infected of a resident.
func (v *View) Infected(who population.ID) uint16 { return v.rows.At(int(who)).Infected }

// Taken reports whether somebody has claimed a slot.
func (v *View) Taken(slot town.SlotID) bool { return *v.claimed.At(int(slot / 64))>>(slot%64)&1 == 1 }

// FirstFree returns the lowest slot of a range that nobody has claimed.
func (v *View) FirstFree(first, end town.SlotID) (town.SlotID, bool) {
	for slot := first; slot < end; slot += 64 - slot%64 {
		if free := ^*v.claimed.At(int(slot / 64)) >> (slot % 64); free != 0 {
			slot += town.SlotID(bits.TrailingZeros64(free))
			return slot, slot < end
		}
	}
	return 0, false
}

// Len returns the number of residents.
func (l *Lives) Len() int { return l.rows.Len() }

// At returns a resident's state without copying it. Never write through it, and use Get to read the needs.
func (l *Lives) At(who population.ID) *State { return l.rows.At(int(who)) }

// Set replaces a resident's state, whose slot must have been claimed. Different residents may be set concurrently before the world runs.
func (l *Lives) Set(who population.ID, s *State) { l.rows.Set(int(who), s) }

// EndAt gives an end to a leg that had none, and to those of any followers.
func (l *Lives) EndAt(who population.ID, end gametime.Time) {
	var s State
	if l.Get(who, &s); end-s.Start >= LegMax { // So long a leg must not pass for one with no end.
		s.Start = end - gametime.Day
	}
	s.Length = uint32(end - s.Start)
	l.Set(who, &s)
	var room [8]population.ID
	for _, follower := range l.AppendFollowers(room[:0], who) {
		l.EndAt(follower, end)
	}
}

// LeaveBehind notes that a vehicle had no room for a resident.
func (l *Lives) LeaveBehind(who population.ID) {
	var s State
	l.Get(who, &s)
	s.Gear |= LeftBehind
	l.Set(who, &s)
}

// MoveClaim moves a resident's claim to the slot of their next state, or returns false if that is taken.
// A next leg that leaves a building is lengthened by any queue at its door or stairs.
func (l *Lives) MoveClaim(who population.ID, next *State) bool {
	present := l.At(who)
	if present.ToSeat != next.ToSeat || present.ToUnit != next.ToUnit {
		if next.ToSeat.Held() && l.Taken(l.town.Slot(next.ToUnit, next.ToSeat)) {
			return false
		}
		l.flipClaim(next)
		l.flipClaim(present)
	}
	l.takeTurn(present, next)
	return true
}

// Prefetch reads what MoveClaim will for a next state. The result only keeps the reads from being dropped.
func (l *Lives) Prefetch(next *State) uint32 {
	unit, seat := next.ToUnit, next.ToSeat
	if next.Phase == Leaving {
		unit, seat = next.FromUnit, next.FromSeat
	}
	if l.town.IsOutside(unit) || !seat.Held() {
		return 0
	}
	return uint32(*l.claimed.At(int(l.town.Slot(unit, seat) / 64))) + uint32(l.town.Units.Kind[unit])
}

// ClaimAll claims every resident's slot, in a world where none is claimed yet.
func (l *Lives) ClaimAll() {
	for who := range l.Len() {
		l.flipClaim(l.rows.At(who))
	}
}

func (l *Lives) flipClaim(s *State) {
	if s.ToSeat.Held() {
		slot := l.town.Slot(s.ToUnit, s.ToSeat)
		*l.claimed.Edit(int(slot / 64)) ^= 1 << (slot % 64)
	}
}

// Check looks for an impossible state, a resident with no event to come, and a slot that is shared or claimed by nobody.
func (l *Lives) Check(r *rules.Rules, now gametime.Time) error {
	claimed := make([]uint64, l.claimed.Len())
	for who := range l.Len() {
		s := l.rows.At(who)
		if !s.Sound(l.town, r) || s.Start > now || s.End() <= now && !s.Drives() {
			return fmt.Errorf("resident %d is in an impossible state", who)
		}
		if s.Follows() {
			if err := l.checkFollower(population.ID(who)); err != nil {
				return err
			}
		}
		if slot := l.town.Slot(s.ToUnit, s.ToSeat); s.ToSeat.Held() {
			if claimed[slot/64]>>(slot%64)&1 == 1 {
				return fmt.Errorf("resident %d is in slot %d, which is shared", who, slot)
			}
			claimed[slot/64] |= 1 << (slot % 64)
		}
	}
	for word, slots := range claimed {
		if wrong := slots ^ *l.claimed.At(word); wrong != 0 {
			return fmt.Errorf("slot %d is unclaimed, or claimed by nobody", 64*word+bits.TrailingZeros64(wrong))
		}
	}
	return nil
}
