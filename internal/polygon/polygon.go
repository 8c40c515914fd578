// Package polygon combines, grows and cuts polygons on whole centimetres.
//
// Results have anticlockwise outer rings and clockwise holes. Each ring starts at its least
// point, and holes and polygons are sorted, so the order of the input does not matter.
// Crossings are rounded to whole centimetres. Every function leaves its input alone and may
// be called concurrently.
package polygon

import (
	"slices"

	clipper "github.com/ctessum/go.clipper"

	"citygen/internal/geom"
)

// Cap is the shape of a stroke's ends.
type Cap uint8

const (
	// Flat cuts the stroke off at the line's ends.
	Flat Cap = iota
	// Round ends the stroke in half circles.
	Round
)

// Union returns what any of the polygons covers.
func Union(sets ...[]geom.Polygon) []geom.Polygon {
	return run(clipper.CtUnion, clipper.PftNonZero, paths(slices.Concat(sets...)), nil)
}

// Difference returns what a covers and b does not.
func Difference(a, b []geom.Polygon) []geom.Polygon {
	return run(clipper.CtDifference, clipper.PftNonZero, paths(a), paths(b))
}

// Intersection returns what both a and b cover.
func Intersection(a, b []geom.Polygon) []geom.Polygon {
	return run(clipper.CtIntersection, clipper.PftNonZero, paths(a), paths(b))
}

// ClipToBox returns what a covers inside box.
func ClipToBox(a []geom.Polygon, box geom.Box) []geom.Polygon {
	return Intersection(a, []geom.Polygon{{box.Ring()}})
}

// EvenOdd returns what lies inside an odd number of rings, which may cross, touch and run either way.
func EvenOdd(rings []geom.Ring) []geom.Polygon {
	return run(clipper.CtUnion, clipper.PftEvenOdd, paths([]geom.Polygon{rings}), nil)
}

// Offset moves every edge outwards, or inwards if by is negative. Corners are mitred up to twice by.
func Offset(a []geom.Polygon, by geom.Cm) []geom.Polygon {
	o := clipper.NewClipperOffset()
	o.AddPaths(paths(Union(a)), clipper.JtMiter, clipper.EtClosedPolygon)
	return run(clipper.CtUnion, clipper.PftNonZero, o.Execute(float64(by)), nil)
}

// Stroke returns the ground within half the width of line.
func Stroke(line geom.Line, width geom.Cm, ends Cap) []geom.Polygon {
	o, end := clipper.NewClipperOffset(), clipper.EtOpenButt
	if ends == Round {
		end = clipper.EtOpenRound
	}
	o.ArcTolerance = 5
	o.AddPath(path(line), clipper.JtRound, end)
	return run(clipper.CtUnion, clipper.PftNonZero, o.Execute(float64(width)/2), nil)
}

// ClipLine returns the parts of line inside the polygons, or else those outside, in the line's order and direction.
func ClipLine(line geom.Line, polygons []geom.Polygon, keepInside bool) []geom.Line {
	var parts []geom.Line
	for _, s := range line.Segments() {
		cuts := []geom.Point{s.A, s.B}
		for _, p := range polygons {
			for e := range p.Edges() {
				if at, ok := s.Meet(e); ok {
					cuts = append(cuts, at)
				}
			}
		}
		slices.SortFunc(cuts, func(p, q geom.Point) int { return int(p.Dist(s.A) - q.Dist(s.A)) })
		for _, piece := range geom.Line(slices.Compact(cuts)).Segments() {
			mid := geom.Lerp(piece.A, piece.B, 1, 2)
			if slices.ContainsFunc(polygons, func(p geom.Polygon) bool { return p.Contains(mid) }) != keepInside {
				continue
			}
			if n := len(parts) - 1; n >= 0 && parts[n][len(parts[n])-1] == piece.A {
				parts[n] = append(parts[n], piece.B)
			} else {
				parts = append(parts, geom.Line{piece.A, piece.B})
			}
		}
	}
	return parts
}

// Simple reports whether ring encloses some area without touching itself or repeating a point.
func Simple(ring geom.Ring) bool {
	for i := range ring {
		for j := i + 2; j < len(ring) && j-i < len(ring)-1; j++ {
			if ring.Edge(i).Touches(ring.Edge(j)) {
				return false
			}
		}
	}
	return ring.DoubleArea() != 0
}

func path(points []geom.Point) (out clipper.Path) {
	for _, p := range points {
		out = append(out, &clipper.IntPoint{X: clipper.CInt(p.X), Y: clipper.CInt(p.Y)})
	}
	return out
}

func paths(polygons []geom.Polygon) (out clipper.Paths) {
	for _, ring := range slices.Concat(polygons...) {
		out = append(out, path(ring))
	}
	return out
}

func run(op clipper.ClipType, fill clipper.PolyFillType, a, b clipper.Paths) (out []geom.Polygon) {
	c := clipper.NewClipper(0)
	c.AddPaths(a, clipper.PtSubject, true)
	c.AddPaths(b, clipper.PtClip, true)
	tree, ok := c.Execute2(op, fill, fill)
	if !ok || tree == nil {
		return nil
	}
	byStart := func(a, b geom.Ring) int { return slices.CompareFunc(a, b, geom.Point.Compare) }
	for todo := slices.Clone(tree.Childs()); len(todo) > 0; todo = todo[1:] {
		p := geom.Polygon{ringOf(todo[0], true)}
		for _, hole := range todo[0].Childs() {
			p, todo = append(p, ringOf(hole, false)), append(todo, hole.Childs()...)
		}
		slices.SortFunc(p[1:], byStart)
		out = append(out, p)
	}
	slices.SortFunc(out, func(a, b geom.Polygon) int { return byStart(a[0], b[0]) })
	return out
}

func ringOf(node *clipper.PolyNode, outer bool) (ring geom.Ring) {
	for _, p := range node.Contour() {
		ring = append(ring, geom.Pt(geom.Cm(p.X), geom.Cm(p.Y)))
	}
	if (ring.DoubleArea() > 0) != outer {
		slices.Reverse(ring)
	}
	least := slices.Index(ring, slices.MinFunc(ring, geom.Point.Compare))
	return slices.Concat(ring[least:], ring[:least])
}
