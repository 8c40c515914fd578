package navmesh

import (
	"math"
	"slices"

	"citygen/internal/geom"
)

// Unreachable is the distance to a spot that no walk leads to.
const Unreachable geom.Cm = math.MaxInt32

// orderBits end a key of Distances with its place in the order of arrival. Left to the heap, ties
// would fall out by what else is queued, and the distance to a goal would depend on the other goals.
const orderBits = 24

// Distances appends to dst the length of the walk from one spot to each of some others on the
// same mesh, rounded up, or Unreachable. It stays on that mesh, and looks no further than the
// furthest of them.
func (s *Searcher) Distances(dst []geom.Cm, from Spot, to []Spot) []geom.Cm {
	current := s.start(from, nil)
	defer s.close()
	first := len(dst)
	for _, spot := range to {
		dst = append(dst, Unreachable)
		s.aimAt(place{cell: uint16(spot.Cell)})
	}
	found := dst[first:]
	s.arrivals = slices.Grow(s.arrivals[:0], len(to))[:len(to)]
	furthest := s.arrive(current.funnel, from, to, found)
	for {
		exits := s.exitsOf(current.at, current.back)
		for i := range exits {
			e := &exits[i]
			f := s.corners.through(current.funnel, e.left, e.right)
			if s.note(s.noteIndex(e.to)).goal {
				furthest = s.arrive(f, Spot{Mesh: from.Mesh, Cell: int(e.to.cell)}, to, found)
			}
			if middle := (geom.Segment{A: e.left, B: e.right}).Bounds().Centre(); s.improves(e, f, s.corners.lengthTo(f, middle), 0) {
				s.queue.push(int64(s.corners.leastLength(f)*keysPerCm)<<orderBits+int64(len(s.states)), int32(len(s.states)))
				s.states = append(s.states, state{e.to, current.at, f})
			}
		}
		if len(s.queue) == 0 || s.queue[0].key>>orderBits >= int64(furthest)*keysPerCm {
			return dst
		}
		current = s.states[s.queue.pop()]
	}
}

// Trace appends the path that the last query, which was Distances, measured to its goal number i.
// That goal is given again, and must have been reached.
func (s *Searcher) Trace(dst geom.Line, i int, goal Spot) geom.Line {
	return s.corners.appendPath(dst, s.arrivals[i], goal.At)
}

// arrive shortens the distances to the spots in the cell that f leads into, and returns the
// greatest distance to any spot that can be reached.
func (s *Searcher) arrive(f funnel, in Spot, to []Spot, found []geom.Cm) (furthest geom.Cm) {
	part := in.Part()
	for i, spot := range to {
		if spot.Cell == in.Cell {
			if length := geom.Cm(-math.Floor(-s.corners.lengthTo(f, spot.At))); length < found[i] {
				found[i], s.arrivals[i] = length, f
			}
		}
		if found[i] > furthest && spot.Part() == part {
			furthest = found[i]
		}
	}
	return furthest
}

// leastLength returns a length that no path through the funnel's portal is shorter than.
func (c corners) leastLength(f funnel) float64 {
	left, right, apex := &c[f.left], &c[f.right], &c[f.apex]
	portal := geom.Segment{A: left.at, B: right.at}.Bounds()
	byEnds := (left.length + right.length - float64(portal.Size().X+portal.Size().Y)) / 2
	return max(byEnds, apex.lengthTo(portal.Nearest(apex.at)))
}
