package simulator

import (
	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/seeded"
	"citygen/internal/walking"
)

var (
	forPerson   = seeded.For("person")
	forHiring   = seeded.For("hiring order")
	forJobHunts = seeded.For("job hunt")
)

// The slowest and the fastest that anyone walks, in centimetres a second.
const walkSpeedMin, walkSpeedMax = 50, 210

// populate spreads the residents evenly over the beds, and finds the workers jobs.
func (w *World) populate() {
	const wakingSpread = 10 * Minute // Keeps the first decisions out of a single window.
	jobless := map[walking.Component][]ResidentID{}
	who, bedsPassed := 0, 0
	for place, node := range w.town.places.Node {
		if node == city.NoNode {
			continue
		}
		home := PlaceID(place)
		for bedsPassed += int(w.town.places.Beds[place]); who*w.town.beds < bedsPassed*w.Residents(); who++ {
			random := seeded.New(w.seed, uint64(who), forPerson)
			speed := min(max(random.Normal(w.rules.WalkSpeed, w.rules.WalkSpeedDeviation), walkSpeedMin), walkSpeedMax)
			*w.people.Edit(who) = person{home: home, work: home, speed: uint16(speed)}
			*w.lives.Edit(who) = life{from: home, to: home, length: uint32(random.Between(1, int(wakingSpread)))}
			if len(w.rules.shifts) > 0 && random.Chance(w.rules.EmployedPercent, 100) {
				w.people.Edit(who).shift = uint16(random.Weighted(w.rules.shiftWeights))
				network := w.town.walking.Component(w.town.node(home))
				jobless[network] = append(jobless[network], ResidentID(who))
			}
		}
	}
	for network, employers := range w.employers() { // Networks share nobody, so their order does not matter.
		w.hire(jobless[network], employers)
	}
}

func (w *World) employers() map[walking.Component][]opening {
	openings := map[walking.Component][]opening{}
	places := w.town.places
	for place, node := range places.Node {
		if node != city.NoNode && places.Jobs[place] > 0 {
			network := w.town.walking.Component(walking.Node(node))
			openings[network] = append(openings[network], opening{at: places.Centre[place], id: uint32(place), free: places.Jobs[place]})
		}
	}
	return openings
}

// hire gives each worker, in a random order, the vacancy nearest to a point drawn around their home.
func (w *World) hire(workers []ResidentID, employers []opening) {
	market := newVacancies(employers, len(workers))
	order := seeded.New(w.seed, 0, forHiring)
	for i := range workers {
		next := order.Between(i, len(workers)-1)
		workers[i], workers[next] = workers[next], workers[i]
		p := w.people.Edit(int(workers[i]))
		random, spread := seeded.New(w.seed, uint64(workers[i]), forJobHunts), w.rules.CommuteSpread*int(geom.Metre)
		offset := geom.Pt(geom.Cm(random.Normal(0, spread)), geom.Cm(random.Normal(0, spread)))
		p.work = PlaceID(market.take(w.town.places.Centre[p.home].Add(offset)))
	}
}
