package testcity

import (
	"path/filepath"
	"testing"

	"citygen/formats/city"
	"citygen/formats/pack"
	"citygen/internal/testkit"
	"citygen/pipeline"
	"citygen/pipeline/invent"
)

// InventedMap returns the path of an invented region's map, which is always the same for a population.
func InventedMap(tb testing.TB, population int) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "invented.osm.gz")
	_, err := invent.Write(tb.Context(), path, invent.Options{Population: population, Catalog: pack.Core()})
	must(tb, err)
	return path
}

// Invented builds and opens the region of InventedMap.
func Invented(tb testing.TB, population int) *city.City {
	tb.Helper()
	return OpenDir(tb, Build(tb, pipeline.Options{Input: InventedMap(tb, population)}))
}

// ForMillion opens a city for benchmarks of a million residents: "invented", which is made for that many,
// or a real map, which skips the benchmark when it is absent.
func ForMillion(tb testing.TB, name string) *city.City {
	tb.Helper()
	if name == "invented" {
		return Invented(tb, 1_000_000)
	}
	return OpenDir(tb, Build(tb, pipeline.Options{Input: testkit.RealMap(tb, "cities/"+name+".osm.pbf")}))
}
