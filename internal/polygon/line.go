package polygon

import (
	"cmp"
	"iter"
	"slices"

	"citygen/internal/geom"
)

// ClipLine returns the parts of line inside the polygons, or else those outside, in the line's
// order and direction. A stretch along an edge is on the side that Polygon.Contains gives it.
func ClipLine(line geom.Line, polygons []geom.Polygon, keepInside bool) []geom.Line {
	if len(line) < 2 {
		return nil
	}
	edges, depth := edgesNear(line, polygons)
	near := finder(edges, len(line))
	var parts []geom.Line
	keep := func(from, to geom.Point) {
		switch last := len(parts) - 1; {
		case from == to || (depth != 0) != keepInside:
		case last >= 0 && parts[last][len(parts[last])-1] == from:
			parts[last] = append(parts[last], to)
		default:
			parts = append(parts, geom.Line{from, to})
		}
	}
	var passes []pass
	for _, s := range line.Segments() {
		passes = passes[:0]
		for i := range near(s.Bounds()) {
			if p, ok := passOver(s, edges[i]); ok {
				passes = append(passes, p)
			}
		}
		slices.SortFunc(passes, func(p, q pass) int { return cmp.Compare(p.at.Dist2(s.A), q.at.Dist2(s.A)) })
		from := s.A
		for i, p := range passes {
			if i+1 < len(passes) && passes[i+1].at == p.at {
				passes[i+1].step += p.step
				continue
			}
			if (depth != 0) != (depth+p.step != 0) {
				keep(from, p.at)
				from = p.at
			}
			depth += p.step
		}
		keep(from, s.B)
	}
	return parts
}

// pass is where a line goes into a polygon (step 1) or out of one (step -1).
type pass struct {
	at   geom.Point
	step int
}

// edgesNear returns the edges that line may cross, and how many polygons hold its start.
func edgesNear(line geom.Line, polygons []geom.Polygon) (edges []geom.Segment, depth int) {
	box, start := line.Bounds(), line[0]
	for _, p := range polygons {
		if len(p) == 0 || !p.Bounds().Touches(box) {
			continue
		}
		for i, ring := range p {
			reversed := backwards(ring, i)
			for j := range ring {
				e := ring.Edge(j)
				if reversed {
					e.A, e.B = e.B, e.A
				}
				if rises := e.B.Y > start.Y; rises != (e.A.Y > start.Y) && leftOf(e, start, 1) == rises {
					depth += cmp.Compare(e.B.Y, e.A.Y)
				}
				if e.Bounds().Touches(box) {
					edges = append(edges, e)
				}
			}
		}
	}
	return edges, depth
}

// leftOf reports whether p is left of s once nudged a hair east and far less north, or the
// opposite way if nudge is -1. Nudging the whole line leaves it no special cases.
func leftOf(s geom.Segment, p geom.Point, nudge int64) bool {
	d := s.B.Sub(s.A)
	return cmp.Or(d.Cross(p.Sub(s.A)), -nudge*int64(d.Y), nudge*int64(d.X)) > 0
}

func passOver(s, e geom.Segment) (pass, bool) {
	enters := leftOf(e, s.B, 1)
	if enters == leftOf(e, s.A, 1) || leftOf(s, e.A, -1) == leftOf(s, e.B, -1) {
		return pass{}, false
	}
	before, after := geom.Abs(geom.Orient(e.A, e.B, s.A)), geom.Abs(geom.Orient(e.A, e.B, s.B))
	p := pass{pixelAlong(s.A, s.B.Sub(s.A), before, before+after), -1}
	if enters {
		p.step = 1
	}
	return p, true
}

// finder returns a search for the edges that may touch a box. It builds an index only if
// there will be enough searches to pay for one.
func finder(edges []geom.Segment, searches int) func(geom.Box) iter.Seq[int] {
	if min(searches, len(edges)) > indexFrom {
		return geom.NewIndex(len(edges), func(i int) geom.Box { return edges[i].Bounds() }).Touching
	}
	all := func(yield func(int) bool) {
		for i := 0; i < len(edges) && yield(i); {
			i++
		}
	}
	return func(geom.Box) iter.Seq[int] { return all }
}
