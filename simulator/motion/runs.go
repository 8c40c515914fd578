package motion

import (
	"iter"
	"slices"

	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
	"citygen/navigation/transit"
	"citygen/schemas/wire"
	"citygen/simulator"
	"citygen/simulator/fleet"
	"citygen/simulator/traffic"
)

// This file draws the vehicles of public transport. One in the street is drawn by Traffic among the
// cars, and any other along the path of its line.

// Runs yields the vehicles of public transport that may be in a box, and roughly where.
func (t *Tracer) Runs(box geom.Box) iter.Seq2[Subject, geom.Point] {
	return func(yield func(Subject, geom.Point) bool) {
		lines, now := t.world.Travel().Transit(), t.world.Now()
		for id, v := range t.world.Travel().Fleet().All() {
			reach := box.Grown(geom.Cm(lines.Service(v.Line).LengthCM) / 2)
			if !lines.Bounds(v.Line).Touches(reach) {
				continue
			}
			var at geom.Point
			if actual, onRoads := t.world.Roads().Car(id.OnRoads()); onRoads {
				at = t.world.Roads().Network().At(roadgraph.Position{Link: actual.Link, Along: alongAt(&actual, now)})
			} else {
				at = t.onOwnWay(v, 0).At(now).At
			}
			if reach.Contains(at) && !yield(RunOf(v.Line, v.Run), at) {
				return
			}
		}
	}
}

// run sets t.path to that of a run's vehicle, from about now for as far as it is known, or returns false if the run is not under way.
func (t *Tracer) run(s Subject, state wire.State) bool {
	vehicles := t.world.Travel().Fleet()
	id, underWay := vehicles.Find(s.Line(), uint32(s))
	if !underWay {
		return false
	}
	t.Traffic.Update()
	v := vehicles.At(id)
	if actual, onRoads := t.world.Roads().Car(id.OnRoads()); onRoads {
		t.Traffic.Watch(actual.Link)
	} else if t.Traffic.known[s] == nil && !t.standsInStreet(v) {
		t.onOwnWay(v, state)
		return true
	}
	t.Traffic.moveAll(t.Traffic.find(s, id.OnRoads()))
	if t.path = append(t.path[:0], t.Traffic.known[s].path...); !state.Seen() {
		for i := range t.path {
			t.path[i].State = state
		}
	}
	return true
}

// standsInStreet reports whether a vehicle is at a stop that it reached among the cars.
func (t *Tracer) standsInStreet(v *fleet.Vehicle) bool {
	if v.Stage != fleet.Standing {
		return false
	}
	_, cameByStreet := t.world.Travel().Transit().Street(v.Line, v.Index-1)
	return cameByStreet
}

// onOwnWay sets t.path to that of a vehicle that is not on the roads, through its present stop or hop.
func (t *Tracer) onOwnWay(v *fleet.Vehicle, state wire.State) Path {
	lines := t.world.Travel().Transit()
	if t.path = t.path[:0]; v.Stage == fleet.Standing {
		return t.still(simulator.Leg{Start: v.Since, End: v.Until}, standAt(lines, v.Line, v.Index, state))
	}
	t.calls = lines.AppendHop(t.calls[:0], v.Line, v.Index, v.Since, v.Until)
	for _, call := range t.calls {
		t.add(Corner{Time: call.Time, At: call.At, State: state.On(int(call.Level))})
	}
	if len(t.path) == 1 {
		t.add(t.path[0].When(t.path[0].Time + 1))
	}
	return t.path
}

// standAt returns a vehicle as it stands at a call.
func standAt(lines *transit.Network, line transit.Line, index uint16, state wire.State) Corner {
	at, heading, level := lines.Stand(line, index)
	return Corner{At: at, State: state.On(int(level)).Posed(wire.Pose_POSE_STANDING, bearing(heading))}
}

// trackRun is track for a bus or a tram. Between two hops it stands in its lane, or by the kerb if it
// lets a single lane pass. It is drawn here until it has left the street.
func (t *Traffic) trackRun(c *car) bool {
	vehicles, lines := t.world.Travel().Fleet(), t.world.Travel().Transit()
	id, underWay := vehicles.Find(c.subject.Line(), uint32(c.subject))
	if !underWay || vehicles.At(id).Stage == fleet.OnOwnWay {
		return false
	}
	v := vehicles.At(id)
	actual, onRoads := t.roads.Car(id.OnRoads())
	if !onRoads {
		street, _ := lines.Street(v.Line, v.Index-1)
		actual.Link, actual.From = street.To.Link, street.To.Along
	}
	place := roadgraph.Position{Link: actual.Link, Along: actual.From}
	holds := v.Until-v.Since > simulator.Time(t.world.Catalog().Traffic.StopInLaneS)*simulator.Second
	aside := onRoads && !actual.OnRoad && (holds || t.laneCount(place.Link) == 1 && !t.lanes.network.Links.BusLane.At(int(place.Link)))
	if !actual.OnRoad {
		actual = traffic.Car{OnRoad: true, Link: place.Link, From: place.Along, To: place.Along}
	}
	if aside && (!c.arrived || c.goal.place != place) {
		c.goal = endpoint{pose: t.berth(c, place), known: true, seen: t.lanes.network.Links.Level[place.Link] == 0, place: place}
	}
	c.real, c.arrived = actual, aside
	c.real.Parks, c.real.Next = aside, nil
	if aside { // It leaves its lane in time for its berth.
		c.real.To = max(place.Along-c.goal.at.Dist(t.kerbAt(place).at), 0)
		c.real.From = c.real.To
	} else if c.stage == parked {
		c.stage, c.origin, c.route, c.held = joining, c.goal, append(c.route[:0], c.goal.place.Link), 0
	}
	return true
}

// berth returns where a vehicle pulls in at a stop: by the kerb there, or behind those that already have.
func (t *Traffic) berth(c *car, stop roadgraph.Position) pose {
	const berths = 16
	kerb := beside(t.lanes.network, stop.Link, t.lanes.network.Links.Width[stop.Link]/2+passingRoom)
	for i := range geom.Cm(berths) {
		along := stop.Along - 2*i*c.room
		p := kerb.at(along)
		p.at = p.at.Add(p.heading.WithLen(min(along, 0))) // The kerb is taken to run straight on before its link.
		if !slices.ContainsFunc(t.cars, func(other *car) bool {
			return other != c && other.isRun() && (other.arrived || other.stage == joining) && other.goal.heading.Dot(p.heading) > 0 && other.goal.at.Dist(p.at) < c.room+other.room-passingRoom
		}) {
			return p
		}
	}
	return kerb.at(stop.Along)
}

// runOn returns the vehicle of public transport that is on the roads under some id.
func runOn(world *simulator.World, id traffic.VehicleID) Subject {
	v := world.Travel().Fleet().At(fleet.ID(id - traffic.FirstLineVehicle))
	return RunOf(v.Line, v.Run)
}

// linksOfLine returns the links of a bus's or a tram's line after one, up to that of the simulated vehicle, or nil.
func (t *Traffic) linksOfLine(c *car, after roadgraph.Link) []roadgraph.Link {
	if !c.isRun() {
		return nil
	}
	t.links = t.links[:0]
	for _, link := range t.world.Travel().Transit().Tables.Lines.Links.At(int(c.subject.Line())) {
		switch link := roadgraph.Link(link); {
		case link == after:
			t.links = append(t.links[:0], link)
		case len(t.links) > 0 && link != t.links[len(t.links)-1]:
			if t.links = append(t.links, link); link == c.real.Link {
				return t.links[1:]
			}
		}
	}
	return nil
}
