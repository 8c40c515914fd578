package traffic

import (
	"cmp"
	"slices"

	"citygen/formats/city"
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
)

// This file decides who may cross a junction that has no lights.

// rankOf orders the links into a junction: the circle of a roundabout first, then by class, and last
// those with a sign to give way. The lower goes first.
func (l *layout) rankOf(link roadgraph.Link, classRanks []int) int {
	links := &l.network.Links
	rank := len(l.rules.Priority)
	if class := int(links.Class[link]); class < len(classRanks) {
		rank = classRanks[class]
	}
	switch {
	case links.Sign[link] != city.NoSign:
		return rank + len(l.rules.Priority) + 1
	case links.Roundabout.At(int(link)):
		return -1
	}
	return rank
}

// layJunctions gives each link the others that it gives way to, or its share of the lights' cycle.
func (l *layout) layJunctions(classes []string) {
	links, classRanks := &l.network.Links, make([]int, len(classes))
	for class, id := range classes {
		if classRanks[class] = slices.IndexFunc(l.rules.Priority, func(tier []string) bool { return slices.Contains(tier, id) }); classRanks[class] < 0 {
			classRanks[class] = len(l.rules.Priority)
		}
	}
	ranks := make([]int, len(l.shapes))
	l.approaches = make([]roadgraph.Link, len(l.shapes))
	for link := range roadgraph.Link(len(l.shapes)) {
		l.approaches[link], ranks[link] = link, l.rankOf(link, classRanks)
		l.shapes[link].startAngle, l.shapes[link].endAngle = l.anglesOf(link)
	}
	slices.SortFunc(l.approaches, func(a, b roadgraph.Link) int {
		return cmp.Or(cmp.Compare(links.To[a], links.To[b]), ranks[a]-ranks[b], cmp.Compare(a, b))
	})
	first, above := 0, 0
	for i, link := range l.approaches {
		if links.To[link] != links.To[l.approaches[first]] {
			first, above = i, i
		} else if ranks[link] != ranks[l.approaches[above]] {
			above = i
		}
		if !links.Signal.At(int(link)) {
			l.shapes[link].firstRival, l.shapes[link].rivals = uint32(first), uint8(min(above-first, 255))
		}
	}
	for _, lit := range l.signalGroups() {
		l.shareGreen(lit, ranks)
		for _, link := range lit {
			l.shapes[link].firstRival, l.shapes[link].rivals = uint32(len(l.approaches)), uint8(min(len(lit), 255))
		}
		l.approaches = append(l.approaches, lit...)
	}
}

// anglesOf returns where a link meets the junctions at its ends. The two directions of a road lie side by side there.
func (l *layout) anglesOf(link roadgraph.Link) (start, end uint16) {
	line, aside := l.network.Line(link), 1
	if len(line) < 2 {
		return 0, 0
	} else if l.network.Links.KeepsLeft.At(int(link)) {
		aside = -1
	}
	angle := func(arm geom.Point, aside int) uint16 {
		return uint16((4*int(city.HeadingOf(arm)) + aside + 4*360) % (4 * 360))
	}
	return angle(line[1].Sub(line[0]), -aside), angle(line[len(line)-2].Sub(line[len(line)-1]), aside)
}

// conflicts reports whether two ways through a junction cross, or merge into one lane.
func (l *layout) conflicts(from, to, otherFrom, otherTo roadgraph.Link) bool {
	if to == otherTo {
		return l.shapes[to].lanes == 1
	}
	a, b := l.shapes[from].endAngle, l.shapes[to].startAngle
	between := func(angle uint16) bool { return min(a, b) < angle && angle < max(a, b) }
	return between(l.shapes[otherFrom].endAngle) != between(l.shapes[otherTo].startAngle)
}

func (s *shape) givesWay() bool { return s.rivals > 0 && s.greenUntil == 0 }

// aboutToCross returns the head of a queue if it is due at the junction within a gap, and is neither stuck nor about to park.
func (r *Roads) aboutToCross(link roadgraph.Link, now gametime.Time) *vehicle {
	q := r.queues.At(int(link))
	if q.count == 0 || q.wake > now+seconds(r.rules.GapS) {
		return nil
	}
	if v := r.at(VehicleID(q.head - 1)); v.waitingSince == 0 && v.step+1 < v.steps {
		return v
	}
	return nil
}

// nextGap returns now if the head of a queue may cross into its next link, or else when a vehicle with
// priority whose way conflicts with its own will have passed. Somebody lets it out after long enough,
// and soon if that traffic is only creeping along in a queue.
func (r *Roads) nextGap(link roadgraph.Link, q *queue, v *vehicle, now gametime.Time) gametime.Time {
	s, gap := &r.shapes[link], seconds(r.rules.GapS)
	waited := now - max(v.ready, q.nextExit)
	if waited >= seconds(r.rules.GiveWayMaxS) {
		return now
	}
	for _, rival := range r.approaches[s.firstRival:][:s.rivals] {
		other := r.aboutToCross(rival, now)
		if other == nil || now-other.ready > gap && waited >= gap {
			continue
		}
		if r.conflicts(link, v.route[v.step+1], rival, other.route[other.step+1]) {
			return max(r.queues.At(int(rival)).wake, now) + retry
		}
	}
	return now
}

func (l *layout) turnsOf(link roadgraph.Link) (turns [4]turn) {
	count := 0
	for next := range l.network.Successors(link) {
		for i := count; i < len(turns); i++ {
			turns[i] = turn{next, uint32(l.timeTurn(link, next))}
		}
		count++
	}
	return turns
}

// turnInto returns the place of a link among the turns, or -1.
func (s *shape) turnInto(next roadgraph.Link) int {
	return slices.IndexFunc(s.turns[:], func(t turn) bool { return t.link == next })
}

// turnTime returns the time lost between two links, which holds up those behind too.
func (l *layout) turnTime(from, to roadgraph.Link) gametime.Time {
	if i := l.shapes[from].turnInto(to); i >= 0 {
		return gametime.Time(l.shapes[from].turns[i].time)
	}
	return l.timeTurn(from, to)
}

// timeTurn works out a turnTime. The wait for a ferry is no turn.
func (l *layout) timeTurn(from, to roadgraph.Link) gametime.Time {
	delay := gametime.Time(l.network.TurnDelay(from, to))
	if l.network.Links.Ferry.At(int(to)) {
		return delay
	}
	return min(delay, seconds(l.rules.TurnMaxS))
}
