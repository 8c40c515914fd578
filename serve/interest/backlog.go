package interest

import (
	"citygen/internal/geom"
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	// recheckTicks is how many updates it takes to check the whole backlog against the views.
	recheckTicks = 6
	// recheckTicksMax allows for a backlog that changes length meanwhile.
	recheckTicksMax = 2 * recheckTicks
	// viewsPerWork is how many views a traveller is checked against for one unit of work.
	viewsPerWork = 8
	// cyclingSpeed is more than a cyclist covers in a second.
	cyclingSpeed = 8 * geom.Metre
)

// unsketched is a traveller whose path has not been unpacked.
type unsketched struct {
	who        simulator.ResidentID
	from, to   geom.Point
	start, end moment
	cost       geom.Cm // No less than that of their walk.
}

// enqueue moves those who have begun to the end of the backlog, and returns how many they are.
func (x *Index) enqueue() int {
	network, before := x.world.Walking(), len(x.backlog)
	for _, who := range x.begun {
		leg := x.world.Leg(who)
		speed := x.world.Resident(who).Speed
		if x.mode == simulator.Bike {
			speed = cyclingSpeed
		} else if leg.Phase == simulator.Riding {
			leg.ToNode, leg.End = leg.FromNode, min(leg.End, leg.Start+simulator.Time(x.world.Catalog().Travel.GettingInS)*simulator.Second)
		}
		if !x.covers(&leg) || leg.End <= x.now {
			continue
		}
		cost := geom.Cm((leg.End-leg.Start+1)*simulator.Time(speed)/simulator.Second) + 1
		x.backlog = append(x.backlog, unsketched{who, network.At(leg.FromNode), network.At(leg.ToNode), moment(leg.Start), moment(leg.End), cost})
		x.pace = max(x.pace, speed)
	}
	x.begun = x.begun[:0]
	return len(x.backlog) - before
}

// sketchVisible checks the newest of the backlog and a share of the rest. It sketches those who
// may be in a view before they are next checked, and forgets those who have arrived.
func (x *Index) sketchVisible(views []geom.Box, newest int, elapsed simulator.Time, limit motion.Work) {
	check := func(i int) {
		x.tracer.Spent += 1 + motion.Work(len(views)/viewsPerWork)
		if u := &x.backlog[i]; u.end.near(x.now) <= x.now || u.maySee(views, x.now, x.now+recheckTicksMax*elapsed) {
			x.sketch(i)
		}
	}
	for i, oldest := len(x.backlog)-1, len(x.backlog)-newest; i >= oldest && x.tracer.Spent < limit; i-- {
		check(i)
	}
	// Some are checked whatever the budget, so that arrivals leave as fast as departures come.
	for done, due := 0, len(x.backlog)/recheckTicks+1; done < due && len(x.backlog) > 0; done++ {
		if x.checked--; x.checked < 0 || x.checked >= len(x.backlog) {
			x.checked = len(x.backlog) - 1
		}
		switch {
		case x.tracer.Spent < limit:
			check(x.checked)
		case done >= 4*newest:
			return
		case x.backlog[x.checked].end.near(x.now) <= x.now:
			x.sketch(x.checked)
		}
	}
}

// maySee reports whether the traveller can be in a view between two times. They are no further
// from their origin than the cost that they have covered, nor from their goal than what remains.
func (u *unsketched) maySee(views []geom.Box, now, until simulator.Time) bool {
	start, end := u.start.near(now), u.end.near(now)
	perMs := float64(u.cost) / float64(end-start)
	covered := int64(perMs*float64(min(until, end)-start)) + int64(motion.SidestepMax) + 1
	remaining := int64(perMs*float64(end-now)) + int64(motion.StopReach)
	for _, view := range views {
		if view.Nearest(u.from).Dist2(u.from) <= covered*covered && view.Nearest(u.to).Dist2(u.to) <= remaining*remaining {
			return true
		}
	}
	return false
}

// sketch takes a traveller off the backlog, and files them unless they have arrived.
func (x *Index) sketch(i int) {
	u, last := x.backlog[i], len(x.backlog)-1
	x.backlog[i], x.backlog = x.backlog[last], x.backlog[:last]
	end := min(u.end.near(x.now), x.now+sketchSpanMax)
	if end <= x.now {
		return
	}
	leg := x.world.Leg(u.who)
	path := x.tracer.Centre(leg, x.now, end)
	x.tracer.Spent += motion.Work(len(path)/2 + sketchSteps)
	s := draw(u.who, path, x.now, end)
	if x.mode == simulator.Walk && leg.Phase != simulator.Travelling {
		s.stray = inGrains(motion.StopReach)
	}
	x.stray = max(x.stray, geom.Cm(s.stray)*grain)
	x.fresh = append(x.fresh, x.grid.add(s, x.cellFor(&s)))
}
