package furniture

import (
	"citygen/formats/interior"
	"citygen/internal/geom"
	"citygen/pipeline/interiors/zone"
)

// spots are where a piece is tried in the open, in halves of the way from the middle to the walls.
var spots = [...]geom.Point{
	{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 2}, {X: -2}, {Y: 2}, {Y: -2},
	{X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: 2, Y: 2}, {X: -2, Y: -2}, {X: 2, Y: -2}, {X: -2, Y: 2},
}

// room returns how far from its centre a piece needs floor, with the approaches to its slots.
func (t *objectType) room() geom.Point {
	half := t.half
	for _, spot := range t.approaches {
		half = geom.Pt(max(half.X, geom.Abs(spot.X)+halfWay), max(half.Y, geom.Abs(spot.Y)+halfWay))
	}
	return half
}

func (f *Furnisher) inOpen(t *objectType) bool {
	const wallGap = 15
	f.anchor = placed{}
	size, needed, turn := f.floor.Size(), t.room(), interior.Turn(0)
	if (size.X > size.Y) != (needed.X > needed.Y) {
		turn = 1
	}
	for _, turn := range [...]interior.Turn{turn, 1 - turn} {
		play := turn.UndoBox(f.floor).Size().Sub(needed.Add(needed)).Sub(geom.Pt(2*wallGap, 0))
		if play.X < 0 || play.Y < 0 {
			continue
		}
		for _, spot := range spots {
			offset := turn.Apply(geom.Pt(spot.X*play.X/4, spot.Y*play.Y/4))
			if ok, _ := f.stand(placed{t, f.floor.Centre().Add(offset), turn}); ok {
				return true
			}
		}
	}
	return false
}

// inRows fills the floor with up to count pieces, in rows on both sides of an aisle through the entry.
// People at them face as they would at the room's first piece, or else away from the entry.
func (f *Furnisher) inRows(t *objectType, count int) {
	const aisle = 55 // From its centre line to the first piece.
	turn := f.firstTurn
	if len(f.pieces) == f.first {
		turn = 0
		if len(f.room.Doors) > 0 {
			turn = interior.TurnOf(f.room.Doors[0].B.Sub(f.room.Doors[0].A))
		}
	}
	floor, entry := turn.UndoBox(f.floor), turn.Undo(f.entry)
	f.layAisle(turn)
	pitch := t.half.Add(t.half).Add(geom.Pt(t.gap, max(t.clearance, 1)))
	// Rows are centred from back to front, and keep an aisle's width from the walls.
	margin := max(t.room().Y-t.half.Y, min(t.clearance, geom.Metre))
	depth := floor.Size().Y - 2*t.half.Y - 2*margin
	if t.walkable || depth < 0 {
		margin, depth = 0, floor.Size().Y-2*t.half.Y
	}
	if depth < 0 {
		return
	}
	goal := len(f.pieces) + count
	for y := floor.Max.Y - margin - t.half.Y - depth%pitch.Y/2; y-t.half.Y >= floor.Min.Y; y -= pitch.Y {
		for _, way := range [...]geom.Cm{1, -1} {
			x := entry.X + way*(max(aisle, t.gap/2)+t.half.X)
			if t.walkable && floor.Size().X < 2*pitch.X+2*aisle {
				x = floor.Centre().X + way*pitch.X/2*min(floor.Size().X/pitch.X-1, 1)
			}
			for ; floor.Min.X <= x-t.half.X && x+t.half.X <= floor.Max.X && len(f.pieces) < goal; x += way * pitch.X {
				f.put(placed{t, turn.Apply(geom.Pt(x, y)), turn})
			}
		}
	}
}

// layAisle lays a lane up and down from the entry, as far as the floor is free.
func (f *Furnisher) layAisle(view interior.Turn) {
	for _, view := range [...]interior.Turn{view, view + 2} {
		for length := zone.Reach(f.room.Outline, f.entry, view) - geom.Metre; length > 0; length -= geom.Metre {
			if end := f.entry.Add(view.Apply(geom.Pt(0, length))); f.passable(f.entry, end) {
				f.lay(f.entry, end)
				break
			}
		}
	}
}
