package seeded_test

import (
	"math"
	"testing"

	"citygen/internal/seeded"
)

func TestEveryPartOfTheKeyChangesTheStream(t *testing.T) {
	seen := map[uint64]bool{}
	for key := range uint64(10_000) {
		base := seeded.New(key%10, key/10%100, seeded.For(string(rune('a'+key/1000))))
		for _, s := range []seeded.Stream{base, base.Fork(0), base.Fork(1)} {
			seen[s.Uint64()] = true
		}
	}
	if len(seen) != 30_000 {
		t.Errorf("%d distinct draws of 30000", len(seen))
	}
}

func TestDistributions(t *testing.T) {
	const draws = 100_000
	var sum, squares, heavy float64
	for subject := range uint64(draws) {
		s := seeded.New(1, subject, seeded.For("test"))
		x := float64(s.Normal(1000, 200))
		sum, squares = sum+x, squares+(x-1000)*(x-1000)
		heavy += float64(s.Weighted([]int{1, 0, 3})) / 2
	}
	if mean, deviation := sum/draws, math.Sqrt(squares/draws); math.Abs(mean-1000) > 3 || math.Abs(deviation-200) > 3 {
		t.Errorf("mean %v, deviation %v", mean, deviation)
	}
	if math.Abs(heavy/draws-0.75) > 0.01 {
		t.Errorf("weight 3 of 4 drew %v", heavy/draws)
	}
}
