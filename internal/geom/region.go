package geom

import "slices"

// Region answers many point-in-polygon questions about large polygons that do not overlap,
// looking only at the edges level with the point. It may be asked concurrently.
type Region struct {
	edges []Segment
	index *Index
}

// NewRegion indexes the edges of the polygons.
func NewRegion(polygons ...Polygon) Region {
	var edges []Segment
	for _, p := range polygons {
		edges = slices.AppendSeq(edges, p.Edges())
	}
	return Region{edges, NewIndex(len(edges), func(i int) Box { return edges[i].Bounds() })}
}

// Contains reports whether one of the polygons contains p.
func (r Region) Contains(p Point) bool {
	inside := false
	for i := range r.index.Touching(Box{p, Point{Reach, p.Y}}) {
		if e := r.edges[i]; (e.A.Y > p.Y) != (e.B.Y > p.Y) {
			if side := Orient(e.A, e.B, p); side != 0 && (side > 0) == (e.B.Y > e.A.Y) {
				inside = !inside
			}
		}
	}
	return inside
}
