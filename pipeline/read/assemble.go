package read

import (
	"slices"

	"citygen/internal/geo"
	"citygen/internal/osmid"
	"citygen/internal/parallel"
)

// assemble makes the canonical Map, and leaves the batches empty.
func assemble(batches []*batch, opts Options) (*Map, error) {
	merge := merger{report: opts.Report}
	points := mergeRuns(drain(batches, func(b *batch) *[]point { return &b.points }),
		func(p *point) int64 { return p.id }, merge.points)
	nodes := mergeRuns(drain(batches, func(b *batch) *[]Node { return &b.nodes }),
		func(n *Node) int64 { return n.ID }, merge.nodes)
	ways := mergeRuns(drain(batches, func(b *batch) *[]wayCopy { return &b.ways }),
		func(w *wayCopy) int64 { return w.ID }, merge.ways)
	relations := mergeRuns(drain(batches, func(b *batch) *[]relationCopy { return &b.relations }),
		func(r *relationCopy) int64 { return r.ID }, merge.relations)
	if merge.err != nil {
		return nil, merge.err
	}
	m := &Map{
		Nodes:     placeNodes(nodes, points),
		Ways:      placeWays(ways, points, opts.Workers),
		Relations: placeMembers(relations, points),
	}
	nameNodes(m.Ways)
	return m, nil
}

// drain joins one list of every batch, and lets go of the pieces.
func drain[T any](batches []*batch, list func(*batch) *[]T) []T {
	pieces := make([][]T, len(batches))
	for i, b := range batches {
		pieces[i], *list(b) = *list(b), nil
	}
	return slices.Concat(pieces...)
}

func placeNodes(nodes []Node, points []point) []Node {
	find := finder{points: points}
	for i := range nodes {
		nodes[i].At = find.position(nodes[i].ID)
	}
	return slices.DeleteFunc(nodes, func(n Node) bool { return n.At == Absent })
}

func placeWays(copies []wayCopy, points []point, workers int) []Way {
	const waysPerPiece = 4096
	ways := make([]Way, len(copies))
	parallel.For(workers, (len(ways)+waysPerPiece-1)/waysPerPiece, func(_, piece int) {
		find := finder{points: points}
		var positions slab[geo.LonLat]
		for i := piece * waysPerPiece; i < min((piece+1)*waysPerPiece, len(ways)); i++ {
			way := copies[i].Way
			if way.Points == nil {
				way.Points = positions.take(len(way.Nodes))
			}
			for j, id := range way.Nodes {
				if id != unnamed {
					way.Points[j] = find.position(id)
				}
			}
			ways[i] = way
		}
	})
	return ways
}

func placeMembers(copies []relationCopy, points []point) []Relation {
	find := finder{points: points}
	relations := make([]Relation, len(copies))
	for i, r := range copies {
		for j, member := range r.Members {
			if member.Type == osmid.Node {
				r.Members[j].At = find.position(member.ID)
			}
		}
		relations[i] = r.Relation
	}
	return relations
}

// finder looks nodes up by id. Nodes that are used together mostly have ids close together,
// so it searches outwards from the last one found.
type finder struct {
	points []point // Sorted by id.
	last   int
}

func (f *finder) position(id int64) geo.LonLat {
	const growth = 8
	low, high := f.last, f.last
	for step := 1; low > 0 && f.points[low].id > id; step *= growth {
		low, high = max(low-step, 0), low
	}
	for step := 1; high < len(f.points) && f.points[high].id < id; step *= growth {
		low, high = high+1, min(high+step, len(f.points))
	}
	for low < high {
		if middle := (low + high) / 2; f.points[middle].id < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(f.points) || f.points[low].id != id {
		return Absent
	}
	f.last = low
	return f.points[low].at
}
