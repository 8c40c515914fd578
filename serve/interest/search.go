package interest

import (
	"citygen/internal/geom"
	"citygen/serve/motion"
	"citygen/simulator"
)

// Sighting is a resident or a vehicle, and roughly where they are.
type Sighting struct {
	Who motion.Subject
	At  geom.Point
	// Spread is half the size of the site that they are at, and zero for a traveller.
	Spread geom.Point
}

// Reach returns how far anybody can get in some time.
func (x *Index) Reach(within simulator.Time) geom.Cm {
	const onBends = 2 // The outside of a bend is walked faster, and a sketch may round a step up.
	return geom.Cm(simulator.Time(x.pace+x.pace/onBends) * within / simulator.Second)
}

// AppendNear adds the travellers who may be within a margin of a view. It searches outwards from
// the centre, and may stop once it has enough who seem to be in the view itself.
func (x *Index) AppendNear(dst []Sighting, view geom.Box, margin geom.Cm, enough int) []Sighting {
	box := view.Grown(margin)
	centre, searched := box.Centre(), box.Grown(x.stray+x.Reach(refilePeriod*3/4))
	low, high := cellCoordinates(searched.Min), cellCoordinates(searched.Max)
	middle, first := cellCoordinates(centre), len(dst)
	rings := max(high.X-middle.X, middle.X-low.X, high.Y-middle.Y, middle.Y-low.Y)
	for ring := range rings + 1 {
		for row := max(middle.Y-ring, low.Y); row <= min(middle.Y+ring, high.Y); row++ {
			stride := 2 * ring
			if geom.Abs(row-middle.Y) == ring {
				stride = 1
			}
			for column := middle.X - ring; column <= middle.X+ring; column += stride {
				if low.X <= column && column <= high.X {
					dst = x.appendCell(dst, cellAt(column, row), box)
				}
			}
		}
		// Only the disc that the rings so far cover is known to hold the nearest.
		if len(dst)-first >= enough && countWithin(dst[first:], view, ring*cellSize) >= enough {
			break
		}
	}
	return dst
}

// AppendFresh adds those whom the last Update found and who may be in a box.
func (x *Index) AppendFresh(dst []Sighting, box geom.Box) []Sighting {
	reach := box.Grown(x.stray)
	for _, i := range x.fresh {
		if s := x.grid.sketch(i); reach.Contains(s.origin) {
			dst = x.appendIfIn(dst, s, box)
		}
	}
	return dst
}

func (x *Index) appendCell(dst []Sighting, c cell, box geom.Box) []Sighting {
	visited := motion.Work(0)
	for i := x.grid.first[c]; i != 0; visited++ {
		s := x.grid.sketch(i)
		dst, i = x.appendIfIn(dst, s, box), s.next
	}
	x.tracer.Spent += 2 * visited
	return dst
}

func (x *Index) appendIfIn(dst []Sighting, s *sketch, box geom.Box) []Sighting {
	if at := s.at(x.now); !s.over(x.now) && box.Grown(geom.Cm(s.stray)*grain).Contains(at) {
		return append(dst, Sighting{Who: motion.Subject(s.who), At: at})
	}
	return dst
}

func cellCoordinates(p geom.Point) geom.Point { return geom.Pt(p.X>>cellShift, p.Y>>cellShift) }

func countWithin(sightings []Sighting, box geom.Box, radius geom.Cm) (count int) {
	centre := box.Centre()
	for _, s := range sightings {
		if box.Contains(s.At) && s.At.Dist2(centre) <= int64(radius)*int64(radius) {
			count++
		}
	}
	return count
}
