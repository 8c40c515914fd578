package geom

import (
	"math"
	"slices"
)

// Nearest returns the item closest to p, or false if there is none. dist2 gives an item's
// squared distance, which is no less than its box's, or math.MaxInt64 to pass it over.
// Of equally close items the lowest number wins.
func (x *Index) Nearest(p Point, dist2 func(i int) int64) (int, bool) {
	best := nearest{item: -1, dist2: math.MaxInt64}
	x.closeIn(len(x.levels)-1, 0, p, dist2, &best)
	return best.item, best.item >= 0
}

type nearest struct {
	item  int
	dist2 int64
}

// closeIn searches a group of boxes, the closest first.
func (x *Index) closeIn(depth, first int, p Point, dist2 func(int) int64, best *nearest) {
	level := x.levels[depth]
	gaps := make([]int64, 0, indexFanOut)
	for _, box := range level[first:min(first+indexFanOut, len(level))] {
		gaps = append(gaps, box.Nearest(p).Dist2(p))
	}
	for range gaps {
		i := slices.Index(gaps, slices.Min(gaps))
		if gaps[i] > best.dist2 {
			return
		}
		gaps[i] = math.MaxInt64
		if depth > 0 {
			x.closeIn(depth-1, (first+i)*indexFanOut, p, dist2, best)
			continue
		}
		item := int(x.items[first+i])
		if d := dist2(item); d < best.dist2 || d == best.dist2 && item < best.item {
			*best = nearest{item, d}
		}
	}
}
