package simulator

import (
	"citygen/simulator/traffic"
)

// drive is a journey by car.
type drive struct {
	journey
	car  CarID
	goal SpaceID
}

// keepsGoal reports whether a space is being kept for the car.
func (d *drive) keepsGoal() bool { return d.stage == toCar || d.stage == inCar }

// The roads' first vehicles are the engines of incidents, and the rest are those of drives.
func (id journeyID) vehicle() traffic.VehicleID { return IncidentsMax + traffic.VehicleID(id) - 1 }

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
	if !available || m.drives.full() {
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
	l.journey = m.drives.add(drive{journey{who: m.who, toNode: m.town.node(l.fromUnit)}, CarID(id), goal})
	m.walkOn(&m.drives.edit(l.journey).journey, toCar, g.node(c.space))
	return true
}

func (m *mind) driveOn(d *drive) {
	if d.stage == toCar {
		m.getIn(d)
	} else {
		m.getOut(d)
	}
}

func (m *mind) getIn(d *drive) {
	g := &m.garage
	from := g.cars.At(int(d.car)).space
	d.stage, d.fromNode, d.toNode = inCar, d.toNode, g.node(d.goal)
	m.roads.Depart(m.life.journey.vehicle(), int64(m.now+Time(m.rules.GettingInS)*Second), g.place(from), g.place(d.goal))
	m.life.begin(Riding, horizon)
}

// getOut ends a drive. A car that is back home is anyone's in the household again.
func (m *mind) getOut(d *drive) {
	if m.atHomeDoor(m.life.toUnit) {
		m.garage.cars.Edit(int(d.car)).keeper = m.person.household(m.who)
	}
	m.walkOn(&d.journey, lastWalk, m.town.node(m.life.toUnit))
}

func (w *World) soundDrive(id journeyID, d *drive) bool {
	if int(d.car) >= w.garage.cars.Len() || int(d.goal) >= len(w.garage.parked) || !d.keepsGoal() && d.stage != lastWalk {
		return false
	}
	c := w.garage.cars.At(int(d.car))
	driven, driving := w.roads.Car(id.vehicle())
	return driving == w.lives.At(int(d.who)).drives() && (d.stage == lastWalk || c.user() == d.who && (c.space == noSpace) == driven.OnRoad)
}

// hear passes on what has happened on the roads in this window.
func (w *World) hear(news traffic.News) {
	switch {
	case news.Vehicle >= IncidentsMax && news.Arrived:
		w.park(w.drives.rows.Edit(int(news.Vehicle-IncidentsMax)), news)
	case news.Vehicle >= IncidentsMax:
		c := w.garage.cars.Edit(int(w.drives.rows.At(int(news.Vehicle - IncidentsMax)).car))
		w.garage.free().setFree(c.space, true)
		w.garage.parked[c.space], c.space = 0, noSpace
	case news.Arrived:
		w.engineArrived(int(news.Vehicle), Time(news.At))
	}
}

// park gives a drive its end, which cannot be in this window: its turns have been planned.
func (w *World) park(d *drive, news traffic.News) {
	c, l := w.garage.cars.Edit(int(d.car)), w.lives.Edit(int(d.who))
	d.ridden, c.space, w.garage.parked[d.goal] = news.Driven, d.goal, d.car+1
	end := max(Time(news.At)+Time(w.rules.GettingOutS)*Second, w.batch.start+Window)
	if end-l.start >= horizon { // So long a drive must not pass for one with no end.
		l.start = end - Day
	}
	l.length = uint32(end - l.start)
	w.calendar.add(end, d.who)
}
