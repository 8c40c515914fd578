package simulator_test

import (
	"testing"

	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/internal/testkit/weekday"
	"citygen/pipeline"
)

func TestWeekdayIsBelievable(t *testing.T) {
	t.Run("sample", func(t *testing.T) { weekday.Check(t, testcity.Open(t)) })
	for _, name := range []string{"balzers", "monaco", "porto", "helsinki"} {
		t.Run(name, func(t *testing.T) {
			if name != "balzers" && !*testkit.AllMaps {
				t.Skip("it is slow; add -all-maps")
			}
			input := testkit.RealMap(t, "cities/"+name+".osm.pbf")
			weekday.Check(t, testcity.OpenDir(t, testcity.Build(t, pipeline.Options{Input: input})))
		})
	}
}
