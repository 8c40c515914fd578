package traffic

import (
	"runtime"

	"citygen/formats/gametime"
	"citygen/internal/minheap"
	"citygen/navigation/roadgraph"
	"citygen/simulator/store"
)

const (
	subjectBits = 25
	// vehicleEvent marks a subject as a vehicle that waits to pull out, or is in a bus lane. Any other is a link.
	vehicleEvent = 1 << (subjectBits - 1)
	// batchMoves is how many moves are prefetched together.
	batchMoves = 32

	wheelSlots = 256
	slotTime   = gametime.Second / 4
)

// agenda orders what is next to move by time, and then by subject. It is derived from the columns.
//
// The moves of the next minute wait in a timing wheel until their slot comes, which keeps the heap small.
type agenda struct {
	keys   minheap.Heap // The time since base, above the subject.
	base   gametime.Time
	wheel  [wheelSlots][]uint64
	sorted gametime.Time // The start of a slot. Every move before it is in the heap.
	batch  []uint64      // The next keys, taken early to be prefetched. It is empty between calls of Advance.
	room   [batchMoves]uint64
}

func (a *agenda) startAt(now gametime.Time) { a.base, a.sorted = now, now-now%slotTime }

func (a *agenda) add(at gametime.Time, subject uint32) {
	key := uint64(at-a.base)<<subjectBits | uint64(subject)
	if uint64(at-a.sorted) < uint64(wheelSlots*slotTime) {
		slot := &a.wheel[at/slotTime%wheelSlots]
		*slot = append(*slot, key)
	} else {
		a.keys.Push(key)
	}
}

// fillBatch takes the next keys that are due before a time, and reports whether there are any.
func (a *agenda) fillBatch(until gametime.Time) bool {
	for ; a.sorted < until && !a.hasBefore(a.sorted); a.sorted += slotTime {
		slot := &a.wheel[a.sorted/slotTime%wheelSlots]
		for _, key := range *slot {
			a.keys.Push(key)
		}
		*slot = (*slot)[:0]
	}
	for a.batch = a.room[:0]; len(a.batch) < batchMoves && a.hasBefore(min(until, a.sorted)); {
		a.batch = append(a.batch, a.keys.Pop())
	}
	return len(a.batch) > 0
}

func (a *agenda) hasBefore(time gametime.Time) bool {
	return len(a.keys) > 0 && a.base+gametime.Time(a.keys[0]>>subjectBits) < time
}

// take returns the first of the batch, or anything earlier that has been added since.
func (a *agenda) take() (at gametime.Time, subject uint32) {
	key := a.batch[0]
	if len(a.keys) > 0 && a.keys[0] < key {
		key = a.keys.Pop()
	} else {
		a.batch = a.batch[1:]
	}
	return a.base + gametime.Time(key>>subjectBits), subjectOf(key)
}

func subjectOf(key uint64) uint32 { return uint32(key & (1<<subjectBits - 1)) }

// lists yields everywhere that keys are kept.
func (a *agenda) lists(yield func([]uint64) bool) {
	for _, keys := range a.wheel {
		if !yield(keys) {
			return
		}
	}
	yield(a.keys)
}

// rebase keeps times small enough for their keys. Nothing is due before now.
func (a *agenda) rebase(now gametime.Time) {
	for keys := range a.lists {
		for i := range keys {
			keys[i] -= uint64(now-a.base) << subjectBits
		}
	}
	a.base = now
}

func (a *agenda) bytes() (sum int) {
	for keys := range a.lists {
		sum += store.HeldBytes(keys)
	}
	return sum
}

// prefetch reads what the batch's moves will, in short loops whose cache misses overlap. Waiting for
// them one at a time is otherwise most of a move's cost. The sum only keeps the reads from being dropped.
func (r *Roads) prefetch() {
	var heads [batchMoves]*vehicle
	var sum uint32
	for i, key := range r.agenda.batch {
		if subject := subjectOf(key); subject&vehicleEvent == 0 {
			heads[i] = r.at(VehicleID(r.queues.At(int(subject)).head - 1))
			sum += r.shapes[subject].freeFlow
		} else {
			heads[i] = r.at(VehicleID(subject &^ vehicleEvent))
		}
	}
	moving := heads[:len(r.agenda.batch)]
	for _, v := range moving {
		sum += v.behind + uint32(v.route[routeLinks/2]+v.route[routeLinks-1])
	}
	for _, v := range moving {
		next := v.route[min(v.step+1, routeLinks-1)]
		sum += r.queues.At(int(next)).tail + r.shapes[next].freeFlow + r.at(VehicleID(max(v.behind, 1)-1)).behind
	}
	runtime.KeepAlive(sum)
}

func (l *layout) prefetchShapes(links []roadgraph.Link) {
	var sum uint32
	for _, link := range links {
		sum += l.shapes[link].freeFlow
	}
	runtime.KeepAlive(sum)
}
