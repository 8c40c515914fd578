package simulator

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"citygen/internal/geom"
)

func TestVacanciesMatchBruteForce(t *testing.T) {
	points := rapid.Custom(func(t *rapid.T) geom.Point {
		return geom.Pt(geom.Cm(rapid.IntRange(-99, 99).Draw(t, "x")), geom.Cm(rapid.IntRange(-99, 99).Draw(t, "y")))
	})
	rapid.Check(t, func(t *rapid.T) {
		var left []opening
		supply := 0
		for id, at := range rapid.SliceOfN(points, 1, 60).Draw(t, "openings") {
			left = append(left, opening{at: at, id: uint32(id), free: int32(1 + id%3)})
			supply += 1 + id%3
		}
		market := newVacancies(slices.Clone(left), supply)
		for range supply {
			near := points.Draw(t, "near")
			taken := &left[market.take(near)]
			for _, o := range left {
				if taken.free == 0 || o.free > 0 && o.at.Dist2(near) < taken.at.Dist2(near) {
					t.Fatalf("took %v for %v, with %v open", *taken, near, o)
				}
			}
			taken.free--
		}
	})
}

func TestVacanciesOverfillInProportion(t *testing.T) {
	market := newVacancies([]opening{{id: 0, free: 1}, {id: 1, free: 3, at: geom.Pt(500, 0)}}, 400)
	var hired [2]int
	for range 400 {
		hired[market.take(geom.Pt(0, 0))]++
	}
	if hired != [2]int{100, 300} {
		t.Errorf("hired %v", hired)
	}
}
