package render

import (
	"citygen/formats/catalog"
	"citygen/internal/geom"
	"citygen/internal/outdoors"
)

var (
	// meshStyles are for the levels below the ground, on it and above it.
	meshStyles = [3]legendEntry{
		{"mesh below", catalog.RGB(0xc9b3e6)},
		{"navmesh", catalog.RGB(0xbfe8e2)},
		{"mesh above", catalog.RGB(0xf5c98a)},
	}
	meshEdge = catalog.RGB(0x2a8f86)
)

// drawNavmesh shows where a person's centre can be, with the edges of the cells once they can be told apart.
func drawNavmesh(d *drawing) error {
	edged := d.pixels(geom.Metre) >= 2
	d.legend = append(d.legend, meshStyles[:]...)
	return outdoors.EachCell(d.city, d.box, func(level int8, outline geom.Ring) error {
		// The ground's mesh goes under the buildings and objects, to show the room that it leaves them.
		p := pen{depth: depthOverlays, colour: meshStyles[min(max(level, -1), 1)+1].colour}
		if level == 0 {
			p.depth = depthBuildings - 1
		}
		d.fill(p, geom.Polygon{outline})
		if edged {
			d.outline(pen{depth: p.depth, colour: meshEdge, width: 0.6}, geom.Polygon{outline})
		}
		return d.ctx.Err()
	})
}
