package routing

import "slices"

// Metric is a Hierarchy fitted to one set of costs on directed arcs. It never changes: new costs
// make a new Metric, which may be built while the old one is in use.
type Metric struct {
	rank   []uint32
	levels []level // By rank, and one more.
	sides  [2]side // For the search from the start and from the goal.
	parts  parts
}

type level struct {
	first  [2]uint32 // Of its hops on each side.
	parent uint32
	depth  uint16
}

// side holds the moves of one direction that are least-cost routes themselves.
type side struct {
	hops  []hop
	moves []uint32
}

// hop names its ends by depth, since a search meets only the ancestors of one node.
type hop struct {
	cost        uint32
	bottom, top uint16
}

// NewMetric fits the hierarchy of g to a cost for each arc. A cost of Blocked or more closes an arc.
func (h *Hierarchy) NewMetric(g Graph, costs []uint32) (*Metric, error) {
	depths, err := h.depths(0)
	if err != nil {
		return nil, err
	}
	basic := newMoves(h)
	for arc, cost := range costs {
		basic.offer(h.move(g.From[arc], g.To[arc]), uint32(arc), cost)
	}
	basic.customise(h)
	least := leastCosts(h, basic.costs)
	m := &Metric{rank: h.Rank, levels: make([]level, len(h.Rank)+1), parts: basic.parts}
	for rank := range uint32(len(h.Rank)) {
		m.levels[rank].parent, m.levels[rank].depth = h.parent(rank), depths[rank]
		for way := range uint32(len(m.sides)) {
			s := &m.sides[way]
			for rung, end := h.rungs(rank); rung < end; rung++ {
				if move := 2*rung + way; basic.costs[move] == least[move] && least[move] < Blocked {
					s.hops, s.moves = append(s.hops, hop{least[move], depths[rank], depths[h.Top[rung]]}), append(s.moves, move)
				}
			}
			m.levels[rank+1].first[way] = uint32(len(s.hops))
		}
	}
	return m, nil
}

// leastCosts returns the cost of each move when it may also pass through higher nodes.
func leastCosts(h *Hierarchy, basic []uint32) []uint32 {
	costs := slices.Clone(basic)
	for rank := uint32(len(h.Rank)); rank > 0; rank-- {
		first, end := h.rungs(rank - 1)
		for low := first; low+1 < end; low++ {
			toLow, fromLow, across := costs[2*low], costs[2*low+down], h.FirstRung[h.Top[low]]
			for high := low + 1; high < end; high++ {
				for h.Top[across] != h.Top[high] {
					across++
				}
				rise, fall, toHigh, fromHigh := costs[2*across], costs[2*across+down], costs[2*high], costs[2*high+down]
				costs[2*high], costs[2*high+down] = min(toHigh, toLow+rise), min(fromHigh, fall+fromLow)
				toLow, fromLow = min(toLow, toHigh+fall), min(fromLow, rise+fromHigh)
			}
			costs[2*low], costs[2*low+down] = toLow, fromLow
		}
	}
	return costs
}
