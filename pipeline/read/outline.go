package read

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"citygen/internal/geo"
)

// outlineBand is the height of the strips whose outermost nodes Outline keeps, about 11 m.
const outlineBand = geo.Degree / 10_000

// Outline returns the convex hull of a map's nodes, anticlockwise, to within outlineBand. It scans
// the file once and keeps none of it, so the map may be far larger than a city.
func Outline(ctx context.Context, path string) ([]geo.LonLat, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	bands := map[int32]*[2]geo.LonLat{}
	src := &source{file: file, path: path, opts: Options{Box: new(geo.Bounds)}} // With a box, larger files are allowed.
	err = src.scan(ctx, 1, func(b *batch) error {
		for _, p := range b.points {
			switch ends := bands[p.at.LatE7/outlineBand]; {
			case p.deleted || p.at == Absent:
			case ends == nil:
				bands[p.at.LatE7/outlineBand] = &[2]geo.LonLat{p.at, p.at}
			case p.at.LonE7 < ends[0].LonE7:
				ends[0] = p.at
			case p.at.LonE7 > ends[1].LonE7:
				ends[1] = p.at
			}
		}
		return nil
	})
	if err == nil && len(bands) == 0 {
		err = fmt.Errorf("%w: it has no nodes", ErrEmpty)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var points []geo.LonLat
	for _, ends := range bands {
		points = append(points, ends[:]...)
	}
	slices.SortFunc(points, func(a, b geo.LonLat) int { return cmp.Or(cmp.Compare(a.LonE7, b.LonE7), cmp.Compare(a.LatE7, b.LatE7)) })
	lower := halfHull(points)
	slices.Reverse(points)
	return append(lower, halfHull(points)...), nil
}

// halfHull returns the chain of sorted points that only turns left, without its last point.
func halfHull(points []geo.LonLat) []geo.LonLat {
	var chain []geo.LonLat
	for _, p := range points {
		for len(chain) >= 2 && !turnsLeft(chain[len(chain)-2], chain[len(chain)-1], p) {
			chain = chain[:len(chain)-1]
		}
		chain = append(chain, p)
	}
	return chain[:len(chain)-1]
}

func turnsLeft(a, b, c geo.LonLat) bool {
	return (int64(b.LonE7)-int64(a.LonE7))*int64(c.LatE7-a.LatE7) > (int64(c.LonE7)-int64(a.LonE7))*int64(b.LatE7-a.LatE7)
}
