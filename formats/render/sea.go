package render

import (
	"slices"

	"citygen/formats/city"
	"citygen/internal/geom"
)

const waterKind = "water"

// side is one edge of a tile.
type side uint8

const (
	west side = iota
	east
	south
	north
)

// sideOf returns the side of a tile along which an edge runs, if any.
func sideOf(tile geom.Tile, edge geom.Segment) (side, bool) {
	box := tile.Box()
	for s, along := range [...]bool{
		west:  edge.A.X == box.Min.X && edge.B.X == box.Min.X,
		east:  edge.A.X == box.Max.X && edge.B.X == box.Max.X,
		south: edge.A.Y == box.Min.Y && edge.B.Y == box.Min.Y,
		north: edge.A.Y == box.Max.Y && edge.B.Y == box.Max.Y,
	} {
		if along {
			return side(s), true
		}
	}
	return 0, false
}

func isSea(rows *city.AreaRows, i int) bool {
	return rows.OSMID[i] == 0 && rows.Kind.At(i) == waterKind
}

// drawOpenSea paints the sea that is not tiled. A tile with no areas may as well be bare land, so
// each expanse of them is taken for whatever most of its edge is.
func (d *drawing) drawOpenSea() error {
	const witnessesMax = 64
	for _, e := range expansesBetween(city.Areas.Tiles(d.city, d.city.Span()), d.city.Span()) {
		if !slices.ContainsFunc(e.boxes, d.box.Touches) {
			continue
		}
		lead := 0 // Of sea over land.
		for i := 0; i < len(e.edge); i += len(e.edge)/witnessesMax + 1 {
			sea, err := seaAlong(d.city, e.edge[i].tile, e.edge[i].side)
			if err != nil {
				return err
			}
			if lead--; sea {
				lead += 2
			}
		}
		if lead > 0 {
			for _, box := range e.boxes {
				d.fill(pen{depth: depthGround, colour: d.waterColour()}, geom.Polygon{box.Ring()})
			}
		}
	}
	return nil
}

// seaAlong reports whether the sea lines most of one side of a tile.
func seaAlong(c *city.City, tile geom.Tile, facing side) (bool, error) {
	rows, release, err := city.Areas.Open(c, tile)
	if err != nil {
		return false, err
	}
	defer release()
	var wet geom.Cm
	for i := range rows.OSMID {
		if !isSea(rows, i) {
			continue
		}
		polygon, err := rows.Geometry.Polygon(i)
		if err != nil {
			return false, err
		}
		for edge := range polygon.Edges() {
			if s, cut := sideOf(tile, edge); cut && s == facing {
				wet += edge.Len()
			}
		}
	}
	return wet > geom.TileSize/2, nil
}
