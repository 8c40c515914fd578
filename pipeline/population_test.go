package pipeline_test

import (
	"path/filepath"
	"testing"

	"citygen/internal/testkit"
	"citygen/pipeline"
)

func TestBedsAreWithinAFactorOfTwoOfTheCensus(t *testing.T) {
	for town, people := range map[string]int{"balzers": 4_600, "monaco": 38_000} {
		t.Run(town, func(t *testing.T) {
			input := testkit.RealMap(t, "cities/"+town+".osm.pbf")
			built, err := pipeline.Build(t.Context(), pipeline.Options{Input: input, Output: filepath.Join(t.TempDir(), "city")})
			if err != nil {
				t.Fatal(err)
			}
			if beds := built.Manifest.Summary.Beds; beds*2 < people || beds > people*2 {
				t.Errorf("%d beds for %d people", beds, people)
			}
		})
	}
}
