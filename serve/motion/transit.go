package motion

import (
	"citygen/internal/geom"
	"citygen/internal/seeded"
	"citygen/internal/transit"
	"citygen/internal/walking"
	"citygen/schemas/wire"
	"citygen/simulator"
)

const (
	// StopReach is the furthest from its node that somebody is seen at a stop.
	StopReach = 25 * geom.Metre
	// queueReach is how far along the kerb people wait from their stop.
	queueReach = 3 * geom.Metre
)

var queuePurpose = seeded.For("place at a stop")

// wait is Exact for somebody at a stop. As far as there is time, they walk to their own place by
// it, and last to the vehicle.
func (t *Tracer) wait(who simulator.ResidentID, leg simulator.Leg) Path {
	journey, ok := t.world.Journey(who)
	if !ok || leg.End <= leg.Start {
		return t.atDoor(leg)
	}
	ride, speed, level := journey.Ride, t.world.Resident(who).Speed, t.network.Nodes.Level[leg.FromNode]
	node, stop := t.network.At(leg.FromNode), t.world.Transit().StopAt(ride.Line, ride.Board)
	door := t.run(ride.Line, journey.Run, leg.End, leg.End, 0).At(leg.End).At
	random := seeded.New(0, uint64(who), queuePurpose)
	place := stop.Add(door.Sub(stop).Left().WithLen(geom.Cm(random.Between(0, int(2*queueReach))) - queueReach))
	onFoot := doing(leg.Activity).On(int(level))
	t.path = append(t.path[:0], Corner{Time: leg.Start, At: node, State: onFoot})

	// stroll returns the way on to a point and how long it takes, or nothing if it is too far.
	stroll := func(to geom.Point) (geom.Line, simulator.Time) {
		last := t.path[len(t.path)-1]
		way, ok := t.ways.Stroll(last.At, to, queueReach, level)
		duration := simulator.Time(walking.Millis(way.Len(), speed))
		if !ok || last.Time+duration >= leg.End-1 || !geom.Around(node, StopReach*2/3).Covers(way.Bounds()) {
			return nil, 0
		}
		return way, duration
	}
	follow := func(way geom.Line) {
		for _, s := range way.Segments() {
			t.add(Corner{Time: t.path[len(t.path)-1].Time + walkTime(s.A, s.B, speed), At: s.B, State: onFoot})
		}
	}
	way, _ := stroll(place)
	follow(way)
	way, boarding := stroll(door)
	t.add(Corner{Time: leg.End - 1 - boarding, At: t.path[len(t.path)-1].At, State: onFoot.Posed(wire.Pose_POSE_STANDING, bearing(door.Sub(stop)))})
	follow(way)
	t.add(Corner{Time: leg.End, At: door, State: unseen(onFoot)})
	return t.path
}

func walkTime(from, to geom.Point, speed geom.Cm) simulator.Time {
	return simulator.Time(walking.Millis(from.Dist(to), speed))
}

func unseen(s wire.State) wire.State { return s.By(wire.Carriage_CARRIAGE_UNSEEN, 0) }

// aboard is Exact for a passenger, who is with the vehicle until the last moment.
func (t *Tracer) aboard(leg simulator.Leg, journey simulator.Journey, start, end simulator.Time) Path {
	state := unseen(doing(leg.Activity))
	t.run(journey.Ride.Line, journey.Run, max(start, leg.Start), min(end, leg.End), state)
	t.path = t.path.during(leg.Start, leg.End)
	if last := &t.path[len(t.path)-1]; last.Time >= leg.End {
		step := Between(t.path[len(t.path)-2], *last, leg.End-simulator.Second)
		t.path = t.path[:len(t.path)-1].with(step).with(Corner{Time: leg.End, At: t.network.At(leg.ToNode), State: state})
	}
	return t.path.during(start, end)
}

// run sets t.path to that of a line's vehicle between two times, and a little either side.
func (t *Tracer) run(line transit.Line, run uint32, start, end simulator.Time, state wire.State) Path {
	lines := t.world.Transit()
	margin := int64(lines.Service(line).DwellS+1) * int64(simulator.Second) // To see which way it faces at a stop.
	t.calls = lines.AppendWaypoints(t.calls[:0], line, run, int64(start)-margin, int64(end)+margin)
	t.path = t.path[:0]
	for i, call := range t.calls {
		corner := Corner{Time: simulator.Time(call.Time), At: call.At, State: state.On(int(call.Level))}
		if call.At == t.calls[max(i-1, 0)].At {
			heading := t.calls[min(i+1, len(t.calls)-1)].At.Sub(call.At)
			if i >= 2 {
				heading = call.At.Sub(t.calls[i-2].At)
			}
			corner.State = corner.State.Posed(wire.Pose_POSE_STANDING, bearing(heading))
		}
		t.add(corner)
	}
	if len(t.path) == 1 {
		t.add(t.path[0].When(t.path[0].Time + 1))
	}
	return t.path
}
