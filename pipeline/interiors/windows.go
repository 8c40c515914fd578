package interiors

import (
	"slices"

	"citygen/formats/interior"
	"citygen/internal/geom"
	"citygen/pipeline/interiors/zone"
)

// glaze spaces windows evenly along every wall that has open air behind it.
func (g *Generator) glaze() {
	for _, i := range g.order {
		c, first := &g.cells[i], len(g.plan.Windows)
		for j := range c.ring {
			g.glazeWall(c, c.ring.Edge(j))
		}
		c.windows = g.plan.Windows[first:]
	}
}

func (g *Generator) glazeWall(c *cell, wall geom.Segment) {
	const pier = 25 // The least wall on each side of a window.
	width, length := geom.Cm(g.rules.WindowCM), wall.Len()
	if c.area <= smallRoom {
		width = width * 6 / 10
	}
	if length < width+2*pier || g.footprint.Contains(zone.Step(zone.Reversed(wall))) {
		return
	}
	pitch := geom.Cm(g.rules.WindowPitchCM)
	count := max((length+pitch/4)/max(pitch, width+2*pier), 1)
	for i := range count {
		pane := gapIn(wall, length, length/count*i+length/count/2, width)
		if air := zone.Step(zone.Reversed(pane)); !g.overlooked(air) && (count == 1 || !g.footprint.Contains(air)) && !g.takenByDoor(pane) {
			g.plan.Windows = append(g.plan.Windows, interior.Window{Segment: pane})
		}
	}
}

// overlooked reports whether a neighbour stands at p.
func (g *Generator) overlooked(p geom.Point) bool {
	p = g.out.Frame.ToCity(p)
	for i, bounds := range g.neighbours {
		if bounds.Contains(p) && g.building.Neighbours[i].Contains(p) {
			return true
		}
	}
	return false
}

func (g *Generator) takenByDoor(pane geom.Segment) bool {
	near := pane.Bounds().Grown(2 * jamb)
	return g.index == 0 && slices.ContainsFunc(g.plan.Doors, func(d interior.Door) bool { return d.Outer == interior.Outside && near.Touches(d.Bounds()) })
}
