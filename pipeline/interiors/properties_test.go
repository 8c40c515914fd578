package interiors

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"citygen/formats/massing"

	"citygen/pipeline/interiors/shell"

	oracle "github.com/peterstace/simplefeatures/geom"
	"pgregory.net/rapid"

	"citygen/formats/catalog"
	"citygen/formats/interior"
	"citygen/geometry/geom"
	"citygen/pipeline/interiors/zone"
)

func shapeOf(rings ...geom.Ring) oracle.Geometry {
	var lines []oracle.LineString
	for _, ring := range rings {
		var xy []float64
		for _, p := range append(slices.Clone(ring), ring[0]) {
			xy = append(xy, float64(p.X), float64(p.Y))
		}
		lines = append(lines, oracle.NewLineString(oracle.NewSequence(xy, oracle.DimXY)))
	}
	return oracle.NewPolygon(lines).AsGeometry()
}

func sharedArea(a, b oracle.Geometry) float64 {
	both, err := oracle.Intersection(a, b)
	if err != nil {
		return math.NaN()
	}
	return both.Area()
}

func boxOf(piece interior.Piece) geom.Box {
	objectType := corePack.Objects[typeIDs[piece.Type]]
	return piece.Box(objectType.WidthCM, objectType.DepthCM)
}

// checkShapes asks simplefeatures whether rooms tile the footprint, and hold their furniture.
func checkShapes(b *shell.Building, in *interior.Interior, plan *interior.Plan) error {
	const slack = 3 // Centimetres, along a room's walls.
	footprint, rings := shapeOf(massing.FloorOutline(b.Footprint, b.Solids, plan.FloorTo)[0]...), []geom.Ring{}
	for _, room := range plan.Rooms {
		rings = append(rings, room.Outline)
	}
	if plan.FloorFrom == 0 {
		rings = append(rings, in.Passages...)
	}
	covered := 0.0
	for i, ring := range rings {
		shape, allowed := shapeOf(ring), slack*float64(geom.Line(ring).Len())
		if err := shape.Validate(); err != nil {
			return fmt.Errorf("room %d: %w", i, err)
		}
		if inside := sharedArea(shapeOf(in.Frame.RingToCity(ring)), footprint); inside < shape.Area()-allowed {
			return fmt.Errorf("room %d leaves the footprint", i)
		}
		for j, other := range rings[:i] {
			if zone.Overlap(ring.Bounds(), other.Bounds()) && sharedArea(shape, shapeOf(other)) > allowed {
				return fmt.Errorf("rooms %d and %d overlap", i, j)
			}
		}
		covered += shape.Area()
	}
	if covered < 0.85*footprint.Area() {
		return fmt.Errorf("rooms cover %.2f", covered/footprint.Area())
	}
	for i, piece := range plan.Furniture {
		if outline := plan.Rooms[piece.Room].Outline; len(outline) > 4 || !outline.Bounds().Covers(boxOf(piece)) || outline.DoubleArea() != outline.Bounds().Ring().DoubleArea() {
			if within, _ := oracle.Covers(shapeOf(outline), shapeOf(boxOf(piece).Ring())); !within {
				return fmt.Errorf("piece %d leaves its room", i)
			}
		}
		if slices.ContainsFunc(plan.Furniture[:i], func(other interior.Piece) bool { return zone.Overlap(boxOf(piece), boxOf(other)) }) {
			return fmt.Errorf("piece %d overlaps another", i)
		}
	}
	return nil
}

// checkWays floods a furnished room, on a grid, with a body; it must reach every door, shaft and slot.
func checkWays(in *interior.Interior, plan *interior.Plan, room int32) error {
	const pitch = 10
	outline, blocks, goals := plan.Rooms[room].Outline, []geom.Box{}, []geom.Point{}
	for _, piece := range plan.Furniture {
		if objectType := corePack.Objects[typeIDs[piece.Type]]; piece.Room == room {
			if !objectType.Walkable {
				blocks = append(blocks, boxOf(piece))
			}
			for _, slot := range objectType.Slots {
				goals = append(goals, piece.Place(slot.ApproachXCM, slot.ApproachYCM))
			}
		}
	}
	if len(blocks) == 0 {
		return nil
	}
	for _, door := range plan.Doors {
		if door.Inner == room {
			goals = append(goals, zone.Step(door.Segment))
		} else if door.Outer == room {
			goals = append(goals, zone.Step(zone.Reversed(door.Segment)))
		}
	}
	for _, shaft := range in.ShaftsOn(plan.FloorFrom) {
		if outline.Contains(shaft.Foot) {
			blocks, goals = append(blocks, shaft.Box), append(goals, shaft.Foot, shaft.Head)
		}
	}
	origin, size := outline.Bounds().Min, outline.Bounds().Size()
	width := int(size.X/pitch) + 3
	index := func(p geom.Point) int {
		return int((p.Y-origin.Y+pitch/2)/pitch)*width + int((p.X-origin.X+pitch/2)/pitch)
	}
	const blocked, reached = 1, 2
	grid := make([]byte, width*(int(size.Y/pitch)+3))
	for _, block := range blocks {
		block = block.Grown(catalog.BodyRadiusCM - 1).Intersection(outline.Bounds())
		for y := (block.Min.Y - origin.Y + pitch - 1) / pitch; y <= (block.Max.Y-origin.Y)/pitch; y++ {
			for x := (block.Min.X - origin.X + pitch - 1) / pitch; x <= (block.Max.X-origin.X)/pitch; x++ {
				grid[int(y)*width+int(x)] = blocked
			}
		}
	}
	for todo := []int{index(goals[0])}; len(todo) > 0; {
		at := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if body := geom.Around(origin.Add(geom.Pt(geom.Cm(at%width*pitch), geom.Cm(at/width*pitch))), catalog.BodyRadiusCM+interior.HalfWall); grid[at] == 0 && zone.Fits(outline, body) {
			grid[at], todo = reached, append(todo, at-1, at+1, at-width, at+width)
		}
	}
	for _, goal := range goals {
		if grid[index(goal)] != reached {
			return fmt.Errorf("nobody can walk from %v to %v in room %d, which is %v less %v", goals[0], goal, room, outline, blocks)
		}
	}
	return nil
}

// checkJoins requires doors to lie between their rooms, and shafts to stand in the landing.
func checkJoins(in *interior.Interior, plan *interior.Plan) error {
	for i, door := range plan.Doors {
		if door.Len() < interior.ClearWay || !plan.Rooms[door.Inner].Outline.Contains(zone.Step(door.Segment)) ||
			door.Outer != interior.Outside && !plan.Rooms[door.Outer].Outline.Contains(zone.Step(zone.Reversed(door.Segment))) {
			return fmt.Errorf("door %d does not join its rooms", i)
		}
	}
	for _, shaft := range in.ShaftsOn(plan.FloorFrom) {
		room := slices.IndexFunc(plan.Rooms, func(r interior.Room) bool {
			return zone.Fits(r.Outline, shaft.Box) && r.Outline.Contains(shaft.Foot) && r.Outline.Contains(shaft.Head)
		})
		if room < 0 || plan.FloorFrom > 0 && plan.Rooms[room].Door >= 0 {
			return fmt.Errorf("a shaft stands in room %d", room)
		}
	}
	return nil
}

func checkInterior(b *shell.Building, in *interior.Interior) error {
	var stored interior.Interior
	counts := interior.Counts{Uses: len(corePack.Uses), RoomKinds: len(kindIDs), Objects: len(typeIDs)}
	if err := stored.Decode(in.AppendEncoded(nil), interior.Version, counts); err != nil {
		return err
	}
	for i := range stored.Plans {
		plan := &stored.Plans[i]
		err := checkShapes(b, &stored, plan)
		if err == nil {
			err = checkJoins(&stored, plan)
		}
		for room := 0; room < len(plan.Rooms) && err == nil; room++ {
			err = checkWays(&stored, plan, int32(room))
		}
		if err != nil {
			return fmt.Errorf("%s, floor %d: %w", b.Use, plan.FloorFrom, err)
		}
	}
	return nil
}

func TestRandomBuildingsAreSound(t *testing.T) {
	reused := NewGenerator(coreRules, 1)
	rapid.Check(t, func(t *rapid.T) {
		b := randomBuilding(t)
		in, findings := reused.Generate(b)
		if len(in.Plans) == 0 {
			t.Fatalf("no interior: %v", findings)
		}
		if err := checkInterior(b, in); err != nil {
			t.Fatal(err)
		}
		if fresh, _ := NewGenerator(coreRules, 1).Generate(b); !bytes.Equal(fresh.AppendEncoded(nil), in.AppendEncoded(nil)) {
			t.Fatal("the result depends on what the generator made before")
		}
	})
}
