package walkways

import (
	"cmp"
	"slices"

	"citygen/formats/city"
	"citygen/internal/geom"
)

// closeGaps joins each dead end to an edge that it only just misses.
func (w *weaver) closeGaps(n *Net) {
	firm := func(e *Edge) bool { return e.Need != IfNeeded }
	links := n.adjacency()
	x := n.Index(func(e *Edge) bool { return firm(e) && e.Level == 0 && e.Kind != city.WalkPassage })
	type patch struct {
		edge Edge
		to   Spot
	}
	patches := slices.Concat(inBatches(w.workers, len(n.Nodes), func(out []patch, i int) []patch {
		node, last, count := uint32(i), int32(0), 0
		for _, e := range links.at(node) {
			if firm(&n.Edges[e]) {
				last, count = e, count+1
			}
		}
		if count != 1 || n.Nodes[node].Level != 0 {
			return out
		}
		if to, ok := w.nearMiss(x, links, node, last); ok {
			from := &n.Edges[last]
			e := Edge{Line: geom.Line{n.Nodes[node].At, to.At}, Road: from.Road, Width: geom.Cm(w.rules.SidewalkMinCM), Kind: city.WalkPath, Need: IfUsed}
			out = append(out, patch{e, to})
		}
		return out
	})...)
	spots := make([]Spot, len(patches))
	for i, p := range patches {
		if spots[i] = p.to; p.edge.Line[0] != p.to.At {
			n.Add(p.edge)
		}
	}
	n.Cut(spots)
}

// nearMiss finds the nearest edge to a dead end, other than those that it is already beside in the network.
func (w *weaver) nearMiss(x *Index, links adjacency, node uint32, own int32) (best Spot, found bool) {
	at, reach := x.net.Nodes[node].At, geom.Cm(w.rules.GapRepairCM)
	var neighbours []int32
	if e := &x.net.Edges[own]; e.Line.Len() < 3*reach {
		neighbours = links.at(e.other(node))
	}
	least := int64(reach) * int64(reach)
	for run, line := range x.Near(geom.Around(at, reach)) {
		if run.Edge == own || slices.Contains(neighbours, run.Edge) {
			continue
		}
		spot := run.Nearest(line, at)
		if d := spot.At.Dist2(at); cmp.Or(cmp.Compare(d, least), spot.At.Compare(best.At)) < 0 {
			best, least, found = spot, d, true
		}
	}
	if !found {
		return best, false
	}
	_, blocked := w.field.Blocker(geom.Segment{A: at, B: best.At}, 0)
	return best, !blocked && w.field.Free(at)
}

// thin removes the spare edges, except those that hold the network together, and then all
// that was generated only to lead nowhere.
func (n *Net) thin(spare func(*Edge) bool) {
	sets := newSets(len(n.Nodes))
	var spares []uint64
	for i := range n.Edges {
		if e := &n.Edges[i]; spare(e) {
			spares = append(spares, uint64(e.Line.Len())<<32|uint64(i))
		} else {
			sets.join(e.From, e.To)
		}
	}
	slices.Sort(spares)
	gone := make([]bool, len(n.Edges))
	for _, key := range spares {
		e := &n.Edges[uint32(key)]
		gone[uint32(key)], e.Need = !sets.join(e.From, e.To), IfUsed
	}
	n.dropStubs(gone)
	n.remove(gone)
}

func (n *Net) remove(gone []bool) {
	kept := n.Edges[:0]
	for i := range n.Edges {
		if !gone[i] {
			kept = append(kept, n.Edges[i])
		}
	}
	n.Edges = kept
}

func (n *Net) dropStubs(gone []bool) {
	links, pinned := n.adjacency(), n.pinned()
	for start := range n.Nodes {
		for node := uint32(start); ; {
			last, count := int32(0), 0
			for _, e := range links.at(node) {
				if !gone[e] {
					last, count = e, count+1
				}
			}
			if count != 1 || n.Edges[last].Need == Always || pinned[node] {
				break
			}
			gone[last], node = true, n.Edges[last].other(node)
		}
	}
}

// sets are disjoint sets of nodes, each named by its least.
type sets []uint32

func newSets(count int) sets {
	s := make(sets, count)
	for i := range s {
		s[i] = uint32(i)
	}
	return s
}

func (s sets) find(v uint32) uint32 {
	for s[v] != v {
		s[v] = s[s[v]]
		v = s[v]
	}
	return v
}

// join reports whether a and b were apart.
func (s sets) join(a, b uint32) bool {
	a, b = s.find(a), s.find(b)
	s[max(a, b)] = min(a, b)
	return a != b
}

// Pieces says which separate piece of the network each node is in.
type Pieces struct {
	Of     []uint32 // By node: the least node of its piece.
	Length []int64  // By piece: the centimetres of all its edges.
}

// Pieces finds the separate pieces of n.
func (n *Net) Pieces() Pieces {
	s := newSets(len(n.Nodes))
	for i := range n.Edges {
		s.join(n.Edges[i].From, n.Edges[i].To)
	}
	for v := range s {
		s[v] = s[s[v]]
	}
	p := Pieces{s, make([]int64, len(s))}
	for i := range n.Edges {
		p.Length[s[n.Edges[i].From]] += int64(n.Edges[i].Line.Len())
	}
	return p
}
