package traffic

import (
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
	"citygen/simulator/later"
)

// Depart has a vehicle pull out at a time that Advance has not reached. The places must be in one
// component of the network.
func (r *Roads) Depart(id VehicleID, at gametime.Time, from, to roadgraph.Position) {
	if r.inBackground {
		r.departures = append(r.departures, departure{id, at, from, to})
		return
	}
	v := r.vehicles.Edit(int(id))
	*v = vehicle{state: pullingOut, since: at, ready: at, goal: to, from: from.Along, steps: 1}
	v.route[0] = from.Link
	r.totals.Edit(0).Departed++
	r.agenda.add(at, vehicleEvent|uint32(id))
}

// Advance makes every move that falls before a time, and returns the news in order, which lasts
// until the next call. Meanwhile other goroutines may use Weights and Network.
func (r *Roads) Advance(until gametime.Time) []News {
	for r.news = r.news[:0]; r.agenda.fillBatch(until); {
		for r.prefetch(); len(r.agenda.batch) > 0; {
			if at, subject := r.agenda.take(); subject&vehicleEvent != 0 {
				r.moveAlone(VehicleID(subject&^vehicleEvent), at)
			} else {
				r.release(roadgraph.Link(subject), at)
			}
		}
	}
	return r.news
}

// departure is a call of Depart that is kept until the roads are at rest.
type departure struct {
	id       VehicleID
	at       gametime.Time
	from, to roadgraph.Position
}

// StartAdvance is Advance in the background. Until finish has returned, only Weights, Network and
// Depart may be used, the last for times from until on.
func (r *Roads) StartAdvance(background *later.Queue, until gametime.Time) (finish func() []News) {
	r.inBackground = true
	advanced := later.Do(background, func() []News { return r.Advance(until) })
	return func() []News {
		news := advanced()
		r.inBackground = false
		for _, d := range r.departures {
			r.Depart(d.id, d.at, d.from, d.to)
		}
		r.departures = r.departures[:0]
		return news
	}
}

// moveAlone makes the move of a vehicle that is in no queue.
func (r *Roads) moveAlone(id VehicleID, now gametime.Time) {
	if v := r.edit(id); v.state == inBusLane {
		r.leaveBusLane(id, v, now)
	} else {
		r.pullOut(id, v, now)
	}
}

func (v *vehicle) onLastLink() bool { return v.final && v.step+1 == v.steps }

// enter puts a vehicle at the back of its link's queue, or in its bus lane.
func (r *Roads) enter(id VehicleID, v *vehicle, now, turnDelay gametime.Time) {
	link := v.route[v.step]
	s, q := &r.shapes[link], r.queues.Edit(int(link))
	alone := s.timeAlone(v)
	v.state, v.since, v.ready, v.behind = onRoad, now, now+turnDelay+alone, 0
	if s.stopSign && !v.onLastLink() {
		v.ready += seconds(r.rules.StopSignS)
	}
	if id >= FirstLineVehicle && s.busLane {
		v.state, v.ready = inBusLane, max(v.ready, now+1)
		r.agenda.add(v.ready, vehicleEvent|uint32(id))
		return
	}
	slowed := r.crowding(s, q, alone)
	v.ready, v.driven = v.ready+slowed, v.driven+max(v.stop(s)-v.from, 0)
	q.delay += uint32(slowed / gametime.Second)
	if q.count == 0 {
		q.head = uint32(id) + 1
		r.wake(link, q, max(v.ready, now+1))
	} else {
		r.edit(VehicleID(q.tail - 1)).behind = uint32(id) + 1
	}
	q.tail = uint32(id) + 1
	if q.count++; id < FirstLineVehicle {
		q.volume++
	}
}

// timeAlone returns how long a vehicle takes over its part of an empty link.
func (s *shape) timeAlone(v *vehicle) gametime.Time {
	return gametime.Time(geom.MulDiv(int64(s.freeFlow), int64(max(v.stop(s)-v.from, 0)), int64(max(s.length, 1))))
}

// crowding returns what the cars already on a link add to a time: speed falls with density, well before a queue forms.
func (l *layout) crowding(s *shape, q *queue, alone gametime.Time) gametime.Time {
	if q.count == 0 {
		return 0
	}
	return alone * gametime.Time(l.rules.CrowdingPercent) * gametime.Time(min(q.count, s.storage)) / (100 * gametime.Time(s.storage))
}

// stop returns how far along its link a vehicle goes.
func (v *vehicle) stop(s *shape) geom.Cm {
	if v.onLastLink() {
		return min(v.goal.Along, s.length)
	}
	return s.length
}

func (r *Roads) wake(link roadgraph.Link, q *queue, at gametime.Time) {
	q.wake = at
	r.agenda.add(at, uint32(link))
}

// release lets the head of a queue park or move on, or else says when it is to try again.
func (r *Roads) release(link roadgraph.Link, now gametime.Time) {
	q := r.queues.Edit(int(link))
	id := VehicleID(q.head - 1)
	v := r.edit(id)
	if v.onLastLink() {
		if r.news = append(r.news, News{id, now, true, v.driven, now - v.ready}); id >= FirstLineVehicle {
			return // It stays at the head, until Proceed or Withdraw.
		}
		r.leave(link, q, v, now)
		*v = vehicle{}
		r.totals.Edit(0).Arrived++
		return
	}
	if open := r.nextOpening(link, q, now); open > now {
		r.wake(link, q, open)
		return
	}
	if r.keepRouteAhead(id, v, now); v.onLastLink() {
		r.wake(link, q, now+1)
		return
	}
	next, givesWay := v.route[v.step+1], r.shapes[link].givesWay()
	if givesWay && v.waitingSince == 0 {
		if gap := r.nextGap(link, q, v, now); gap > now {
			r.wake(link, q, gap)
			return
		}
	}
	if !r.admits(id, next, v, now, givesWay) {
		again := r.nextChance(next, now)
		if r.unlockRing(link, v, now, again); r.hasRoomKept(id, v) {
			again = now + retry
		}
		r.wake(link, q, min(again, r.letPass(link, q, now)))
		return
	}
	q.nextExit = now + r.headway(link, q, now)
	r.leave(link, q, v, now)
	v.step, v.from = v.step+1, 0
	r.enter(id, v, now, r.turnTime(link, next))
}

func (r *Roads) leave(link roadgraph.Link, q *queue, v *vehicle, now gametime.Time) {
	q.delay += uint32((now - v.ready) / gametime.Second)
	q.exits++
	r.meter(link, v, now)
	q.head, q.wake = v.behind, 0
	if q.count--; q.count == 0 {
		q.tail = 0
		return
	}
	head, soonest := r.at(VehicleID(q.head-1)), now+1
	if !head.onLastLink() { // Only one that parks need not keep its headway.
		soonest = max(soonest, q.nextExit)
	}
	r.wake(link, q, max(head.ready, soonest))
}

func (l *layout) headway(link roadgraph.Link, q *queue, now gametime.Time) gametime.Time {
	s := &l.shapes[link]
	if now >= gametime.Time(q.blockedUntilMin)*gametime.Minute {
		return gametime.Time(s.headway)
	}
	lanes := gametime.Time(s.lanes)
	return gametime.Time(s.headway) * lanes * 100 / ((lanes-1)*100 + gametime.Time(l.rules.BlockedPercent))
}

// Block takes one lane of a link until a whole minute.
func (r *Roads) Block(link roadgraph.Link, until gametime.Time) {
	q := r.queues.Edit(int(link))
	q.blockedUntilMin = max(q.blockedUntilMin, uint32(until/gametime.Minute))
}
