package geom

import (
	"iter"
	"math/bits"
	"slices"
)

const indexFanOut = 8

// Index finds boxes by position. It is a packed R-tree in Hilbert order, so its size depends
// on the number of boxes and not on how far apart they lie. It may be searched concurrently.
type Index struct {
	items  []int32 // The caller's number for each box of levels[0].
	levels [][]Box // levels[k+1][i] covers levels[k][i*indexFanOut:][:indexFanOut].
}

// NewIndex indexes boxOf(0) to boxOf(count-1).
func NewIndex(count int, boxOf func(i int) Box) *Index {
	boxes, whole := make([]Box, count), NoBox()
	for i := range boxes {
		boxes[i] = boxOf(i)
		whole = whole.Union(boxes[i])
	}
	keys := make([]uint64, count)
	for i, box := range boxes {
		keys[i] = uint64(Hilbert(whole, box.Centre()))<<32 | uint64(i)
	}
	slices.Sort(keys)
	index, level := &Index{items: make([]int32, count)}, make([]Box, count)
	for i, key := range keys {
		index.items[i], level[i] = int32(key), boxes[uint32(key)]
	}
	for index.levels = append(index.levels, level); len(level) > indexFanOut; index.levels = append(index.levels, level) {
		level = coverGroups(level)
	}
	return index
}

func coverGroups(boxes []Box) []Box {
	covers := make([]Box, 0, len(boxes)/indexFanOut+1)
	for group := range slices.Chunk(boxes, indexFanOut) {
		cover := group[0]
		for _, box := range group[1:] {
			cover = cover.Union(box)
		}
		covers = append(covers, cover)
	}
	return covers
}

// Touching yields the number of each box that touches query. The order is repeatable, but
// any change to the set may change it: break ties by number, not by arrival.
func (x *Index) Touching(query Box) iter.Seq[int] {
	return func(yield func(int) bool) { x.search(len(x.levels)-1, 0, query, yield) }
}

func (x *Index) search(depth, first int, query Box, yield func(int) bool) bool {
	level := x.levels[depth]
	for hits := touchMask(level[first:min(first+indexFanOut, len(level))], query); hits != 0; hits &= hits - 1 {
		i := first + bits.TrailingZeros64(hits)
		if depth == 0 && !yield(int(x.items[i])) || depth > 0 && !x.search(depth-1, i*indexFanOut, query, yield) {
			return false
		}
	}
	return true
}

// touchMask returns a bit for each box that touches query. It has no branch for the processor to guess wrong.
func touchMask(boxes []Box, query Box) (hits uint64) {
	west, south, east, north := int64(query.Min.X), int64(query.Min.Y), int64(query.Max.X), int64(query.Max.Y)
	for i := len(boxes) - 1; i >= 0; i-- {
		b := &boxes[i]
		overlaps := (east - int64(b.Min.X)) | (int64(b.Max.X) - west) | (north - int64(b.Min.Y)) | (int64(b.Max.Y) - south)
		hits = hits<<1 | uint64(^overlaps)>>63
	}
	return hits
}

// Hilbert returns how far p lies along a curve that fills whole: points close on the curve
// are close on the ground.
func Hilbert(whole Box, p Point) uint32 {
	const side = 1 << 16
	size := int64(max(whole.Size().X, whole.Size().Y, 0)) + 1
	p = whole.Nearest(p).Sub(whole.Min)
	x, y := uint32(int64(p.X)*side/size), uint32(int64(p.Y)*side/size)
	var along uint32
	for bit := 15; bit >= 0; bit-- {
		east, north := x>>bit&1, y>>bit&1
		along = along<<2 | (3*east ^ north)
		mirror := -(east &^ north)
		swap := (x ^ y) & (north - 1)
		x, y = x^mirror^swap, y^mirror^swap
	}
	return along
}
