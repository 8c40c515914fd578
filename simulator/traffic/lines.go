package traffic

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/navigation/roadgraph"
	"citygen/navigation/transit"
)

// This file drives buses and street trams. They keep to the roads of their line, from one stop to the
// next, in the same queues as cars unless a road has a bus lane.

const (
	// LineVehiclesMax is the most buses and trams at once.
	LineVehiclesMax = 1 << 18
	// FirstLineVehicle is the id of the first of them. Those of cars are below it.
	FirstLineVehicle VehicleID = vehicleEvent - LineVehiclesMax
)

type lineVehicle struct {
	vehicle
	// The links of its hop that are not yet in its route are those of Roads.lineLinks from next to end.
	next      uint32 `save:"next"`
	end       uint32 `save:"end"`
	detours   bool   `save:"detours"`    // Whether it can leave them, to go round a closure.
	offLine   bool   `save:"off_line"`   // Whether it has.
	stopMoved bool   `save:"stop_moved"` // Whether its goal is short of its stop, whose road is closed.
	_         [5]byte
}

// Hop is the drive of a bus or a tram to its next stop.
type Hop struct {
	transit.Street
	Leaves  gametime.Time
	Detours bool // Whether it can go round a closure.
}

// Proceed sends a bus or a tram on from the stop that it has just reached, by the roads or not. While it
// stands it holds up a road of one lane, unless it is so early that it pulls aside. Advance has reached now.
func (r *Roads) Proceed(id VehicleID, hop Hop, now gametime.Time) {
	v := r.lineVehicles.Edit(int(id - FirstLineVehicle))
	link, s := v.route[v.step], &r.shapes[v.route[v.step]]
	displaced := v.stopMoved && r.hasWay(v.goal, hop.To)
	if displaced {
		hop.From = v.goal
	}
	blocks := v.state == onRoad && link == hop.From.Link && s.lanes == 1 && hop.Leaves-now <= seconds(r.rules.StopInLaneS)
	if !blocks {
		r.Withdraw(id, now)
		v.state = pullingOut
		r.tryAgain(id, &v.vehicle, hop.Leaves)
	}
	v.since, v.from, v.goal, v.next, v.end, v.detours = hop.Leaves, hop.From.Along, hop.To, hop.First+1, hop.End, hop.Detours
	v.offLine, v.stopMoved = displaced, false
	v.route[0], v.step, v.steps = hop.From.Link, 0, 1
	if r.followLine(id, now); blocks {
		v.ready = hop.Leaves + s.timeAlone(&v.vehicle)
		r.wake(link, r.queues.Edit(int(link)), v.ready)
	}
}

// Withdraw takes a bus or a tram that has just reached a stop off the roads, if it is on them. Advance has reached now.
func (r *Roads) Withdraw(id VehicleID, now gametime.Time) {
	if v := r.at(id); v.state == onRoad {
		link := v.route[v.step]
		r.leave(link, r.queues.Edit(int(link)), v, now)
	}
	if r.at(id).state != absent {
		*r.lineVehicles.Edit(int(id - FirstLineVehicle)) = lineVehicle{}
	}
}

// followLine plans a bus's or a tram's next links. It leaves its line only if a road of it is closed and
// cars have a way round, and then finds its way to the stop as they would.
func (r *Roads) followLine(id VehicleID, now gametime.Time) {
	v := r.lineVehicles.Edit(int(id - FirstLineVehicle))
	if !v.offLine {
		v.next -= uint32(v.steps - v.step - 1)
	}
	here, rest := roadgraph.Position{Link: v.route[v.step], Along: r.shapes[v.route[v.step]].length}, r.lineLinks[v.next:v.end]
	if v.offLine || v.detours && r.closedLinks > 0 && slices.ContainsFunc(rest, func(link uint32) bool { return r.isClosed(roadgraph.Link(link)) }) {
		if v.offLine || r.hasWay(here, v.goal) {
			v.offLine = true
			r.moveClosedStop(v, here, rest)
			r.findRoute(id, &v.vehicle, here.Along, now)
			return
		}
	}
	r.route = append(r.route[:0], here.Link)
	for _, link := range rest[:min(len(rest), routeLinks)] {
		r.route = append(r.route, roadgraph.Link(link))
	}
	r.setRoute(&v.vehicle)
	v.next += uint32(v.steps - 1)
}

// moveClosedStop has a bus whose stop is on a closed road call at the end of the last open one before it.
func (r *Roads) moveClosedStop(v *lineVehicle, here roadgraph.Position, rest []uint32) {
	if !r.isClosed(v.goal.Link) || r.isClosed(here.Link) {
		return
	}
	stop := here
	for _, link := range rest {
		if !r.isClosed(roadgraph.Link(link)) {
			stop = roadgraph.Position{Link: roadgraph.Link(link), Along: r.shapes[link].length}
		}
	}
	if r.hasWay(here, stop) {
		v.goal, v.stopMoved = stop, true
	}
}

func (r *Roads) hasWay(from, to roadgraph.Position) bool {
	_, found := r.router.Time(r.weights(), from, to)
	return found
}

// leaveBusLane is release for a vehicle that has come to the end of a bus lane, or to its stop in one.
func (r *Roads) leaveBusLane(id VehicleID, v *vehicle, now gametime.Time) {
	link := v.route[v.step]
	if !v.onLastLink() {
		r.keepRouteAhead(id, v, now)
	}
	if v.onLastLink() {
		r.news = append(r.news, News{Vehicle: id, At: now, Arrived: true})
		return
	}
	next := v.route[v.step+1]
	switch green := r.NextGreen(link, now); {
	case green > now:
		r.tryAgain(id, v, green)
	case r.admits(id, next, v, now, false):
		v.step, v.from = v.step+1, 0
		r.enter(id, v, now, r.turnTime(link, next))
	default:
		r.tryAgain(id, v, r.nextChance(next, now))
	}
}

// LineVehicles returns how many buses and trams are on the roads, or about to pull out.
func (r *Roads) LineVehicles() (count int) {
	for row := range r.lineVehicles.Len() {
		if r.lineVehicles.At(row).state != absent {
			count++
		}
	}
	return count
}
