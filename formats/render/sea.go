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

// gap is a block of tiles with no areas. No coast crosses it, so it is all open sea or all bare
// land, and any tile beside it tells which.
type gap struct {
	box     geom.Box
	witness geom.Tile
	facing  side // The side of the witness that the gap touches.
}

// gapsBetween covers what the tiles leave of span.
func gapsBetween(tiles []geom.Tile, span geom.Box) []gap {
	var gaps []gap
	add := func(x0, y0, x1, y1 geom.Cm, witness geom.Tile, facing side) {
		if x0 < x1 && y0 < y1 {
			gaps = append(gaps, gap{geom.Box{Min: geom.Pt(x0, y0), Max: geom.Pt(x1, y1)}, witness, facing})
		}
	}
	slices.SortFunc(tiles, geom.Tile.Compare)
	covered := span.Min // The north-east corner of the tile before.
	for i, tile := range tiles {
		box := tile.Box()
		if i == 0 || tiles[i-1].Y != tile.Y {
			add(span.Min.X, covered.Y, span.Max.X, box.Min.Y, tile, south)
			covered.X = span.Min.X
		}
		add(covered.X, box.Min.Y, box.Min.X, box.Max.Y, tile, west)
		if i == len(tiles)-1 || tiles[i+1].Y != tile.Y {
			add(box.Max.X, box.Min.Y, span.Max.X, box.Max.Y, tile, east)
		}
		if i == len(tiles)-1 {
			add(span.Min.X, box.Max.Y, span.Max.X, span.Max.Y, tile, north)
		}
		covered = box.Max
	}
	return gaps
}

// drawOpenSea paints the sea that is not tiled.
func (d *drawing) drawOpenSea() error {
	for _, g := range gapsBetween(city.Areas.Tiles(d.city, d.city.Span()), d.city.Span()) {
		if !g.box.Touches(d.box) {
			continue
		}
		if sea, err := seaAlong(d.city, g.witness, g.facing); err != nil {
			return err
		} else if sea {
			d.fill(pen{depth: depthGround, colour: d.waterColour()}, geom.Polygon{g.box.Ring()})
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
