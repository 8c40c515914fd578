package navmesh

import (
	"iter"

	"citygen/internal/geom"
)

// heading is a side of a cell or of a tile. Opposites differ in the lowest bit.
type heading uint8

const (
	west heading = iota
	east
	south
	north
	headings
)

func (h heading) opposite() heading { return h ^ 1 }

// beyond returns the tile next to m's.
func (m *Mesh) beyond(h heading) geom.Tile {
	tile, step := geom.TileOf(m.box.Min), [headings]geom.Tile{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}}[h]
	return geom.Tile{X: tile.X + step.X, Y: tile.Y + step.Y}
}

// onSeam returns the side of c that lies on a side of its tile. It has no length if there is none.
func (c *cell) onSeam(h heading) side {
	const far = uint16(geom.TileSize)
	switch {
	case h == west && c.west == 0 && c.toWest == noCell:
		return c.westSide
	case h == east && c.east == far && c.toEast == noCell:
		return c.eastSide
	case h == south && c.westSide.low == 0 && c.eastSide.low == 0,
		h == north && c.westSide.high == far && c.eastSide.high == far:
		return side{c.west, c.east}
	}
	return side{}
}

// nearSeam is a quick test that passes every cell that onSeam finds a side of.
func (c *cell) nearSeam() bool {
	return min(c.west, c.westSide.low) == 0 || max(c.east, c.westSide.high) == uint16(geom.TileSize)
}

// seamSpan places a range along one side of m's tile.
func (m *Mesh) seamSpan(h heading, s side) geom.Box {
	across := uint16(h&1) * uint16(geom.TileSize)
	if h <= east {
		return geom.Box{Min: m.point(across, s.low), Max: m.point(across, s.high)}
	}
	return geom.Box{Min: m.point(s.low, across), Max: m.point(s.high, across)}
}

// facing yields the cells of m that share some of a range on one side of its tile, with the share.
func (m *Mesh) facing(h heading, s side) iter.Seq2[uint16, side] {
	return func(yield func(uint16, side) bool) {
		if s.low == s.high {
			return
		}
		for i := range m.touching(m.seamSpan(h, s)) {
			if shared := m.cells[i].onSeam(h).overlap(s); shared.low < shared.high && !yield(i, shared) {
				return
			}
		}
	}
}

// Joins yields a part of a and a part of b for each opening on the seam between their tiles.
// Uniting those parts over all neighbouring tiles gives the networks that a search can cover.
func Joins(a, b *Mesh) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for h := range headings {
			if a.beyond(h).Box() != b.box {
				continue
			}
			for i := range a.cells {
				for j := range b.facing(h.opposite(), a.cells[i].onSeam(h)) {
					if !yield(a.Part(i), b.Part(int(j))) {
						return
					}
				}
			}
		}
	}
}
