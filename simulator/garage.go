package simulator

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"citygen/formats/city"
	"citygen/formats/table"
	"citygen/internal/driving"
	"citygen/internal/geom"
	"citygen/internal/seeded"
	"citygen/internal/walking"
	"citygen/simulator/store"
)

// SpaceID is a row of the city's parking spaces.
type SpaceID uint32

// CarID numbers a world's cars from 0.
type CarID uint32

const nobody ResidentID = math.MaxUint32

// car is a household's. Rows are in order of household, and those that are unsold come last.
type car struct {
	household ResidentID
	user      ResidentID // Who has taken it out, until they bring it home.
	// It is parked in space, unless it is driving. From when someone sets out for it, goal is kept for it too.
	space, goal SpaceID
}

// garage is the cars, and the spaces that they leave free.
type garage struct {
	spaces *city.ParkingRows
	cars   store.Column[car]
	// free is derived from the cars. A settlement has the spaces on its largest road network.
	free   finders
	spots  []spot  // By space.
	parked []CarID // By space: the car that stands in it, plus one.
}

// spot finds a space among the free ones. Spaces that nobody can use have no finder.
type spot struct {
	finder *finder
	index  int
}

func (g *garage) open(c *city.City, w *World, motor *driving.Network, residents int) (err error) {
	if g.spaces, err = city.Parking.Read(c); err != nil {
		return err
	}
	if !g.spaces.Sound(w.town.walking.NodeCount(), motor.LinkCount()) {
		return fmt.Errorf("%s: %w: a space is at a node or a link that does not exist", city.Parking.Path(), table.ErrDamaged)
	}
	largest, usable := map[walking.Component]driving.Component{}, openings{}
	for space, node := range g.spaces.Node {
		settlement, network := w.town.walking.Component(walking.Node(node)), motor.Component(driving.Link(g.spaces.Link[space]))
		if known, seen := largest[settlement]; !seen || network < known {
			largest[settlement], usable[settlement] = network, nil
		}
		if network == largest[settlement] {
			usable[settlement] = append(usable[settlement], opening{g.spaces.At[space], uint32(space), 1})
		}
	}
	g.free, g.spots, g.parked = usable.finders(), make([]spot, len(g.spaces.At)), make([]CarID, len(g.spaces.At))
	for _, f := range g.free {
		for index, o := range f.openings {
			if o.free > 0 {
				g.spots[o.id] = spot{f, index}
			}
		}
	}
	g.cars, err = store.Add[car](&w.store, "cars", min(len(g.spaces.At)*w.rules.ParkingFill/100, residents))
	return err
}

func (g *garage) place(space SpaceID) driving.Place {
	return driving.Place{Link: driving.Link(g.spaces.Link[space]), Along: g.spaces.Along[space]}
}

func (g *garage) node(space SpaceID) walking.Node { return walking.Node(g.spaces.Node[space]) }

func (g *garage) setFree(space SpaceID, free int32) {
	g.spots[space].finder.setFree(g.spots[space].index, free)
}

// freeSpace returns the free space nearest to a unit.
func (w *World) freeSpace(unit UnitID, reach geom.Cm) (SpaceID, bool) {
	near := w.garage.free[w.town.settlement(unit)]
	index, ok := near.nearest(w.town.walking.At(w.town.node(unit)), reach)
	if !ok {
		return 0, false
	}
	return SpaceID(near.openings[index].id), true
}

var forCarOwning = seeded.For("car owning")

// buyCars gives a car to each household that wants one and finds a space, in a random order.
func (w *World) buyCars() {
	g := &w.garage
	room := map[*finder]int{}
	for _, s := range g.spots {
		room[s.finder] += w.rules.ParkingFill
	}
	var bought []car
	for _, who := range w.queue(func(who ResidentID, p *person) bool {
		random := w.random(who, forCarOwning)
		return p.household(who) == who && random.Chance(w.rules.CarPercent, 100)
	}) {
		home := w.people.At(int(who)).home
		if spaces := g.free[w.town.settlement(home)]; room[spaces] >= 100 {
			if space, ok := w.freeSpace(home, metres(w.rules.ParkingReachM)); ok {
				room[spaces] -= 100
				g.setFree(space, 0)
				bought = append(bought, car{who, nobody, space, space})
			}
		}
	}
	slices.SortFunc(bought, func(a, b car) int { return int(a.household) - int(b.household) })
	for i := range g.cars.Len() {
		if *g.cars.Edit(i) = (car{household: nobody}); i < len(bought) {
			*g.cars.Edit(i) = bought[i]
		}
	}
	g.takeSpaces()
}

// noSpace is where a car is while it drives.
const noSpace SpaceID = math.MaxUint32

// takeSpaces derives which spaces are taken from the cars.
func (g *garage) takeSpaces() {
	for id := range g.count() {
		c := g.cars.At(id)
		g.setFree(c.goal, 0)
		if c.space != noSpace {
			g.setFree(c.space, 0)
			g.parked[c.space] = CarID(id) + 1
		}
	}
}

func (g *garage) count() int {
	count, _ := g.carOf(nobody)
	return count
}

func (g *garage) carOf(household ResidentID) (int, bool) {
	i := sort.Search(g.cars.Len(), func(i int) bool { return g.cars.At(i).household >= household })
	return i, i < g.cars.Len() && g.cars.At(i).household == household
}

// check looks for a car that is nowhere, or in another's space.
func (g *garage) check(residents int) error {
	taken, sold := make([]bool, len(g.spots)), g.count()
	for id := range g.cars.Len() {
		c := g.cars.At(id)
		if id >= sold {
			if c.household != nobody {
				return errors.New("the cars are out of order")
			}
			continue
		}
		if int(c.household) >= residents || c.goal == noSpace {
			return fmt.Errorf("car %d is in an impossible state", id)
		}
		for _, space := range slices.Compact([]SpaceID{c.goal, c.space}) {
			if space == noSpace {
				continue
			}
			if int(space) >= len(taken) || taken[space] || g.spots[space].finder == nil {
				return fmt.Errorf("car %d has space %d, which is another's or does not exist", id, space)
			}
			taken[space] = true
		}
	}
	return nil
}

// Parking returns the table that a SpaceID is a row of.
func (w *World) Parking() *city.ParkingRows { return w.garage.spaces }

// Cars returns how many cars the households own.
func (w *World) Cars() int { return w.garage.count() }

// ParkedCar returns the car that stands in a space. Like Roads, it is up to a window ahead of the clock.
func (w *World) ParkedCar(space SpaceID) (CarID, bool) {
	return w.garage.parked[space] - 1, w.garage.parked[space] != 0
}
