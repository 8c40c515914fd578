package simulator

import (
	"citygen/internal/geom"
	"citygen/simulator/traffic"
)

// availableCar returns the car that a resident has out, or that they could take from home.
func (m *mind) availableCar() (int, bool) {
	id, owned := m.carOf(m.person.household(m.who))
	if !owned {
		return 0, false
	}
	user := m.garage.cars.At(id).user()
	return id, user == m.who || user == nobody && m.atHomeDoor(m.life.fromUnit) && m.rules.DrivingAges.Holds(int(m.person.age))
}

// timeDrive returns the time from door to door, if there is somewhere to park.
func (m *mind) timeDrive(car int) (Time, bool) {
	g, l := &m.garage, m.life
	from := g.cars.At(car).space
	to, ok := g.free().nearest(l.toUnit, metres(m.rules.ParkingReachM))
	if !ok {
		return 0, false
	}
	drive, ok := m.router.Time(m.roads.Weights(), g.place(from), g.place(to))
	walks := m.timeWalk(m.town.node(l.fromUnit), g.node(from)) + m.timeWalk(g.node(to), m.town.node(l.toUnit))
	return walks + Time(m.rules.GettingInS+m.rules.GettingOutS)*Second + Time(drive), ok
}

// startDrive claims the car and a space, and sets off to the car. Someone going home parks as near
// as they can, however far that is; if they can get no nearer, the car stays where it is.
func (m *mind) startDrive() bool {
	id, available := m.availableCar()
	if !available {
		return false
	}
	g, l, reach := &m.garage, m.life, metres(m.rules.ParkingReachM)
	c := g.cars.Edit(id)
	if m.atHomeDoor(l.toUnit) {
		c.keeper, reach = m.person.household(m.who), g.spaces.At[c.space].Dist(m.town.walking.At(m.town.node(l.toUnit)))
	}
	goal, ok := g.free().nearest(l.toUnit, reach)
	if !ok {
		return false
	}
	c.keeper = m.who | takenOut
	g.free().setFree(goal, false)
	l.journey = m.journeys.add(journey{who: m.who, car: CarID(id), goal: goal, toNode: m.town.node(l.fromUnit)})
	m.walkOn(m.journeys.edit(l.journey), toCar, g.node(c.space))
	return true
}

func (m *mind) getIn(j *journey) {
	g := &m.garage
	c := g.cars.At(int(j.car))
	j.stage, j.fromNode, j.toNode = inCar, j.toNode, g.node(j.goal)
	m.roads.Depart(m.life.journey.vehicle(), int64(m.now+Time(m.rules.GettingInS)*Second), g.place(c.space), g.place(j.goal))
	m.life.begin(Riding, horizon)
}

// getOut ends a drive. A car that is back home is anyone's in the household again.
func (m *mind) getOut(j *journey) {
	if m.atHomeDoor(m.life.toUnit) {
		m.garage.cars.Edit(int(j.car)).keeper = m.person.household(m.who)
	}
	m.walkOn(j, lastWalk, m.town.node(m.life.toUnit))
}

// roadListener passes on what happens on the roads.
type roadListener struct{ *World }

func (w roadListener) PulledOut(vehicle traffic.VehicleID) {
	if vehicle < IncidentsMax {
		return
	}
	c := w.garage.cars.Edit(int(w.journeys.rows.At(int(vehicle - IncidentsMax)).car))
	w.garage.free().setFree(c.space, true)
	w.garage.parked[c.space], c.space = 0, noSpace
}

func (w roadListener) Arrived(vehicle traffic.VehicleID, at traffic.Millis, driven geom.Cm) {
	if vehicle < IncidentsMax {
		w.engineArrived(int(vehicle), Time(at))
		return
	}
	j := w.journeys.rows.Edit(int(vehicle - IncidentsMax))
	c, l := w.garage.cars.Edit(int(j.car)), w.lives.Edit(int(j.who))
	j.ridden, c.space, w.garage.parked[j.goal] = driven, j.goal, j.car+1
	end := Time(at) + Time(w.rules.GettingOutS)*Second
	l.length = uint32(end - l.start)
	if Time(l.length) >= horizon { // So long a drive must not pass for one with no end.
		l.start, l.length = end-Day, uint32(Day)
	}
	w.calendar.add(end, j.who)
}
