package furniture

import (
	"citygen/formats/interior"
	"citygen/geometry/geom"
	"citygen/internal/seeded"
	"citygen/pipeline/interiors/zone"
)

// Room is what a Furnisher is told of a room.
type Room struct {
	Index   int32
	Kind    *Kind
	Bay     Bay
	Outline geom.Ring
	Doors   []Door   // The way in first.
	Grounds geom.Box // The bounds of its building.
	Windows []interior.Window
	Shafts  []interior.Shaft // Those that stand in it.
	// OutsideAt reports whether a vehicle could come to a point outside. Without it, the room gets no vehicle doors.
	OutsideAt func(geom.Point) bool
}

// Bay says whether a room is part of a larger one. All bays have their rows the same way round.
type Bay uint8

// Only the first bay gets what a room has just once, such as an altar or a till.
const (
	Whole Bay = iota
	FirstBay
	FurtherBay
)

// Door is a doorway with the room on its left.
type Door struct {
	geom.Segment
	Swings bool // Whether its leaf opens into the room.
}

// Furnisher is scratch space for one goroutine. The zero value is ready to use.
type Furnisher struct {
	VehicleDoors []geom.Segment // Furnish appends those that it makes.

	room   Room
	needs  *Needs
	pieces []interior.Piece

	floor  geom.Box       // The room's bounds, inside its walls.
	jutted []geom.Segment // The edges that are not sides of those bounds.
	convex bool
	field  geom.Box      // The largest box of a hall's floor, and otherwise empty.
	axis   interior.Turn // The view in which a hall's far end is at the top.
	walls  []wall        // The farthest from the entry first.
	entry  geom.Point

	solid []geom.Box // What blocks the way.
	flat  []geom.Box // Pieces that are walked over.
	clear []geom.Box // Floor on which nothing may block the way.
	panes []geom.Box // Floor on which nothing tall may stand.
	lanes []geom.Box // The centre lines of the clear ways, all connected.

	anchor    placed // The last piece that stands by itself.
	focus     placed // The first piece, if it stands mid-wall.
	line      *line  // The one in hand.
	repeats   int    // How many pieces of the line in hand have been placed.
	fullWalls int    // How many walls, from the first, have no place for another of the type in hand.
	firstTurn interior.Turn
	first     int // Where the room's pieces start.
}

// placed is a piece with its type, which is nil if there is no such piece.
type placed struct {
	*objectType
	at   geom.Point
	turn interior.Turn
}

// Furnish appends a room's furniture to pieces, and takes what it supplies off needs.
// A room whose doors cannot be joined by lanes stays empty.
func (f *Furnisher) Furnish(pieces []interior.Piece, room Room, needs *Needs, draws *seeded.Stream) []interior.Piece {
	lines := room.Kind.lines
	if len(lines) == 0 {
		return pieces
	}
	f.room, f.needs, f.first = room, needs, len(pieces)
	f.surveyHall()
	// A stage or a fire engine has little choice of place, so the ways between doors go round it if they can.
	t := lines[0].types[0]
	switch first := t.vehicle && !t.walkable || !f.field.Empty() && t.place != nil; {
	case first && f.start(pieces, lines[:1], draws):
		f.fillLines(lines[1:], draws)
	case f.start(pieces, nil, draws):
		f.fillLines(lines, draws)
	}
	return f.pieces
}

// start empties the room, places some lines and joins the doors. If they cannot be joined, it leaves the room empty and returns false.
func (f *Furnisher) start(pieces []interior.Piece, lines []line, draws *seeded.Stream) bool {
	doors := len(f.VehicleDoors)
	f.pieces, f.anchor, f.focus = pieces, placed{}, placed{}
	f.survey()
	f.listWalls()
	f.lanes, f.clear = append(f.lanes, between(f.entry, f.entry)), append(f.clear, geom.Around(f.entry, halfWay))
	f.layHallAisles()
	f.fillLines(lines, draws)
	joined := f.joinDoors(len(f.VehicleDoors) > doors)
	if !joined {
		f.pieces, f.VehicleDoors = pieces, f.VehicleDoors[:doors]
	}
	return joined
}

func (f *Furnisher) fillLines(lines []line, draws *seeded.Stream) {
	m2 := int(zone.Area(f.room.Outline) / geom.SquareMetre)
	for i := range lines {
		if l := &lines[i]; m2 >= l.RoomM2 && (f.room.Bay != FurtherBay || l.EveryM2 > 0) && (l.Percent == 0 || draws.Chance(l.Percent, 100)) {
			f.fill(l, l.count(m2))
		}
	}
}

// fill places up to count pieces of a line. A type that fails once is not tried again.
func (f *Furnisher) fill(l *line, count int) {
	before := len(f.pieces)
	f.line, f.repeats = l, 0
	for _, t := range l.types {
		if !f.field.Empty() && l == &f.room.Kind.lines[0] && t.place != nil {
			if len(f.pieces) == before {
				f.asFocus(t)
			}
			continue
		}
		if t.vehicle {
			if len(f.pieces) == before {
				f.atVehicleDoors(t, count)
			}
			continue
		}
		if t.place == nil {
			if len(f.pieces) == before && l.suits(t, f.needs) {
				f.inRows(t, count, l.Count == 0 && t.gap > 0)
			}
			continue
		}
		f.fullWalls = 0
		for len(f.pieces)-before < count && l.suits(t, f.needs) && t.place(f, t) {
			f.repeats++
			for supply, slots := range t.supplies {
				f.needs[supply] -= slots
			}
		}
	}
}

// survey notes the room's shape, and what stands in it already.
func (f *Furnisher) survey() {
	f.jutted, f.solid, f.flat, f.clear, f.panes, f.lanes = f.jutted[:0], f.solid[:0], f.flat[:0], f.clear[:0], f.panes[:0], f.lanes[:0]
	bounds := f.room.Outline.Bounds()
	f.floor = bounds.Grown(-interior.HalfWall)
	f.convex = true
	for i, ring := 0, f.room.Outline; i < len(ring); i++ {
		e := ring.Edge(i)
		if zone.Enters(e.A, e.B, bounds) {
			f.jutted = append(f.jutted, e)
			f.convex = f.convex && geom.Orient(e.A, e.B, ring[(i+2)%len(ring)]) >= 0
		}
	}
	for _, window := range f.room.Windows {
		f.panes = append(f.panes, window.Bounds().Grown(interior.HalfWall).With(zone.Step(window.Segment)))
	}
	for _, shaft := range f.room.Shafts {
		f.solid, f.clear = append(f.solid, shaft.Box), append(f.clear, geom.Around(shaft.Foot, halfWay), geom.Around(shaft.Head, halfWay))
	}
	if len(f.room.Doors) > 0 {
		f.entry = zone.Step(f.room.Doors[0].Segment)
	} else {
		f.entry = f.room.Shafts[0].Head
	}
	for _, door := range f.room.Doors {
		reach := interior.ClearWay
		if door.Swings {
			reach = min(door.Len(), geom.Metre)
		}
		in := interior.TurnOf(door.B.Sub(door.A)).Apply(geom.Pt(0, reach))
		f.clear = append(f.clear, door.Bounds().With(door.A.Add(in)).With(door.B.Add(in)))
	}
}

// onFloor reports whether box is in the room, and clear of its walls.
func (f *Furnisher) onFloor(box geom.Box) bool {
	if box.Min.X < f.floor.Min.X || box.Min.Y < f.floor.Min.Y || box.Max.X > f.floor.Max.X || box.Max.Y > f.floor.Max.Y {
		return false
	}
	if len(f.jutted) == 0 {
		return true
	}
	box = box.Grown(interior.HalfWall)
	if f.convex {
		for _, e := range f.jutted {
			corner := box.Min // The one furthest to the right of the edge.
			if e.B.Y > e.A.Y {
				corner.X = box.Max.X
			}
			if e.B.X < e.A.X {
				corner.Y = box.Max.Y
			}
			if geom.Orient(e.A, e.B, corner) < 0 {
				return false
			}
		}
		return true
	}
	for _, e := range f.jutted {
		if zone.Enters(e.A, e.B, box) {
			return false
		}
	}
	return zone.Inside(f.room.Outline, box.Centre())
}

// hit returns the last of boxes that overlaps box, or nil.
func hit(boxes []geom.Box, box geom.Box) *geom.Box {
	for i := len(boxes) - 1; i >= 0; i-- {
		if b := &boxes[i]; (b.Min.X-box.Max.X)&(box.Min.X-b.Max.X)&(b.Min.Y-box.Max.Y)&(box.Min.Y-b.Max.Y) < 0 {
			return b
		}
	}
	return nil
}

// obstacle returns something that keeps a piece of type t off box, or nil.
func (f *Furnisher) obstacle(t *objectType, box geom.Box) *geom.Box {
	found := hit(f.solid, box)
	if found == nil && !t.walkable {
		found = hit(f.clear, box)
	}
	if found == nil && t.tall {
		found = hit(f.panes, box)
	}
	if found == nil {
		found = hit(f.flat, box)
	}
	return found
}

func (p placed) box() geom.Box {
	half := p.half
	if p.turn&1 == 1 {
		half.X, half.Y = half.Y, half.X
	}
	return geom.Box{Min: p.at.Sub(half), Max: p.at.Add(half)}
}

// progress is how much has been placed and laid.
type progress struct{ pieces, solid, flat, clear, lanes int }

func (f *Furnisher) mark() progress {
	return progress{len(f.pieces), len(f.solid), len(f.flat), len(f.clear), len(f.lanes)}
}

// undo removes what came after a mark.
func (f *Furnisher) undo(to progress) {
	f.pieces, f.solid, f.flat, f.clear, f.lanes = f.pieces[:to.pieces], f.solid[:to.solid], f.flat[:to.flat], f.clear[:to.clear], f.lanes[:to.lanes]
}

// put places a piece if it fits and can be reached. If something is in its way, it returns that.
func (f *Furnisher) put(p placed) (ok bool, obstacle *geom.Box) {
	box := p.box()
	if obstacle = f.obstacle(p.objectType, box); obstacle != nil || !f.onFloor(box) {
		return false, obstacle
	}
	before := f.mark()
	if p.clearance > 0 && p.place != nil {
		front := p.turn.ApplyBox(geom.Box{Min: geom.Pt(-p.half.X, -p.half.Y-p.clearance), Max: geom.Pt(p.half.X, -p.half.Y)})
		front = geom.Box{Min: front.Min.Add(p.at), Max: front.Max.Add(p.at)}
		if obstacle = hit(f.solid, front); obstacle != nil || !f.onFloor(front) {
			return false, obstacle
		}
		f.clear = append(f.clear, front)
	}
	if !p.walkable {
		f.solid = append(f.solid, box)
	}
	for _, approach := range p.approaches {
		if spot := p.at.Add(p.turn.Apply(approach)); (p.place != nil || !f.joinAlongRow(spot, p.turn)) && !f.joinRound(spot, box) {
			f.undo(before)
			return false, nil
		}
	}
	if p.walkable {
		f.flat = append(f.flat, box)
	}
	if len(f.pieces) == f.first {
		f.firstTurn = p.turn
	}
	f.pieces = append(f.pieces, interior.Piece{At: p.at, Room: f.room.Index, Type: p.code, Turn: p.turn & 3})
	return true, nil
}
