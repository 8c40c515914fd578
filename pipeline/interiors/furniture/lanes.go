package furniture

import (
	"citygen/formats/interior"
	"citygen/geometry/geom"
	"citygen/pipeline/interiors/zone"
)

const (
	halfWay = interior.ClearWay / 2
	// From a door, a lane first goes this far in if it can, to leave the wall for furniture.
	wallRoom = 75
	// A way between doors may turn at steps of this length.
	detourStep = 40
	// Beyond the nearest lane, a spot tries this many of the newest, if they are at most fartherMax farther.
	// A longer way would keep a strip of the floor bare.
	lanesTried, fartherMax = 6, 8 * geom.Metre
	// A larger room is furnished even if no lane reaches one of its doors. Baking its navmesh clears any way that there is.
	bareMax = 150 * geom.SquareMetre
)

func between(a, b geom.Point) geom.Box { return geom.Box{Min: a, Max: a}.With(b) }

// passable reports whether a lane could run from a to b, which are level or upright.
func (f *Furnisher) passable(a, b geom.Point) bool {
	way := between(a, b).Grown(halfWay)
	return f.onFloor(way) && hit(f.solid, way) == nil
}

// lay adds a lane.
func (f *Furnisher) lay(a, b geom.Point) {
	if a != b {
		f.lanes = append(f.lanes, between(a, b))
		f.clear = append(f.clear, between(a, b).Grown(halfWay))
	}
}

// bend lays a way from a to b that turns at most once, away from the walls if it can.
func (f *Furnisher) bend(a, b geom.Point) bool {
	if a.X == b.X || a.Y == b.Y {
		ok := f.passable(a, b)
		if ok {
			f.lay(a, b)
		}
		return ok
	}
	corners, middle := [...]geom.Point{geom.Pt(b.X, a.Y), geom.Pt(a.X, b.Y)}, f.floor.Centre()
	if corners[1].Dist2(middle) < corners[0].Dist2(middle) {
		corners[0], corners[1] = corners[1], corners[0]
	}
	for _, corner := range corners {
		if f.passable(a, corner) && f.passable(corner, b) {
			f.lay(corner, b)
			f.lay(a, corner)
			return true
		}
	}
	return false
}

// join lays a way that turns at most once from spot to the network.
func (f *Furnisher) join(spot geom.Point) bool {
	nearest, least := spot, geom.Reach
	for _, lane := range f.lanes {
		if on := lane.Nearest(spot); geom.Abs(on.X-spot.X)+geom.Abs(on.Y-spot.Y) < least {
			nearest, least = on, geom.Abs(on.X-spot.X)+geom.Abs(on.Y-spot.Y)
		}
	}
	if least == 0 || f.bend(spot, nearest) {
		return true
	}
	tried := nearest
	for i := len(f.lanes) - 1; i >= max(len(f.lanes)-lanesTried, 0); i-- {
		if on := f.lanes[i].Nearest(spot); on != tried && on != nearest && geom.Abs(on.X-spot.X)+geom.Abs(on.Y-spot.Y) <= least+fartherMax {
			if tried = on; f.bend(spot, on) {
				return true
			}
		}
	}
	return false
}

// joinVia lays a way from spot straight to via, and on to the network.
func (f *Furnisher) joinVia(spot, via geom.Point) bool {
	if !f.passable(spot, via) || !f.join(via) {
		return false
	}
	f.lay(spot, via)
	return true
}

// joinAlongRow lays a straight way from spot to the nearest lane to its left or right, in a view.
func (f *Furnisher) joinAlongRow(spot geom.Point, view interior.Turn) bool {
	nearest, least := spot, geom.Reach
	for _, lane := range f.lanes {
		if offset := view.Undo(lane.Nearest(spot).Sub(spot)); offset.Y == 0 && geom.Abs(offset.X) < least {
			nearest, least = lane.Nearest(spot), geom.Abs(offset.X)
		}
	}
	return least < geom.Reach && f.bend(spot, nearest)
}

// joinRound joins spot to the network, going round the box that it stands by if need be.
func (f *Furnisher) joinRound(spot geom.Point, box geom.Box) bool {
	if !f.passable(spot, spot) {
		return false
	}
	if f.join(spot) {
		return true
	}
	if box = box.Grown(halfWay); box.Min.X < spot.X && spot.X < box.Max.X {
		return f.joinVia(spot, geom.Pt(box.Min.X, spot.Y)) || f.joinVia(spot, geom.Pt(box.Max.X, spot.Y))
	}
	return f.joinVia(spot, geom.Pt(spot.X, box.Min.Y)) || f.joinVia(spot, geom.Pt(spot.X, box.Max.Y))
}

// joinSomehow joins spot to the network by any way that turns at most twice.
func (f *Furnisher) joinSomehow(spot geom.Point) bool {
	if f.join(spot) {
		return true
	}
	for view := range interior.Turn(4) {
		step := view.Apply(geom.Pt(0, detourStep))
		for via := spot.Add(step); f.passable(via.Sub(step), via); via = via.Add(step) {
			if f.joinVia(spot, via) {
				return true
			}
		}
	}
	return false
}

// joinDoors joins every door and shaft to the network. A large room may leave a door out, unless vehicles may be what blocks it.
func (f *Furnisher) joinDoors(roundVehicles bool) bool {
	for i, door := range f.room.Doors {
		spot := zone.Step(door.Segment)
		inward := spot.Add(interior.TurnOf(door.B.Sub(door.A)).Apply(geom.Pt(0, wallRoom)))
		if i == 0 {
			if (len(f.room.Doors) > 1 || min(f.floor.Size().X, f.floor.Size().Y) > 4*wallRoom) && f.passable(spot, inward) {
				f.lay(spot, inward)
			}
		} else if !f.joinVia(spot, inward) && !f.joinSomehow(spot) && !f.joinByGrid(spot) && (roundVehicles || zone.Area(f.room.Outline) < bareMax) {
			return false
		}
	}
	for _, shaft := range f.room.Shafts {
		for _, spot := range [...]geom.Point{shaft.Foot, shaft.Head} {
			if !f.joinRound(spot, shaft.Box) && !f.joinSomehow(spot) && !f.joinByGrid(spot) {
				return false
			}
		}
	}
	return true
}
