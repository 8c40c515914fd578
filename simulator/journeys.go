package simulator

import (
	"errors"
	"fmt"

	"citygen/internal/geom"
	"citygen/internal/transit"
	"citygen/internal/walking"
	"citygen/simulator/store"
	"citygen/simulator/traffic"
)

// journeyID is a row of the journeys plus one.
type journeyID uint16

const noJourney journeyID = 0

// journey is a trip of several legs in the streets, by car or by transit.
type journey struct {
	who              ResidentID
	fromNode, toNode walking.Node // Of the present leg.
	car              CarID
	goal             SpaceID // Kept for the car, from when its driver sets out for it.
	ridden           geom.Cm
	run              uint32 // Of the first of rides, once it is booked.
	rides            [transit.RidesMax]transit.Ride
	nextFree         journeyID
	stage            stage
	ridesLeft        uint8
	boarded          bool
	_                byte
}

type stage uint8

const (
	unused stage = iota
	toCar
	inCar
	toStop
	atStop
	aboard
	lastWalk
)

// journeys is a pool, since few are on one at any moment. When it is full, people walk.
type journeys struct {
	rows store.Growing[journey]
	pool store.Column[journeyPool]
}

type journeyPool struct{ firstFree journeyID }

func (js *journeys) open(s *store.Store, residents int) error {
	const residentsEach, fewest, most = 24, 8192, 1<<16 - 1
	var rowsErr, poolErr error
	js.rows, rowsErr = store.AddGrowing[journey](s, "journeys", min(max(residents/residentsEach, fewest), residents, most))
	js.pool, poolErr = store.Add[journeyPool](s, "journey_pool", 1)
	return errors.Join(rowsErr, poolErr)
}

func (js *journeys) at(id journeyID) *journey   { return js.rows.At(int(id) - 1) }
func (js *journeys) edit(id journeyID) *journey { return js.rows.Edit(int(id) - 1) }

func (js *journeys) full() bool {
	return js.pool.At(0).firstFree == noJourney && js.rows.Len() == js.rows.Cap()
}

// keepsGoal reports whether a space is being kept for the journey's car.
func (j *journey) keepsGoal() bool { return j.stage == toCar || j.stage == inCar }

func (js *journeys) add(j journey) journeyID {
	pool := js.pool.Edit(0)
	id := pool.firstFree
	if id == noJourney {
		id = journeyID(js.rows.Len() + 1)
	}
	pool.firstFree, *js.edit(id) = js.at(id).nextFree, j
	return id
}

func (js *journeys) free(id journeyID) {
	pool := js.pool.Edit(0)
	*js.edit(id), pool.firstFree = journey{nextFree: pool.firstFree}, id
}

// The roads' first vehicles are the engines of incidents, and the rest are those of journeys.
func (id journeyID) vehicle() traffic.VehicleID { return IncidentsMax + traffic.VehicleID(id) - 1 }

// conduct makes the next leg of a journey, or its first. It takes what others may want too, so it
// runs in the order of events. It returns the length of the ride that has ended, if one has.
func (w *World) conduct(who ResidentID, l *life) (ridden geom.Cm) {
	m := mind{World: w, who: who, person: w.people.At(int(who)), life: l, now: l.start, router: &w.routers[0]}
	if l.journey == noJourney {
		if w.journeys.full() || !m.startJourney() {
			l.gear = l.gear.by(Walk)
			m.walkThere()
		}
		return 0
	}
	j := w.journeys.edit(l.journey)
	ridden, j.ridden = j.ridden, 0
	switch j.stage {
	case toCar:
		m.getIn(j)
	case inCar:
		m.getOut(j)
	case toStop:
		m.wait(j)
	case atStop:
		m.board(j)
	case aboard:
		m.alight(j)
	}
	return ridden
}

func (m *mind) startJourney() bool {
	if m.life.gear.mode() == Car {
		return m.startDrive()
	}
	return m.startRides()
}

// walkOn begins a walk from where the journey's last leg ended.
func (m *mind) walkOn(j *journey, next stage, to walking.Node) {
	j.stage, j.fromNode, j.toNode = next, j.toNode, to
	m.life.begin(Travelling, m.timeWalk(j.fromNode, to))
}

func (m *mind) timeWalk(from, to walking.Node) Time {
	cost, _ := m.town.walking.Cost(from, to)
	return m.person.walk(cost)
}

// Journey tells a viewer of a trip by car or by transit.
type Journey struct {
	Car     CarID
	Vehicle traffic.VehicleID // On the Roads, while Riding.
	// Goal is the space that is kept for the car, or that it has reached. Space is the one that it
	// stands in, if it is Parked.
	Goal, Space SpaceID
	Parked      bool

	// By transit, Ride is the one that they are heading for or on, and Run is its run while they are Waiting or Riding.
	Ride transit.Ride
	Run  uint32
}

// Journey returns the trip that a resident is on, if it is by car or by transit and they are in the streets.
func (w *World) Journey(who ResidentID) (Journey, bool) {
	l := w.lives.At(int(who))
	if l.journey == noJourney {
		return Journey{}, false
	}
	j := w.journeys.at(l.journey)
	if l.gear.mode() != Car {
		return Journey{Ride: j.rides[0], Run: j.run}, true
	}
	c := w.garage.cars.At(int(j.car))
	return Journey{Car: j.car, Vehicle: l.journey.vehicle(), Goal: j.goal, Space: c.space, Parked: c.space != noSpace}, true
}

// Driver returns who is in a vehicle that is on the Roads. A fire engine has nobody.
func (w *World) Driver(vehicle traffic.VehicleID) (ResidentID, bool) {
	if vehicle < IncidentsMax {
		return 0, false
	}
	return w.journeys.rows.At(int(vehicle - IncidentsMax)).who, true
}

// checkJourneys makes sure that each journey is one resident's, or free, and that its car agrees.
// It is told how many residents say that they are on one.
func (w *World) checkJourneys(travellers int) error {
	js, free := &w.journeys, 0
	for id := js.pool.At(0).firstFree; id != noJourney; id = js.at(id).nextFree {
		if free++; int(id) > js.rows.Len() || free > js.rows.Len() || js.at(id).stage != unused {
			return errors.New("the list of free journeys is broken")
		}
	}
	if free+travellers != js.rows.Len() {
		return errors.New("a journey is nobody's")
	}
	for row := range js.rows.Cap() {
		id := journeyID(row + 1)
		_, driving := w.roads.Car(id.vehicle())
		if j := js.at(id); j.stage == unused && driving || j.stage != unused && !w.soundJourney(id) {
			return fmt.Errorf("journey %d is impossible", id)
		} else if j.stage != unused {
			travellers--
		}
	}
	if travellers != 0 {
		return errors.New("a resident is on another's journey")
	}
	return nil
}

func (w *World) soundJourney(id journeyID) bool {
	j, nodes := w.journeys.at(id), walking.Node(w.town.walking.NodeCount())
	if int(j.who) >= w.Residents() || j.stage > lastWalk || j.fromNode >= nodes || j.toNode >= nodes {
		return false
	}
	l := w.lives.At(int(j.who))
	if l.journey != id {
		return false
	}
	driven, driving := w.roads.Car(l.journey.vehicle())
	if l.gear.mode() != Car {
		return !driving && j.stage >= toStop && w.passengers.soundRides(j)
	}
	if int(j.car) >= w.garage.cars.Len() || int(j.goal) >= len(w.garage.parked) || j.stage > inCar && j.stage != lastWalk {
		return false
	}
	c := w.garage.cars.At(int(j.car))
	return driving == l.drives() && (j.stage == lastWalk || c.user() == j.who && (j.stage == inCar || !driving) && (c.space == noSpace) == driven.OnRoad)
}
