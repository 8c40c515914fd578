package render

import (
	"slices"

	"citygen/internal/geom"
)

// expanse is a connected part of a city's span that has no tiles.
type expanse struct {
	boxes []geom.Box
	edge  []tileSide // Some of the sides of tiles that it touches.
}

type tileSide struct {
	tile geom.Tile
	side side
}

// gap is a box of an expanse: a run within one row of tiles, or whole rows.
type gap struct {
	box  geom.Box
	edge []tileSide
}

// gapsBetween covers what the tiles leave of span, from south to north and then from west to east.
func gapsBetween(tiles []geom.Tile, span geom.Box) []gap {
	var gaps []gap
	add := func(x0, y0, x1, y1 geom.Cm, edge ...tileSide) {
		if x0 < x1 && y0 < y1 {
			gaps = append(gaps, gap{geom.Box{Min: geom.Pt(x0, y0), Max: geom.Pt(x1, y1)}, edge})
		}
	}
	slices.SortFunc(tiles, geom.Tile.Compare)
	covered := span.Min // The north-east corner of the tile before.
	for i, tile := range tiles {
		box, last := tile.Box(), i == len(tiles)-1
		if i == 0 || tiles[i-1].Y != tile.Y {
			add(span.Min.X, covered.Y, span.Max.X, box.Min.Y, tileSide{tile, south})
			add(span.Min.X, box.Min.Y, box.Min.X, box.Max.Y, tileSide{tile, west})
		} else {
			add(covered.X, box.Min.Y, box.Min.X, box.Max.Y, tileSide{tiles[i-1], east}, tileSide{tile, west})
		}
		if last || tiles[i+1].Y != tile.Y {
			add(box.Max.X, box.Min.Y, span.Max.X, box.Max.Y, tileSide{tile, east})
		}
		if last {
			add(span.Min.X, box.Max.Y, span.Max.X, span.Max.Y, tileSide{tile, north})
		}
		covered = box.Max
	}
	return gaps
}

// expansesBetween joins the gaps that share more than a corner.
func expansesBetween(tiles []geom.Tile, span geom.Box) []expanse {
	gaps := gapsBetween(tiles, span)
	index := geom.NewIndex(len(gaps), func(i int) geom.Box { return gaps[i].box })
	taken := make([]bool, len(gaps))
	var expanses []expanse
	for first := range gaps {
		if taken[first] {
			continue
		}
		var e expanse
		taken[first] = true
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			g := gaps[queue[0]]
			e.boxes, e.edge = append(e.boxes, g.box), append(e.edge, g.edge...)
			for next := range index.Touching(g.box) {
				if !taken[next] && g.box.Intersection(gaps[next].box).Size().X > 0 {
					taken[next], queue = true, append(queue, next)
				}
			}
		}
		expanses = append(expanses, e)
	}
	return expanses
}
