package simulator_test

import (
	"testing"

	"citygen/formats/city"
	"citygen/internal/driving"
	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/pipeline"
	"citygen/simulator"
)

// paces are the seconds and the kilometres of drives, by the hour in which they began.
type paces struct {
	began       map[simulator.ResidentID]simulator.Time
	seconds, km [24]float64
}

func (p *paces) follow(changes []simulator.Change) {
	for _, c := range changes {
		if began, drove := p.began[c.Resident]; drove {
			hour := began % simulator.Day / simulator.Hour
			p.seconds[hour], p.km[hour] = p.seconds[hour]+(c.Leg.Start-began).Seconds(), p.km[hour]+c.Ridden.Metres()/1000
			delete(p.began, c.Resident)
		}
		if c.Leg.Phase == simulator.Riding && c.Leg.Mode == simulator.Car {
			p.began[c.Resident] = c.Leg.Start
		}
	}
}

func (p *paces) kmh(hours ...int) float64 {
	var seconds, km float64
	for _, hour := range hours {
		seconds, km = seconds+p.seconds[hour], km+p.km[hour]
	}
	return km / seconds * 3600
}

func checkTravel(t *testing.T, c *city.City) {
	w := newWorld(t, c, simulator.Options{})
	defer w.Close()
	drives := &paces{began: map[simulator.ResidentID]simulator.Time{}}
	w.Subscribe(drives.follow)
	for w.Now() < simulator.Day+3*simulator.Hour {
		if w.Advance(w.Now() + 90*simulator.Minute); w.Check() != nil {
			t.Fatalf("%v: %v", w.Now(), w.Check())
		}
	}
	var shares [simulator.Modes]float64
	for mode := range simulator.Mode(simulator.Modes) {
		if shares[mode] = 100 * float64(w.TripsBy(mode)) / float64(w.Trips()); shares[mode] < 0.2 {
			t.Errorf("%.2f%% of trips are by %v", shares[mode], mode)
		}
	}
	totals, peak, night := w.Roads().Totals(), drives.kmh(8), drives.kmh(21, 22, 23, 0, 1, 2, 3, 4, 5)
	t.Logf("walk, bike, car, transit %.1f%%; %.1f km/h at 08:00 and %.1f at night; %+v", shares, peak, night, totals)
	if !(peak < night) || totals.Gridlocked*200 >= totals.Departed {
		t.Error("the peak is no slower than the night, or too many needed the gridlock rule")
	}
	for link := range driving.Link(w.Roads().Network().LinkCount()) {
		if cars, _ := w.Roads().Load(link); cars > 2 {
			t.Errorf("%d cars are on link %d at 03:00", cars, link)
		}
	}
}

func TestEveryModeIsUsedAndTheRoadsClear(t *testing.T) {
	t.Run("sample", func(t *testing.T) { checkTravel(t, testcity.Open(t)) })
	for _, name := range []string{"porto", "monaco", "helsinki", "metro"} {
		t.Run(name, func(t *testing.T) {
			if !*testkit.AllMaps {
				t.Skip("it is slow; add -all-maps")
			}
			checkTravel(t, testcity.OpenDir(t, testcity.Build(t, pipeline.Options{Input: testkit.RealMap(t, "cities/"+name+".osm.pbf")})))
		})
	}
}
