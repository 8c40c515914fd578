package site

import (
	"slices"

	"citygen/formats/report"
	"citygen/internal/geom"
	"citygen/internal/polygon"
	"citygen/pipeline/read"
)

// closeCoast returns the sea within the span.
//
// Crossing a coastline always changes land to sea or back, so the rings are filled even-odd
// and a few ways that run backwards do no harm. Only which side is the sea is left to decide:
// by the direction of most of the coast, unless that would drown the town.
func (p *plane) closeCoast(ways []read.Way) []geom.Polygon {
	var coast []Line
	for i := range ways {
		if ways[i].Tags.Find("natural") == "coastline" {
			coast = p.appendLines(coast, &ways[i])
		}
	}
	if len(coast) == 0 {
		return nil
	}
	rings, cut := p.coastRings(coast)
	sea, land := polygon.EvenOdd(rings), polygon.EvenOdd(append(rings, p.Span.Ring()))
	if !liesRightOf(coast, sea) {
		sea, land = land, sea
	}
	if drowned := p.buildingsIn(sea...); !cut && 2*drowned <= len(p.centres) {
		return sea
	} else if 10*drowned > 9*len(p.centres) {
		sea = land
		p.reportLines(coastReversed, coast)
	}
	count := len(sea)
	if sea = slices.DeleteFunc(sea, p.coversTown); len(sea) < count {
		p.reportLines(coastFloods, coast)
	}
	return sea
}

func (p *plane) reportLines(code report.Code, lines []Line) {
	for _, line := range lines {
		p.report.Add(code, line.Ref)
	}
}

// coastRings closes the coast along the edge of the span, and reports whether any of it had to be made up.
func (p *plane) coastRings(coast []Line) (rings []geom.Ring, cut bool) {
	chains := make([][]geom.Point, len(coast))
	for i, line := range coast {
		chains[i] = line.Points
	}
	closed, loose := join(chains)
	inland := map[geom.Point]bool{}
	for _, chain := range loose {
		for _, end := range []geom.Point{chain[0], chain[len(chain)-1]} {
			inland[end] = p.toEdge(end) > 0
		}
	}
	for _, line := range coast {
		if inland[line.Points[0]] || inland[line.Points[len(line.Points)-1]] {
			cut = true
			p.report.Add(coastCut, line.Ref)
		}
	}
	bridged, loose := join(append(loose, bridges(loose, func(a, b geom.Point) bool { return a.Dist(b) < min(p.toEdge(a), p.toEdge(b)) })...))
	for _, chain := range append(closed, bridged...) {
		rings = append(rings, ringOf(chain))
	}
	for _, chain := range loose {
		back := p.roundTheEdge(chain[0])
		slices.Reverse(back)
		rings = append(rings, ringOf(slices.Concat(back, chain, p.roundTheEdge(chain[len(chain)-1]))))
	}
	return rings, cut
}

func (p *plane) toEdge(from geom.Point) geom.Cm {
	return geom.Polygon{p.Span.Ring()}.Nearest(from).Dist(from)
}

// roundTheEdge returns a path to the nearest edge of the span, and along it clockwise to the first corner.
func (p *plane) roundTheEdge(from geom.Point) []geom.Point {
	frame := p.Span.Ring()
	path := []geom.Point{geom.Polygon{frame}.Nearest(from)}
	side := 0
	for !frame.Edge(side).Holds(path[0]) {
		side++
	}
	for ; side >= 0; side-- {
		path = append(path, frame[side])
	}
	return path
}

// liesRightOf reports whether most of the coast, by length, has the ground on its right, where OSM puts the sea.
func liesRightOf(coast []Line, ground []geom.Polygon) bool {
	const step = 10 // Centimetres: clear of any rounding, and narrower than any jetty.
	region, votes := geom.NewRegion(ground...), int64(0)
	for _, line := range coast {
		var longest geom.Segment
		for _, s := range line.Points.Segments() {
			if s.Len() > longest.Len() {
				longest = s
			}
		}
		right := geom.Lerp(longest.A, longest.B, 1, 2).Sub(longest.B.Sub(longest.A).Left().WithLen(step))
		if region.Contains(right) {
			votes += int64(line.Points.Len())
		} else {
			votes -= int64(line.Points.Len())
		}
	}
	return votes > 0
}
