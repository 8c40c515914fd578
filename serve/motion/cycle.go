package motion

import (
	"citygen/internal/driving"
	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/simulator"
)

// pushed is the look of a bicycle whose rider is on foot.
const pushed = 1

// cycling is what tracing a bicycle needs.
type cycling struct {
	router driving.Router
	route  simulator.BikeRoute
	lanes  lanes
	way    course
}

// findRide finds a leg's route, and the pace of the part of it that is ridden.
func (t *Tracer) findRide(leg simulator.Leg) pace {
	r := &t.cycling.route
	t.world.FindBikeRoute(r, &t.cycling.router, &leg)
	out, in := r.Network.At(r.From).Dist(t.network.At(leg.FromNode))+1, r.Network.At(r.To).Dist(t.network.At(leg.ToNode))+1
	// Each end has a moment for crossing to the side of the road.
	pushing, moment := max(leg.End-leg.Start-r.Ridden, 0), min(r.Ridden/8, 3*simulator.Second)
	start := leg.Start + moment + pushing*simulator.Time(out)/simulator.Time(out+in)
	return pace{start, max(leg.End-leg.Start-pushing-2*moment, 1), max(r.Length(), 1)}
}

// cycle is Exact for a cyclist.
func (t *Tracer) cycle(leg simulator.Leg, start, end simulator.Time) Path {
	c, p := &t.cycling, t.findRide(leg)
	if c.lanes.tidy(); c.lanes.known == nil {
		c.lanes = lanes{c.route.Network, cycleLane, map[uint64]*lane{}}
	}
	onFoot, riding := doing(leg.Activity).By(wire.Carriage_CARRIAGE_BICYCLE, pushed), doing(leg.Activity).By(wire.Carriage_CARRIAGE_BICYCLE, 0)
	low, high := p.costAt(start)-2*setbackMax, p.costAt(end)+2*setbackMax
	t.add(Corner{Time: leg.Start, At: t.network.At(leg.FromNode), State: onFoot})
	shift := -c.route.From.Along // From distances along a link to those along the ride.
	for i, link := range c.route.Links {
		length := c.route.Network.Links.Length[link]
		if shift+length >= low && shift <= high {
			l, before := c.lanes.get(link, 0), (*lane)(nil)
			from := min(c.route.From.Along, l.stop)
			if i > 0 {
				before = c.lanes.get(c.route.Links[i-1], 0)
				from = -before.setback
			} else {
				t.add(Corner{Time: p.start, At: l.at(from).at, State: onFoot.On(l.level)})
			}
			to := l.stop
			if i == len(c.route.Links)-1 {
				to = c.route.To.Along
			}
			c.way = l.appendWay(c.way[:0], before, from, to, shift)
			for _, m := range c.way {
				t.pedal(Corner{Time: min(p.timeAt(m.along), leg.End-1), At: m.at, State: riding.On(l.level)})
			}
		}
		shift += length
	}
	t.add(Corner{Time: max(leg.End, leg.Start+1), At: t.network.At(leg.ToNode), State: onFoot})
	return t.path.during(start, end)
}

// pedal adds a corner, unless it is too far to get to in time, as across a junction between short links.
func (t *Tracer) pedal(to Corner) {
	const sprint = 12 * geom.Metre // In a second.
	if from := t.path[len(t.path)-1]; walkTime(from.At, to.At, sprint) <= to.Time-from.Time {
		t.add(to)
	}
}

// cycleCentre is Centre for a cyclist.
func (t *Tracer) cycleCentre(leg simulator.Leg) Path {
	r, p := &t.cycling.route, t.findRide(leg)
	t.path = append(t.path[:0], Corner{Time: leg.Start, At: t.network.At(leg.FromNode)})
	along := -r.From.Along
	for _, link := range r.Links {
		for _, s := range r.Network.Line(link).Segments() {
			if along += s.A.Dist(s.B); along > 0 && along < p.cost {
				t.add(Corner{Time: p.timeAt(along), At: s.B})
			}
		}
	}
	t.add(Corner{Time: max(leg.End, leg.Start+1), At: t.network.At(leg.ToNode)})
	return t.path
}
