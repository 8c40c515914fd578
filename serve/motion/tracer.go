package motion

import (
	"citygen/internal/geom"
	"citygen/internal/walking"
	"citygen/simulator"
)

// Work counts the effort of tracing, in units of about one waypoint, so that a tick can be given
// a budget that does not depend on the machine's load.
type Work int

// planWork is the effort of a route search, apart from unpacking its edges.
const planWork Work = 40

// Tracer finds paths. It serves one goroutine, and each result lasts until its next call.
type Tracer struct {
	// Spent is the work done so far.
	Spent Work

	network   *walking.Network
	finder    *walking.Pathfinder
	keepsLeft bool
	stretch   []walking.Waypoint
	sidesteps []sidestep
	path      Path
}

// NewTracer returns a Tracer for a city's network. Walkers keep to the side that it drives on.
func NewTracer(network *walking.Network, drivingSide string) *Tracer {
	return &Tracer{network: network, finder: network.NewPathfinder(), keepsLeft: drivingSide == "left"}
}

// Exact returns the part of a traveller's path that covers the times from start to end, as far
// as the leg does. Any two parts agree where they overlap.
func (t *Tracer) Exact(who simulator.ResidentID, leg simulator.Leg, start, end simulator.Time) Path {
	pace := t.unpack(leg, start, end, influence)
	if len(t.stretch) == 0 {
		return t.standing(leg)
	}
	t.Spent += 2 * Work(len(t.stretch))
	t.keepToSide(who, pace)
	path := t.path
	for len(path) > 2 && path[1].Time <= start {
		path = path[1:]
	}
	for len(path) > 2 && path[len(path)-2].Time >= end {
		path = path[:len(path)-1]
	}
	return path
}

// Centre is Exact along the middle of the way. That is cheaper, and at most SidestepMax off.
func (t *Tracer) Centre(leg simulator.Leg, start, end simulator.Time) Path {
	pace := t.unpack(leg, start, end, 0)
	if len(t.stretch) == 0 {
		return t.standing(leg)
	}
	t.path = t.path[:0]
	for _, waypoint := range t.stretch {
		t.add(Corner{pace.timeAt(waypoint.Cost), waypoint.At, waypoint.Level})
	}
	return t.path
}

// unpack fills t.stretch with the waypoints between two times and a margin either side. It is
// left empty if the leg goes nowhere.
func (t *Tracer) unpack(leg simulator.Leg, start, end simulator.Time, margin geom.Cm) pace {
	t.stretch = t.stretch[:0]
	cost, _ := t.finder.Plan(leg.FromNode, leg.ToNode)
	p := pace{leg.Start, leg.End - leg.Start, cost}
	if cost > 0 && p.duration > 0 {
		low, high := p.costAt(start), p.costAt(end)+1
		if margin > 0 { // The corners either side of a time may be a whole edge away.
			low, high = t.finder.Widen(low, high)
		}
		t.stretch = t.finder.AppendStretch(t.stretch, low-margin, high+margin)
	}
	t.Spent += planWork + Work(cost/(10*geom.Metre)) + Work(len(t.stretch))
	return p
}

func (t *Tracer) standing(leg simulator.Leg) Path {
	at, level := t.network.At(leg.FromNode), t.network.Nodes.Level[leg.FromNode]
	t.path = append(t.path[:0], Corner{leg.Start, at, level}, Corner{max(leg.End, leg.Start+1), at, level})
	return t.path
}

// add extends t.path, keeping its times rising.
func (t *Tracer) add(corner Corner) {
	if n := len(t.path); n == 0 || corner.Time > t.path[n-1].Time {
		t.path = append(t.path, corner)
	}
}

// pace relates a leg's time to the cost that it has covered.
type pace struct {
	start, duration simulator.Time
	cost            geom.Cm
}

func (p pace) timeAt(cost geom.Cm) simulator.Time {
	return p.start + p.duration*simulator.Time(cost)/simulator.Time(p.cost)
}

func (p pace) costAt(t simulator.Time) geom.Cm {
	return geom.Cm(min(max(t-p.start, 0), p.duration) * simulator.Time(p.cost) / p.duration)
}
