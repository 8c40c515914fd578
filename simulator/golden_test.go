package simulator_test

import (
	"fmt"
	"strings"
	"testing"

	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/simulator"
)

func TestGoldenRosterAndDay(t *testing.T) {
	w := newWorld(t, testcity.Open(t), simulator.Options{})
	defer w.Close()
	var roster, day strings.Builder
	for who := simulator.ResidentID(0); int(who) < w.Residents(); who += 200 {
		p := w.Describe(who)
		fmt.Fprintf(&roster, "%d %s, %d, %v, %d cm/s, home %d, shift %q at %d\n", who, p.Name, p.Age, p.Traits, p.Speed, p.Home, p.Shift, p.Duty)
	}
	testkit.Golden(t, "roster.golden", roster.String())

	activities := w.Catalog().Activities.IDs()
	w.Subscribe(func(changes []simulator.Change) {
		for _, c := range changes {
			if c.Resident%2000 == 0 && c.Leg.Phase == simulator.Staying {
				fmt.Fprintf(&day, "%v resident %d: %s in slot %d, last by %v\n", c.Leg.Start, c.Resident, activities[c.Leg.Activity], c.Leg.To.Slot, c.Leg.Mode)
			}
		}
	})
	w.Advance(simulator.Day)
	fmt.Fprintf(&day, "%d events, %d trips, state %s\n", w.Events(), w.Trips(), w.Hash())
	testkit.Golden(t, "day.golden", day.String())
}
