package navmesh

import (
	"math"
	"slices"

	"citygen/internal/geom"
)

// corner is a point with the taut path that reaches it: straight from its parent.
type corner struct {
	at     geom.Point
	length float64
	parent int32
}

// corners is a tree of taut paths from corner 0, which all the funnels of a query share.
type corners []corner

// funnel holds the taut paths through a row of cells to both ends of its last portal, and the
// apex where they part. It gives the exact length of the way to any point beyond.
type funnel struct{ left, right, apex int32 }

func distance(p, q geom.Point) float64 { return math.Sqrt(float64(p.Dist2(q))) }

// leftTangent returns the corner on the funnel's left wall that a path to p bends round last, or the apex.
func (c corners) leftTangent(f funnel, p geom.Point) int32 {
	i := f.left
	for i != f.apex && geom.Orient(c[c[i].parent].at, c[i].at, p) <= 0 {
		i = c[i].parent
	}
	return i
}

func (c corners) rightTangent(f funnel, p geom.Point) int32 {
	i := f.right
	for i != f.apex && geom.Orient(c[c[i].parent].at, c[i].at, p) >= 0 {
		i = c[i].parent
	}
	return i
}

// reach returns the taut path to p, which lies beyond the funnel's portal.
func (c corners) reach(f funnel, p geom.Point) corner {
	last := c.leftTangent(f, p)
	if last == f.apex {
		last = c.rightTangent(f, p)
	}
	return corner{p, c[last].length + distance(c[last].at, p), last}
}

// through extends f across a convex cell to another of its portals.
func (c *corners) through(f funnel, left, right geom.Point) funnel {
	last := c.leftTangent(f, left)
	if last == f.apex {
		last = c.rightTangent(f, left)
		f.apex = last
	}
	f.left = c.add(last, left)
	if last = c.rightTangent(f, right); last == f.apex {
		last = c.leftTangent(f, right)
		f.apex = last
	}
	f.right = c.add(last, right)
	return f
}

func (c *corners) add(parent int32, p geom.Point) int32 {
	from := &(*c)[parent]
	*c = append(*c, corner{p, from.length + distance(from.at, p), parent})
	return int32(len(*c) - 1)
}

// appendPath appends the path that ends in last.
func (c corners) appendPath(dst geom.Line, last corner) geom.Line {
	start := len(dst)
	dst = append(dst, last.at)
	for i := last.parent; i != none; i = c[i].parent {
		if c[i].at != dst[len(dst)-1] || i == 0 && len(dst) == start+1 {
			dst = append(dst, c[i].at)
		}
	}
	slices.Reverse(dst[start:])
	return dst
}
