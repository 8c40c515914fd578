// Package traffic moves cars, buses and street trams along roads that are queues.
//
// A link passes cars in the order in which they entered, but for a few that pass a blocked one, no sooner than they could drive it among
// the cars ahead, no faster than its flow capacity, on green or in a gap between those with priority, and only into a link with room. So jams
// form, spill back and clear. The one exception ends every gridlock: where full links wait for one
// another in a ring, the first car of each moves up together, and is counted.
//
// Only the head of a queue has an event, so the cost follows the cars that move.
package traffic

import (
	"errors"
	"fmt"

	"citygen/formats/catalog"
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
	"citygen/simulator/later"
	"citygen/simulator/store"
)

// VehicleID is a row that the caller chooses for a trip, and may use again once it has arrived.
type VehicleID uint32

// News tells that a car has pulled out, or else that a vehicle has arrived.
type News struct {
	Vehicle VehicleID
	At      gametime.Time
	Arrived bool
	Driven  geom.Cm
	Held    gametime.Time // How long the vehicles ahead kept it from its goal.
}

// Roads is the state of a motor network. One goroutine changes it.
type Roads struct {
	layout
	lineLinks []uint32

	vehicles     store.Growing[vehicle]
	lineVehicles store.Growing[lineVehicle]
	onwards      store.Growing[onward] // By car.
	queues       store.Column[queue]
	times        store.Column[linkTimes]
	totals       store.Column[totals]

	agenda agenda
	// weights waits for those fitted to the present times, and coming for the next, if totals say that there are any.
	weights, coming func() *roadgraph.Weights
	fitter          *later.Queue
	router          roadgraph.Router
	route           []roadgraph.Link
	news            []News
	closedLinks     int     // How many are closed in the present times.
	exits           []Exits // Nil unless the roads are metered.

	inBackground bool        // Whether StartAdvance has yet to finish.
	departures   []departure // Those that wait for it.
}

// queue is the cars on a link, and fills one cache line. Vehicles are numbered from 1 here, so that 0 is none.
type queue struct {
	wake     gametime.Time `save:"wake"` // When the head next tries to leave; 0 if there is none.
	nextExit gametime.Time `save:"next_exit"`
	// The car that has waited longest for room has done so since longestWait. Its turn is kept until a retry after askedAt.
	askedAt         gametime.Time `save:"asked_at"`
	longestWait     gametime.Time `save:"longest_wait"`
	blockedUntilMin uint32        `save:"blocked_until_min"` // An accident takes a lane until that minute.
	head            uint32        `save:"head"`
	tail            uint32        `save:"tail"`
	volume          uint32        `save:"volume"` // The cars that have ever entered.
	delay           uint32        `save:"delay"`  // Seconds lost by the cars that have left since the last reweighing.
	exits           uint16        `save:"exits"`  // The number of those cars.
	count           uint16        `save:"count"`
	keptFor         uint32        `save:"kept_for"`     // The vehicle that the gridlock rule has given a place here.
	lastInLine      uint32        `save:"last_in_line"` // Of the cars that wait for room to pull out.
}

// routeLinks is how much of its route a vehicle's row holds.
const routeLinks = 34

// vehicle fills three cache lines, and all but its route is in the first.
type vehicle struct {
	since        gametime.Time      `save:"since"`         // When it entered its link.
	ready        gametime.Time      `save:"ready"`         // When it could reach the end or its goal.
	waitingSince gametime.Time      `save:"waiting_since"` // For room ahead; 0 if it is not.
	goal         roadgraph.Position `save:"goal,link,along"`
	from         geom.Cm            `save:"from"` // Where it joined its link.
	driven       geom.Cm            `save:"driven"`
	behind       uint32             `save:"behind"`
	epoch        uint32             `save:"epoch"` // Of the weights that the route was found with.
	state        state              `save:"state"`
	step         uint8              `save:"step"` // route[step] is its link.
	steps        uint8              `save:"steps"`
	squeezed     bool               `save:"squeezed"`
	final        bool               `save:"final"` // Whether route ends at the goal.
	_            [3]byte
	route        [routeLinks]roadgraph.Link `save:"route"`
}

type state uint8

const (
	absent state = iota
	pullingOut
	onRoad
	inBusLane
	// A car that has found no room to pull out is in a line of such cars, which vehicle.behind links.
	firstInLine
	inLine
)

// Totals count what has happened on the roads.
type Totals struct {
	Departed   int64 `save:"departed"`
	Arrived    int64 `save:"arrived"`
	Gridlocked int64 `save:"gridlocked"` // Trips that needed the gridlock rule.
}

type totals struct {
	Totals
	epoch   uint32 `save:"epoch"`
	fitting bool   `save:"fitting"` // Whether the next times are waiting to take effect.
	stale   bool   `save:"stale"`   // Whether a closure has changed since they were taken.
	_       [2]byte
}

// Setting is what the roads depend on.
type Setting struct {
	Network   *roadgraph.Network
	Rules     *catalog.Traffic
	Classes   []string // The ids of the road classes, by their codes.
	LineLinks []uint32 // What each transit.Street is a part of.
	Cars      int      // The most at once.
	Fitter    *later.Queue
}

// New adds empty roads to a store. Call Start once it is filled or loaded.
func New(s *store.Store, in Setting) (*Roads, error) {
	if links := in.Network.LinkCount(); links >= vehicleEvent {
		return nil, fmt.Errorf("the city has %d road links, limit %d", links, vehicleEvent-1)
	}
	r := &Roads{layout: newLayout(in), fitter: in.Fitter, lineLinks: in.LineLinks}
	var errs [6]error
	r.vehicles, errs[0] = store.AddGrowing[vehicle](s, "vehicles", min(in.Cars, int(FirstLineVehicle)))
	r.onwards, errs[5] = store.AddGrowing[onward](s, "onward_routes", r.vehicles.Cap())
	r.lineVehicles, errs[4] = store.AddGrowing[lineVehicle](s, "line_vehicles", LineVehiclesMax)
	r.queues, errs[1] = store.Add[queue](s, "queues", len(r.shapes))
	r.times, errs[2] = store.Add[linkTimes](s, "link_times", len(r.shapes))
	r.totals, errs[3] = store.Add[totals](s, "traffic", 1)
	return r, errors.Join(errs[:]...)
}

func seconds(count int) gametime.Time { return gametime.Time(count) * gametime.Second }

func (r *Roads) at(id VehicleID) *vehicle {
	if id >= FirstLineVehicle {
		return &r.lineVehicles.At(int(id - FirstLineVehicle)).vehicle
	}
	return r.vehicles.At(int(id))
}

func (r *Roads) edit(id VehicleID) *vehicle {
	if id >= FirstLineVehicle {
		return &r.lineVehicles.Edit(int(id - FirstLineVehicle)).vehicle
	}
	return r.vehicles.Edit(int(id))
}

// all yields each vehicle that is on a trip.
func (r *Roads) all(yield func(VehicleID, *vehicle) bool) {
	for _, ids := range [...][2]VehicleID{{0, VehicleID(r.vehicles.Len())}, {FirstLineVehicle, FirstLineVehicle + VehicleID(r.lineVehicles.Len())}} {
		for id := ids[0]; id < ids[1]; id++ {
			if v := r.at(id); v.state != absent && !yield(id, v) {
				return
			}
		}
	}
}

// Start derives the agenda and the weights from the columns. No move is due before now.
func (r *Roads) Start(now gametime.Time) {
	r.agenda.startAt(now)
	for link := range r.shapes {
		if wake := r.queues.At(link).wake; wake != 0 {
			r.agenda.add(wake, uint32(link))
		}
		if r.isClosed(roadgraph.Link(link)) {
			r.closedLinks++
		}
	}
	for id, v := range r.all {
		if v.state != onRoad && v.state != inLine {
			r.agenda.add(v.ready, vehicleEvent|uint32(id))
		}
	}
	r.weights = r.fit(func(t *linkTimes) uint32 { return t.present })
	if r.totals.At(0).fitting {
		r.coming = r.fit(func(t *linkTimes) uint32 { return t.next })
	}
}

// Weights returns the times that routes are found with now.
func (r *Roads) Weights() *roadgraph.Weights { return r.weights() }

// Bytes returns the memory of the state that the roads keep outside their columns.
func (r *Roads) Bytes() int { return r.agenda.bytes() }

// Totals returns the counts so far.
func (r *Roads) Totals() Totals { return r.totals.At(0).Totals }

// Volume returns how many cars have entered a link.
func (r *Roads) Volume(link roadgraph.Link) int { return int(r.queues.At(int(link)).volume) }
