package simulator_test

import (
	"testing"

	"citygen/internal/testkit/testcity"
	"citygen/simulator"
)

func BenchmarkDayOfAMillion(b *testing.B) {
	for _, name := range []string{"invented", "balzers", "metro"} {
		b.Run(name, func(b *testing.B) {
			c := testcity.ForMillion(b, name)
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
