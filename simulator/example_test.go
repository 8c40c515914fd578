package simulator_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"citygen/formats/city"
	"citygen/pipeline"
	"citygen/simulator"
	"citygen/simulator/store"
)

// A program adds a column of its own, which is hashed and saved with the world, and a system that
// fills it: here, how many hours each resident is seen asleep.
func ExampleOptions_extend() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	town := filepath.Join(dir, "town")
	_, err := pipeline.Build(context.Background(), pipeline.Options{Input: "../samples/andorra-la-vella.osm.pbf", Output: town})
	must(err)
	c, err := city.Open(town)
	must(err)
	defer c.Close()

	var hoursAsleep store.Column[uint16]
	countSleepers := func(w *simulator.World) {
		activities := w.Catalog().Activities.IDs()
		for who := range w.Residents() {
			if leg := w.Leg(simulator.ResidentID(who)); leg.Phase == simulator.Staying && activities[leg.Activity] == "sleep" {
				*hoursAsleep.Edit(who)++
			}
		}
	}
	world, err := simulator.New(c, simulator.Options{Residents: 100, Extend: func(w *simulator.World) (err error) {
		if hoursAsleep, err = simulator.AddColumn[uint16](w, "hours asleep"); err != nil {
			return err
		}
		return w.AddSystem(simulator.System{Name: "sleep census", Every: simulator.Hour, Run: countSleepers})
	}})
	must(err)
	defer world.Close()

	world.Advance(2*simulator.Hour + simulator.Minute)
	fmt.Println("By", world.Now(), "resident 0 has been seen asleep", *hoursAsleep.At(0), "times.")
	// Output: By Mon 02:01:00 resident 0 has been seen asleep 3 times.
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
