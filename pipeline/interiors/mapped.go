package interiors

import (
	"citygen/internal/geom"
	"citygen/internal/polygon"
	"citygen/pipeline/interiors/zone"
)

// withoutMappedRooms makes cells of the floor's mapped rooms, and returns the floor that is still to be divided.
// Where they take most of it, the rest is the corridors between them.
func (g *Generator) withoutMappedRooms(rings []geom.Ring) []geom.Ring {
	const roomMin, halfGap = 2 * geom.SquareMetre, 30
	if len(g.building.Rooms) == 0 {
		return rings
	}
	free, mapped := polygonsOf(rings...), geom.Area(0)
	for _, room := range g.building.Rooms {
		if room.Floor != g.plan.FloorFrom {
			continue
		}
		inside := polygon.Intersection([]geom.Polygon{g.toFrame(room.Outline)}, free)
		if g.core.found {
			inside = polygon.Difference(inside, polygonsOf(g.core.hall.Grown(2*halfGap).Ring()))
		}
		for _, ring := range zone.Rings(inside) {
			if zone.Area(ring) >= roomMin {
				g.addCell(part{ring: ring, parent: none}, own, g.rules.mapped[room.Tag], false)
				free, mapped = polygon.Difference(free, polygonsOf(ring)), mapped+zone.Area(ring)
			}
		}
	}
	if mapped == 0 {
		return rings
	}
	// The gaps that mappers leave for walls are no floor.
	rings = zone.Rings(polygon.Intersection(free, polygon.Offset(polygon.Offset(free, -halfGap), halfGap+2)))
	if mapped*2 < g.footprint.Area() {
		return rings
	}
	for _, ring := range rings {
		if hall := g.addHall(part{ring: ring, parent: none}, own); g.core.found && zone.Inside(ring, g.core.hall.Centre()) {
			g.landing = hall
		}
	}
	return nil
}
