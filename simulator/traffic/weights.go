package traffic

import (
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
	"citygen/simulator/later"
)

// linkTimes are what drivers expect to lose on a link, in seconds, or closed.
type linkTimes struct {
	present  uint32 `save:"present"`
	next     uint32 `save:"next"`
	closures uint32 `save:"closures"` // How many are in force.
}

const (
	delayMax = 1800
	// closed stands in place of the delay of a closed link.
	closed = 2 * delayMax
	// closedDelay is longer than a way round through any jam, so only a trip with no other way accepts it, such as one that ends on the link.
	closedDelay = 4 * 3600
)

// fit starts making weights from a copy of some times, in the background.
func (r *Roads) fit(delay func(*linkTimes) uint32) func() *roadgraph.Weights {
	times := make([]roadgraph.Millis, len(r.shapes))
	for link := range times {
		lost := delay(r.times.At(link))
		if lost == closed {
			lost = closedDelay
		}
		times[link] = roadgraph.Millis(r.shapes[link].freeFlow) + roadgraph.Millis(lost)*roadgraph.Second
	}
	return later.Do(r.fitter, func() *roadgraph.Weights {
		return r.network.NewWeights(func(link roadgraph.Link) roadgraph.Millis { return times[link] })
	})
}

// Reweigh is called on each whole minute, before Advance passes it. Times taken at one call are fitted in the background and
// take effect at the next, so the result does not depend on how long that takes.
func (r *Roads) Reweigh(now gametime.Time) {
	r.agenda.rebase(now)
	t := r.totals.Edit(0)
	if t.fitting {
		r.weights, r.coming = r.coming, nil
		t.fitting, t.epoch, r.closedLinks = false, t.epoch+1, 0
		for link := range r.shapes {
			if times := r.times.At(link); times.present != times.next {
				r.times.Edit(link).present = times.next
			}
			if r.isClosed(roadgraph.Link(link)) {
				r.closedLinks++
			}
		}
	}
	if (t.stale || now%(gametime.Time(r.rules.ReweighMin)*gametime.Minute) == 0) && r.observe(now) {
		t.fitting, r.coming = true, r.fit(func(t *linkTimes) uint32 { return t.next })
	}
	t.stale = false
}

// observe sets the next times, and reports whether they differ enough from the present ones to be
// worth a fit: by much on one link, or by a second for each link of the network among all the cars.
func (r *Roads) observe(now gametime.Time) (worthFitting bool) {
	const notable = 30
	misjudged := 0
	for link := range r.shapes {
		q, times := r.queues.At(link), r.times.At(link)
		lost := q.delay / uint32(max(q.exits, 1))
		if q.count > 0 {
			lost = max(lost, r.queueDelay(roadgraph.Link(link), now))
		}
		if r.shapes[link].greenUntil != 0 { // Routes count the mean wait at lights already.
			lost -= min(lost, uint32(r.rules.SignalCycleS/8))
		}
		weight := uint32(r.rules.ObservedPercent)
		next := (times.present%closed*(100-weight) + min(lost, delayMax)*weight) / 100
		if times.closures > 0 {
			next = closed
		}
		if next != times.next {
			r.times.Edit(link).next = next
		}
		change := geom.Abs(int(next) - int(times.present))
		misjudged, worthFitting = misjudged+change*int(q.exits), worthFitting || change >= notable
		if q.exits > 0 {
			counted := r.queues.Edit(link)
			counted.delay, counted.exits = 0, 0
		}
	}
	return worthFitting || misjudged >= max(len(r.shapes), 1)
}

// queueDelay returns the seconds that the cars now on a link promise to cost, which its exits tell too
// late: its head's wait so far or, if it is over half full, the time to drain at the rate of those exits.
func (r *Roads) queueDelay(link roadgraph.Link, now gametime.Time) uint32 {
	q, s := r.queues.At(int(link)), &r.shapes[link]
	lost := now - r.at(VehicleID(q.head-1)).ready
	if lost > 0 && q.count > s.storage/2 {
		lost = max(lost, gametime.Minutes(r.rules.ReweighMin)*gametime.Time(q.count)/gametime.Time(max(q.exits, 1))-gametime.Time(s.freeFlow))
	}
	return uint32(max(lost, 0) / gametime.Second)
}

// SetClosed begins or ends one closure of a link. Drivers know of it within two minutes.
func (r *Roads) SetClosed(link roadgraph.Link, begins bool) {
	if times := r.times.Edit(int(link)); begins {
		times.closures++
	} else if times.closures > 0 {
		times.closures--
	}
	r.totals.Edit(0).stale = true
}

func (r *Roads) isClosed(link roadgraph.Link) bool { return r.times.At(int(link)).present == closed }
