package interiors

import (
	"citygen/formats/catalog"
	"citygen/internal/geom"
	"citygen/pipeline/interiors/zone"
)

const (
	// A room up to this size is small, as a bathroom is.
	smallRoom = 8 * geom.SquareMetre
	// smallWidth is the width of a strip that is cut off for one.
	smallWidth = 180
	// A larger open room is made of bays, which keeps furnishing and navigation quick.
	bayMax = 1000 * geom.SquareMetre
)

// laySuite divides p into the rooms of one occupant.
func (g *Generator) laySuite(p part, occupant int) {
	programme, area := g.occupants[occupant].programme, zone.Area(p.ring)
	d := division{grain: programme.grain, occupant: occupant}
	if programme.Home { // Rooms grow with the home, up to half as much again.
		total := area
		if occupant == own {
			total = g.footprint.Area()
		}
		d.grain = newGrain(min(max(total/6, programme.area*9/10), programme.area*3/2), programme.corridor)
	}
	if programme.Layout != catalog.LayoutOpen && occupant == own && p.parent != none {
		g.divide(p, &d) // Its rooms open off the halls that are there.
		return
	}
	if programme.Layout == catalog.LayoutRooms && area > d.area*33/10 {
		if f, ok := g.frontOf(p); ok && g.carve(p, &f, &d) {
			return
		}
		if !programme.Home {
			g.divide(p, &d)
			return
		}
	}
	g.layOpen(p, occupant)
}

// addRoom makes p a room. If the last few have no small one among them, a strip is cut off for one where that can have a door.
func (g *Generator) addRoom(p part, d *division) {
	width := max(smallWidth, d.side*36/100)
	if zone.Area(p.ring) > d.area*8/10 && g.lacksSmallRoom(d) {
		if f, ok := g.frontOf(p); ok && f.bounds.Size().X > width+max(d.narrowest(), 240) && f.bounds.Size().Y < d.side*3/2 {
			for _, x := range [...]geom.Cm{f.bounds.Min.X + width, f.bounds.Max.X - width} {
				if x < f.from+doorRoom || x > f.to-doorRoom {
					continue
				}
				if left, right, ok := g.cutter.Cut(p.ring, f.point(x, doorRoom/2), f.view); ok && roomy(left, 160) && roomy(right, 160) {
					g.addCell(part{ring: left, parent: p.parent}, d.occupant, nil, false)
					p.ring = right
					break
				}
			}
		}
	}
	g.addCell(p, d.occupant, nil, false)
}

func (g *Generator) lacksSmallRoom(d *division) bool {
	const lookBack = 8
	for i := len(g.cells) - 1; i >= max(len(g.cells)-lookBack, 0) && g.cells[i].occupant == d.occupant; i-- {
		if c := &g.cells[i]; c.kind == nil && c.area <= max(smallRoom+geom.SquareMetre, d.area*55/100) {
			return false
		}
	}
	return true
}

// layOpen makes p the first room of its occupant's programme, less a strip for as many of the others as it can spare.
func (g *Generator) layOpen(p part, occupant int) {
	programme := g.current
	if occupant != none {
		programme = g.occupants[occupant].programme
	}
	var room [annexesMax]annex
	var annexes []annex
	if occupant != none {
		p.ring, annexes = g.cutAnnexes(p, programme, room[:0])
	}
	first := len(g.cells)
	g.addBays(p, occupant, programme)
	for i := first; i < len(g.cells); i++ {
		g.cells[i].bay = len(g.cells) > first+1
	}
	for _, a := range annexes {
		g.addCell(part{ring: a.ring, parent: first}, occupant, a.kind, false)
	}
}

// addBays halves p until each bay is small enough.
func (g *Generator) addBays(p part, occupant int, programme *programme) {
	if zone.Area(p.ring) > bayMax {
		if left, right, ok := g.halve(p.ring, bayMax/8); ok {
			g.addBays(part{ring: left, parent: p.parent}, occupant, programme)
			g.addBays(part{ring: right, parent: p.parent}, occupant, programme)
			return
		}
	}
	bay := g.addCell(p, occupant, programme.wishes[0].kind, programme.Layout == catalog.LayoutOpen)
	if g.core.found && g.landing == none && zone.Inside(p.ring, g.core.hall.Centre()) {
		g.landing = bay
	}
}

// spares reports whether the wall between two rings is clear of the stairs and of street doors.
func (g *Generator) spares(a, b geom.Ring) bool {
	wall, _ := zone.Contact(a, b)
	if g.core.found && zone.Enters(wall.A, wall.B, g.core.hall) {
		return false
	}
	for i := 0; i < len(g.doors) && g.index == 0; i++ {
		if zone.Enters(wall.A, wall.B, geom.Around(zone.Step(g.doors[i].Segment), streetDoorWidth/2+jamb)) {
			return false
		}
	}
	return true
}
