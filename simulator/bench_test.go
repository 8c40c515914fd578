package simulator_test

import (
	"testing"

	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/pipeline"
	"citygen/simulator"
)

func BenchmarkDayOfAMillion(b *testing.B) {
	for _, name := range []string{"balzers", "metro"} {
		b.Run(name, func(b *testing.B) {
			c := testcity.OpenDir(b, testcity.Build(b, pipeline.Options{Input: testkit.RealMap(b, "cities/"+name+".osm.pbf")}))
			for b.Loop() {
				w := newWorld(b, c, simulator.Options{Residents: 1_000_000})
				w.Advance(simulator.Day)
				b.ReportMetric(float64(w.Events()), "events")
				b.ReportMetric(float64(w.Trips()), "trips")
				b.ReportMetric(float64(w.StateBytes())/float64(w.Residents()), "state-B/resident")
				_ = w.Close()
			}
		})
	}
}
