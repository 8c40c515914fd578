package simulator_test

import (
	"testing"

	"pgregory.net/rapid"

	"citygen/formats/city"
	"citygen/internal/testkit/testcity"
	"citygen/simulator"
)

func newWorld(t rapid.TB, c *city.City, opts simulator.Options) *simulator.World {
	t.Helper()
	w, err := simulator.New(c, opts)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestStateDependsOnNeitherWorkersNorStepsNorWatchers(t *testing.T) {
	c := testcity.Open(t)
	const until = 8*simulator.Hour + 1234
	plain := newWorld(t, c, simulator.Options{Residents: 60_000, Workers: 1})
	defer plain.Close()
	plain.Advance(until)

	watched := newWorld(t, c, simulator.Options{Residents: 60_000, Workers: 3})
	defer watched.Close()
	changes := 0
	watched.Subscribe(func(batch []simulator.Change) { changes += len(batch) })
	for step := simulator.Time(1); watched.Now() < until; step = step*7%5003 + 1 {
		watched.Advance(min(watched.Now()+step, until))
	}
	if watched.Hash() != plain.Hash() || int64(changes) != plain.Events() {
		t.Errorf("hashes %s and %s; %d changes for %d events", watched.Hash(), plain.Hash(), changes, plain.Events())
	}

	reseeded := newWorld(t, c, simulator.Options{Residents: 60_000, Seed: 1})
	defer reseeded.Close()
	if reseeded.Advance(until); reseeded.Hash() == plain.Hash() {
		t.Error("another seed gave the same state")
	}
}

func TestLegsTileEachLifeAndFollowTheStreets(t *testing.T) {
	w := newWorld(t, testcity.Open(t), simulator.Options{Residents: 3000})
	defer w.Close()
	legs := make([]simulator.Leg, w.Residents())
	for who := range legs {
		legs[who] = w.Leg(simulator.ResidentID(who))
	}
	var latest simulator.Time
	w.Subscribe(func(changes []simulator.Change) {
		for _, c := range changes {
			if last := legs[c.Resident]; c.Leg.Start != last.End || c.Leg.From != last.To || c.Leg.Start < latest {
				t.Fatalf("resident %d: %+v follows %+v, at %v", c.Resident, c.Leg, last, latest)
			}
			cost, ok := w.Walking().Cost(c.Leg.FromNode, c.Leg.ToNode)
			if speed := cost.Metres() / (c.Leg.End - c.Leg.Start).Seconds(); !ok || speed > 2.2 {
				t.Fatalf("resident %d: %+v at %.2f m/s", c.Resident, c.Leg, speed)
			}
			legs[c.Resident], latest = c.Leg, c.Leg.Start
		}
	})
	w.Advance(simulator.Week)
	if w.Trips() < 4*int64(w.Residents()) {
		t.Errorf("%d trips in a week", w.Trips())
	}
}

func TestDefaultPopulationFillsTheBeds(t *testing.T) {
	c := testcity.Open(t)
	w := newWorld(t, c, simulator.Options{})
	defer w.Close()
	if w.Residents() > c.Summary.Beds || w.Residents() < c.Summary.Beds*98/100 {
		t.Errorf("%d residents for %d beds", w.Residents(), c.Summary.Beds)
	}
	if _, err := simulator.New(c, simulator.Options{Residents: simulator.ResidentsMax + 1}); err == nil {
		t.Error("no limit on residents")
	}
}
