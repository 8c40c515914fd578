package interiors

import (
	"slices"

	"citygen/formats/interior"
	"citygen/pipeline/interiors/furniture"
	"citygen/pipeline/interiors/zone"
)

// furnishing is scratch space.
type furnishing struct {
	roomDoors [][]furniture.Door // By room.
	noNeeds   furniture.Needs
	pieces    []interior.Piece
	spans     [][2]int // Of pieces, by room.
}

// furnish fills every room of the plan.
func (g *Generator) furnish() {
	g.pieces, g.spans = g.pieces[:0], slices.Grow(g.spans[:0], len(g.order))[:len(g.order)]
	for suite := range g.suites {
		g.noNeeds = furniture.Needs{}
		needs := &g.noNeeds
		if occupant := g.cells[suite[0]].occupant; occupant != none {
			needs = &g.occupants[occupant].needs
		}
		g.furnishSuite(suite, needs)
	}
	for _, span := range g.spans {
		g.plan.Furniture = append(g.plan.Furniture, g.pieces[span[0]:span[1]]...)
	}
}

// furnishSuite shares the sleepers among the bedrooms, and does the other rooms from the worst
// to the best. Those that need daylight come last, so that the living room makes up for whatever is still lacking.
func (g *Generator) furnishSuite(suite []int, needs *furniture.Needs) {
	if g.plan.Floors() > 1 && needs == &g.occupants[own].needs {
		needs = &g.noNeeds // A house's beds must not be repeated with its top floors.
	}
	bedrooms := 0
	for _, i := range suite {
		if g.cells[i].kind.Bedroom {
			bedrooms++
		}
	}
	for _, i := range suite {
		if c := &g.cells[i]; c.kind.Bedroom {
			later := needs[furniture.Sleep] - (needs[furniture.Sleep]+bedrooms-1)/bedrooms
			needs[furniture.Sleep] -= later
			g.furnishRoom(i, needs)
			needs[furniture.Sleep] += later
			bedrooms--
		}
	}
	for _, daylight := range [...]bool{false, true} {
		for _, i := range slices.Backward(suite) {
			if kind := g.cells[i].kind; !kind.Bedroom && kind.Daylight == daylight {
				g.furnishRoom(i, needs)
			}
		}
	}
}

func (g *Generator) furnishRoom(index int, needs *furniture.Needs) {
	c, first := &g.cells[index], len(g.pieces)
	room := furniture.Room{Index: c.room, Kind: c.kind, Outline: c.ring, Doors: g.roomDoors[c.room], Windows: c.windows}
	if c.bay {
		room.Bay = furniture.FurtherBay
		if !g.plan.Doors[max(g.plan.Rooms[c.room].Door, 0)].Open || c.room == 0 {
			room.Bay = furniture.FirstBay
		}
	}
	if index == g.landing {
		room.Shafts = g.out.Shafts
	}
	g.pieces = g.furnisher.Furnish(g.pieces, room, needs, &g.draws)
	g.spans[c.room] = [2]int{first, len(g.pieces)}
}

// listDoors gives each room its doors, as seen from inside. The way in comes first because it was made first.
func (g *Generator) listDoors() {
	g.roomDoors = slices.Grow(g.roomDoors[:0], len(g.order))[:len(g.order)]
	for i := range g.roomDoors {
		g.roomDoors[i] = g.roomDoors[i][:0]
	}
	for _, door := range g.plan.Doors {
		g.roomDoors[door.Inner] = append(g.roomDoors[door.Inner], furniture.Door{Segment: door.Segment, Swings: !door.Open})
		if door.Outer != interior.Outside {
			g.roomDoors[door.Outer] = append(g.roomDoors[door.Outer], furniture.Door{Segment: zone.Reversed(door.Segment)})
		}
	}
}
