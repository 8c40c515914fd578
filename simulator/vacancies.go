package simulator

import (
	"cmp"
	"math"
	"slices"

	"citygen/internal/geom"
)

// opening is somewhere with room for more people.
type opening struct {
	at   geom.Point
	id   uint32
	free int32
}

// vacancies hands out the nearest free room. It is a k-d tree in which the middle of each range
// is that range's root, and whose boxes shrink as openings fill.
type vacancies struct {
	openings []opening
	open     []geom.Box // By root: around those in its range that still have room.
}

// newVacancies takes over openings, each with some room. If there is less than demand in all,
// each is overfilled in the same proportion.
func newVacancies(openings []opening, demand int) *vacancies {
	supply := 0
	for _, o := range openings {
		supply += int(o.free)
	}
	for i := range openings {
		if demand > supply {
			openings[i].free = int32((int(openings[i].free)*demand + supply - 1) / supply)
		}
	}
	v := &vacancies{openings, make([]geom.Box, len(openings))}
	v.arrange(0, len(openings))
	return v
}

func (v *vacancies) arrange(first, end int) {
	if first == end {
		return
	}
	box := geom.NoBox()
	for _, o := range v.openings[first:end] {
		box = box.With(o.at)
	}
	wide := box.Size().X > box.Size().Y
	slices.SortFunc(v.openings[first:end], func(a, b opening) int {
		if wide {
			return cmp.Or(cmp.Compare(a.at.X, b.at.X), cmp.Compare(a.id, b.id))
		}
		return cmp.Or(cmp.Compare(a.at.Y, b.at.Y), cmp.Compare(a.id, b.id))
	})
	root := (first + end) / 2
	v.open[root] = box
	v.arrange(first, root)
	v.arrange(root+1, end)
}

// take fills the free room nearest to a point, and returns the id of its opening. There must be one.
func (v *vacancies) take(near geom.Point) uint32 {
	search := nearest{to: near, distance2: math.MaxInt64}
	v.search(&search, 0, len(v.openings))
	found := &v.openings[search.index]
	if found.free--; found.free == 0 {
		v.shrink(search.index, 0, len(v.openings))
	}
	return found.id
}

type nearest struct {
	to        geom.Point
	index     int
	distance2 int64
}

func (v *vacancies) search(best *nearest, first, end int) {
	root := (first + end) / 2
	if o := &v.openings[root]; o.free > 0 && o.at.Dist2(best.to) < best.distance2 {
		best.index, best.distance2 = root, o.at.Dist2(best.to)
	}
	sides := [2][2]int{{first, root}, {root + 1, end}}
	gaps := [2]int64{v.gap2(best.to, first, root), v.gap2(best.to, root+1, end)}
	closer := 0
	if gaps[1] < gaps[0] {
		closer = 1
	}
	for _, side := range [2]int{closer, 1 - closer} {
		if gaps[side] < best.distance2 {
			v.search(best, sides[side][0], sides[side][1])
		}
	}
}

// gap2 returns a lower bound on the squared distance from p to free room in a range.
func (v *vacancies) gap2(p geom.Point, first, end int) int64 {
	box := v.box(first, end)
	if box.Empty() {
		return math.MaxInt64
	}
	return box.Nearest(p).Dist2(p)
}

func (v *vacancies) box(first, end int) geom.Box {
	if first == end {
		return geom.NoBox()
	}
	return v.open[(first+end)/2]
}

// shrink refits the boxes above an opening that has filled.
func (v *vacancies) shrink(filled, first, end int) {
	root := (first + end) / 2
	if filled < root {
		v.shrink(filled, first, root)
	} else if filled > root {
		v.shrink(filled, root+1, end)
	}
	v.open[root] = v.box(first, root).Union(v.box(root+1, end))
	if o := v.openings[root]; o.free > 0 {
		v.open[root] = v.open[root].With(o.at)
	}
}
