package access

import (
	"slices"

	"citygen/internal/geom"
	"citygen/internal/minheap"
	"citygen/pipeline/streets/obstacles"
	"citygen/pipeline/streets/walkways"
)

const (
	// lookRound is how far from each turning point the next ones are sought.
	lookRound = 14 * geom.Metre
	// turnsMax bounds the turning points that one search tries; past it, there is no path.
	turnsMax = 300
)

// search is A* over the corners of obstacles. Corners are found as it goes, and a line of
// sight is tested only when it is the most promising.
type search struct {
	limit   geom.Cm
	legs    []leg
	queue   minheap.Heap
	reached map[geom.Point]bool
	turns   []int32 // The legs that were walked.
	corners map[int][]corner
	passed  map[geom.Segment]bool // The edges of shores and barriers that were in the way.
}

// leg is a straight step, after its parent, to a turning point or to the end.
type leg struct {
	to     walkways.Spot
	walked geom.Cm
	parent int32 // For a start, the complement of its number.
	state  legState
	aim    walkways.Spot // Once seen: the target nearest to its end.
}

type legState uint8

const (
	untested legState = iota
	seen
	arrived
)

func (s *search) forget() {
	if s.corners == nil {
		s.corners, s.reached, s.passed = map[int][]corner{}, map[geom.Point]bool{}, map[geom.Segment]bool{}
	}
	clear(s.corners)
}

func (s *search) reset() {
	s.legs, s.turns, s.queue = s.legs[:0], s.turns[:0], s.queue[:0]
	clear(s.passed)
	clear(s.reached)
}

func (s *search) startAt(p geom.Point, cost geom.Cm, number int) {
	s.push(leg{to: walkways.Spot{At: p}, walked: cost, parent: ^int32(number)}, 0)
}

// push queues a leg with a lower bound on what remains after it.
func (s *search) push(l leg, remaining geom.Cm) {
	if l.walked+remaining <= s.limit {
		s.queue.Push(uint64(l.walked+remaining)<<32 | uint64(len(s.legs)))
		s.legs = append(s.legs, l)
	}
}

// trace returns the points up to the end of a leg, and the number of their start.
func (s *search) trace(last int32) (line geom.Line, start int) {
	for ; last >= 0; last = s.legs[last].parent {
		line = append(line, s.legs[last].to.At)
	}
	slices.Reverse(line)
	return line, int(^last)
}

// roundabout joins one of c.sites to a target by the shortest path round the obstacles.
func (c *crew) roundabout() (Door, bool) {
	c.search.reset()
	for i, s := range c.sites {
		if c.opensOut(s.Door) {
			c.search.startAt(s.step(), s.cost, i)
		}
	}
	line, to, start, ok := c.find()
	if !ok {
		return Door{}, false
	}
	c.lay(slices.Insert(line, 0, c.sites[start].At), to)
	return c.sites[start].Door, true
}

// find returns the shortest path from any start to a target.
func (c *crew) find() (line geom.Line, to walkways.Spot, start int, ok bool) {
	s := &c.search
	for len(s.queue) > 0 && len(s.turns) < turnsMax {
		i := int32(s.queue.Pop())
		switch l := s.legs[i]; l.state {
		case untested:
			c.test(l)
		case seen:
			s.turns = append(s.turns, i)
			c.turn(i)
		case arrived:
			line, start = s.trace(i)
			return line, l.to, start, true
		}
	}
	return c.lookFar()
}

// test queues a leg again, with its true distance from the targets, if it can be walked.
func (c *crew) test(l leg) {
	s := &c.search
	if s.reached[l.to.At] {
		return
	}
	if l.parent >= 0 {
		if block, blocked := c.Field.Blocker(geom.Segment{A: s.legs[l.parent].to.At, B: l.to.At}, bodyRoom); blocked {
			s.sidestep(l.parent, block)
			return
		}
	}
	s.reached[l.to.At] = true
	if aim, ok := c.nearest(l.to.At); ok {
		l.state, l.aim = seen, aim
		s.push(l, aim.At.Dist(l.to.At))
	}
}

// turn tries to finish from the end of a leg, and otherwise queues the corners that might lead on.
func (c *crew) turn(i int32) {
	const alternatives = 3
	s, l := &c.search, c.search.legs[i]
	at, remaining := l.to.At, l.aim.At.Dist(l.to.At)
	block, blocked := c.Field.Blocker(approach(at, l.aim.At), bodyRoom)
	if !blocked {
		s.push(leg{to: l.aim, walked: l.walked + remaining, parent: i, state: arrived}, 0)
		return
	}
	if s.sidestep(i, block); !block.Wall {
		spots := c.within(at, remaining+lookRound)
		c.finishAtAny(i, spots[:min(len(spots), alternatives)])
	}
	box := geom.Around(at, lookRound)
	if block.Wall {
		box = box.With(block.Nearest(at))
	}
	for building, footprint := range c.Field.Buildings(box) {
		for _, k := range c.cornersOf(building, footprint) {
			if way := k.at.Sub(at); k.grazedBy(way) {
				s.follow(i, k.at)
			}
		}
	}
}

// follow queues a leg after one that was walked.
func (s *search) follow(parent int32, to geom.Point) {
	if l := &s.legs[parent]; !s.reached[to] {
		length := l.to.At.Dist(to)
		s.push(leg{to: walkways.Spot{At: to}, walked: l.walked + length, parent: parent}, l.to.At.Dist(l.aim.At)-length)
	}
}

// sidestep queues legs past each end of a shore or barrier edge, the first time that it is in the way.
// Such lines have too many corners to try them all.
func (s *search) sidestep(parent int32, block obstacles.Block) {
	if block.Wall || s.passed[block.Segment] {
		return
	}
	s.passed[block.Segment] = true
	along := block.B.Sub(block.A).WithLen(step)
	out := along.Left()
	if geom.Orient(block.A, block.B, s.legs[parent].to.At) < 0 {
		out = geom.Point{}.Sub(out)
	}
	s.follow(parent, block.A.Sub(along).Add(out))
	s.follow(parent, block.B.Add(along).Add(out))
}

func (c *crew) finishAtAny(i int32, spots []walkways.Spot) {
	l := c.search.legs[i]
	for _, spot := range spots {
		if c.open(approach(l.to.At, spot.At)) {
			c.search.push(leg{to: spot, walked: l.walked + spot.At.Dist(l.to.At), parent: i, state: arrived}, 0)
			return
		}
	}
}

// lookFar tries distant targets across open ground, where the near ones lie beyond water or a barrier.
func (c *crew) lookFar() (line geom.Line, to walkways.Spot, start int, ok bool) {
	const lookoutsMax, triesMax = 3, 100
	s := &c.search
	for _, i := range s.turns[:min(len(s.turns), lookoutsMax)] {
		if len(s.passed) == 0 {
			break
		}
		count, spots := len(s.legs), c.within(s.legs[i].to.At, s.limit)
		if c.finishAtAny(i, spots[:min(len(spots), triesMax)]); len(s.legs) > count {
			line, start = s.trace(int32(count))
			return line, s.legs[count].to, start, true
		}
	}
	return nil, to, 0, false
}
