package access

import (
	"cmp"
	"slices"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/pipeline/streets/walkways"
)

const (
	// bodyRoom is what a path needs on each side of its line.
	bodyRoom = 32 * geom.Cm(1)
	// step is how far from a wall a path turns.
	step = 70 * geom.Cm(1)
)

// paths are new edges, and the spots where they join others. A spot on one of the new
// edges has the complement of its position as its Edge.
type paths struct {
	edges []walkways.Edge
	joins []walkways.Spot
}

// crew lays the paths of one job at a time, each path to the targets or to an earlier one.
type crew struct {
	*Town
	paths
	targets *walkways.Index
	want    func(*walkways.Edge) bool // Narrows the targets, unless nil.
	bounds  []geom.Box                // Of each new edge.

	search search
	runs   []nearRun
	spots  []walkways.Spot
	sites  []doorSite
}

type nearRun struct {
	walkways.Run
	line geom.Line
	box  geom.Box
}

func (c *crew) start(t *Town, targets *walkways.Index) {
	c.Town, c.targets, c.want, c.paths, c.bounds = t, targets, nil, paths{}, c.bounds[:0]
	c.search.forget()
	c.search.limit = geom.Cm(t.Rules.PathMaxM)*geom.Metre - step
}

// lay adds a path that ends at a spot.
func (c *crew) lay(line geom.Line, to walkways.Spot) {
	c.add(walkways.Edge{Line: line, Kind: city.WalkGeneratedPath})
	c.joins = append(c.joins, to)
}

func (c *crew) add(e walkways.Edge) {
	if e.Line = slices.Compact(e.Line); len(e.Line) > 1 {
		e.Width = geom.Cm(c.Rules.PathWidthsCM[0])
		c.edges, c.bounds = append(c.edges, e), append(c.bounds, e.Line.Bounds())
	}
}

// gather lists the targets near box in c.runs.
func (c *crew) gather(box geom.Box) {
	c.runs = c.runs[:0]
	for run, line := range c.targets.Near(box) {
		if c.want == nil || c.want(&c.Net.Edges[run.Edge]) {
			c.runs = append(c.runs, nearRun{run, line, line.Bounds()})
		}
	}
}

// nearest returns the closest point of the targets and the new paths.
func (c *crew) nearest(p geom.Point) (best walkways.Spot, found bool) {
	best, found = c.targets.Nearest(p, c.search.limit, c.want)
	for i, box := range c.bounds {
		if found && box.Nearest(p).Dist2(p) >= best.At.Dist2(p) {
			continue
		}
		if spot, ok := c.onNewPath(i, p); ok && (!found || spot.At.Dist2(p) < best.At.Dist2(p)) {
			best, found = spot, true
		}
	}
	return best, found
}

// onNewPath returns the closest point of a new edge, keeping off the doorstep that it starts from.
func (c *crew) onNewPath(i int, p geom.Point) (walkways.Spot, bool) {
	e := &c.edges[i]
	spot := walkways.Run{Edge: ^int32(i)}.Nearest(e.Line, p)
	if spot.At.Dist(e.Line[0]) < step {
		at, segment := e.Line.At(step)
		spot.At, spot.Segment = at, int32(segment)
	}
	return spot, joinable(e)
}

// within returns the closest point of each target and new path within reach of p, nearest first.
// The list is valid until the next call.
func (c *crew) within(p geom.Point, reach geom.Cm) []walkways.Spot {
	box := geom.Around(p, reach)
	c.gather(box)
	c.spots = c.spots[:0]
	for _, run := range c.runs {
		c.spots = append(c.spots, run.Nearest(run.line, p))
	}
	for i := range c.bounds {
		if c.bounds[i].Touches(box) {
			if spot, ok := c.onNewPath(i, p); ok {
				c.spots = append(c.spots, spot)
			}
		}
	}
	slices.SortFunc(c.spots, func(a, b walkways.Spot) int {
		if d := cmp.Compare(a.At.Dist2(p), b.At.Dist2(p)); d != 0 {
			return d
		}
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Edge, b.Edge), cmp.Compare(a.Segment, b.Segment))
	})
	c.spots = slices.CompactFunc(c.spots, func(a, b walkways.Spot) bool { return a.At == b.At })
	return c.spots
}

// approach is the line that must be free to walk from p to a target. It stops just short,
// since a mapped path may end on a wall.
func approach(p, target geom.Point) geom.Segment {
	const short = 3
	return geom.Segment{A: p, B: target.Add(p.Sub(target).WithLen(min(short, p.Dist(target))))}
}

func (c *crew) open(s geom.Segment) bool {
	_, blocked := c.Field.Blocker(s, bodyRoom)
	return !blocked
}
