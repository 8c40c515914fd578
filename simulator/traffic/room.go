package traffic

import (
	"citygen/formats/gametime"
	"citygen/navigation/roadgraph"
)

// This file decides who gets the room on a link that is full.

const (
	// A car that finds no room looks again after retry, or after up to retryMax if none can come sooner.
	retry    = gametime.Second
	retryMax = 5 * retry
)

func (r *Roads) isFull(link roadgraph.Link) bool {
	q := r.queues.At(int(link))
	return q.count+uint16(min(q.keptFor, 1)) >= r.shapes[link].storage
}

// nextChance returns when a vehicle that a link has not admitted should ask again. A full one gains no
// room before its own head next tries to leave, so a jam behind a red light costs few events.
func (r *Roads) nextChance(link roadgraph.Link, now gametime.Time) gametime.Time {
	if !r.isFull(link) {
		return now + retry
	}
	return min(max(r.queues.At(int(link)).wake+retry/2, now+retry), now+retryMax)
}

// hasRoomKept reports whether the gridlock rule has given the head of a queue a place on its next link.
func (r *Roads) hasRoomKept(id VehicleID, v *vehicle) bool {
	return r.queues.At(int(v.route[v.step+1])).keptFor == uint32(id)+1
}

// admits reports whether a vehicle may enter a link now. Room goes to whoever has waited longest and
// is still asking, so that no road into a merge is starved. The wait of one that gives way counts for less.
func (r *Roads) admits(id VehicleID, link roadgraph.Link, v *vehicle, now gametime.Time, givesWay bool) bool {
	if id >= FirstLineVehicle && r.shapes[link].busLane {
		v.waitingSince = 0
		return true
	}
	q := r.queues.Edit(int(link))
	if q.keptFor == uint32(id)+1 {
		q.keptFor, v.waitingSince = 0, 0
		return true
	}
	if v.waitingSince == 0 {
		v.waitingSince = now
	}
	since := v.waitingSince
	if givesWay {
		since += seconds(r.rules.MergeWaitS)
	}
	if q.askedAt != 0 && now-q.askedAt <= retry && q.longestWait < since {
		return false
	}
	if r.isFull(link) {
		q.askedAt, q.longestWait = r.nextChance(link, now)-retry, since
		return false
	}
	q.askedAt, v.waitingSince = 0, 0
	return true
}

// letPass moves a vehicle to the head of a queue, past one that has found no room, if it is near the
// front and has room on another road or is about to park. It returns when to try that, or never.
func (r *Roads) letPass(link roadgraph.Link, q *queue, now gametime.Time) gametime.Time {
	before := q.head
	for range 1 + r.rules.PassingCars*int(r.shapes[link].lanes-1) {
		number := r.at(VehicleID(before - 1)).behind
		if number == 0 {
			break
		} else if ready := r.at(VehicleID(number - 1)).ready; ready > now {
			return max(ready, now+retry)
		}
		id := VehicleID(number - 1)
		if v := r.edit(id); r.canPass(id, v, r.at(VehicleID(q.head-1))) {
			if r.edit(VehicleID(before - 1)).behind = v.behind; q.tail == number {
				q.tail = before
			}
			if v.behind, q.head = q.head, number; v.waitingSince == 0 {
				return now + 1
			}
			return now + retry
		}
		before = number
	}
	return gametime.Never
}

func (r *Roads) canPass(id VehicleID, v, head *vehicle) bool {
	if v.step+1 == v.steps {
		return v.final && id < FirstLineVehicle
	}
	next := v.route[v.step+1]
	return r.hasRoomKept(id, v) || next != head.route[head.step+1] && !r.isFull(next)
}

// pullOut puts a vehicle on the road if there is room. Cars that find none line up, and only the first of them keeps asking.
func (r *Roads) pullOut(id VehicleID, v *vehicle, now gametime.Time) {
	link, isCar := v.route[0], id < FirstLineVehicle
	q := r.queues.Edit(int(link))
	if isCar && v.state == pullingOut && q.lastInLine != 0 {
		r.edit(VehicleID(q.lastInLine - 1)).behind = uint32(id) + 1
		v.state, q.lastInLine = inLine, uint32(id)+1
		return
	}
	if !r.admits(id, link, v, now, isCar) {
		if isCar && v.state == pullingOut {
			v.state, q.lastInLine = firstInLine, uint32(id)+1
		}
		r.tryAgain(id, v, r.nextChance(link, now))
		return
	}
	if isCar {
		if v.behind != 0 {
			follower := r.edit(VehicleID(v.behind - 1))
			follower.state = firstInLine
			r.tryAgain(VehicleID(v.behind-1), follower, now+gametime.Time(r.shapes[link].headway)/2)
		} else {
			q.lastInLine = 0
		}
		if v.from == 0 { // It has queued beyond a gate, which drivers should expect as part of this link.
			q.delay += uint32((now - v.since) / gametime.Second)
		}
		r.findRoute(id, v, v.from, now)
		r.news = append(r.news, News{Vehicle: id, At: now})
	}
	r.enter(id, v, now, 0)
}

func (r *Roads) tryAgain(id VehicleID, v *vehicle, at gametime.Time) {
	v.ready = at
	r.agenda.add(at, vehicleEvent|uint32(id))
}

// waitsFor returns the full link that the head of a queue is waiting to enter, unless room is being kept there.
func (r *Roads) waitsFor(link roadgraph.Link) (roadgraph.Link, bool) {
	v := r.at(VehicleID(r.queues.At(int(link)).head - 1))
	if v.waitingSince == 0 || v.step+1 == v.steps {
		return 0, false
	}
	next := v.route[v.step+1]
	return next, r.queues.At(int(next)).keptFor == 0 && r.isFull(next)
}

// isInRing reports whether the head of a queue waits, by way of other full links, for itself. It uses
// Brent's cycle detection, since the links may lead into a ring that this one is no part of.
func (r *Roads) isInRing(link roadgraph.Link) bool {
	for at, mark, steps := link, link, 1; ; steps++ {
		var waits bool
		if at, waits = r.waitsFor(at); !waits || at == link || at == mark {
			return waits && at == link
		}
		if steps&(steps-1) == 0 {
			mark = at
		}
	}
}

// unlockRing applies the gridlock rule for the head of a queue that has found no room. If it is in a
// ring of full links, each head there is given the place that the next will leave, so all move up.
// It looks once in each span of patience, at the last try before the next.
func (r *Roads) unlockRing(link roadgraph.Link, v *vehicle, now, again gametime.Time) {
	patience := seconds(r.rules.GridlockS)
	if waited := now - v.waitingSince; waited < patience || waited/patience == (again-v.waitingSince)/patience || !r.isFull(link) || !r.isInRing(link) {
		return
	}
	for at := link; ; {
		head := r.queues.At(int(at)).head
		first := r.edit(VehicleID(head - 1))
		if !first.squeezed && VehicleID(head-1) < FirstLineVehicle {
			r.totals.Edit(0).Gridlocked++
		}
		first.squeezed, at = true, first.route[first.step+1]
		if r.queues.Edit(int(at)).keptFor = head; at == link {
			return
		}
	}
}
