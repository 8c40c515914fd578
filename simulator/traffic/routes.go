package traffic

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
)

// onward is the part of a car's route that its vehicle's row has no room for. Each link is kept
// as its place among the turns of the link before, in two bits.
type onward struct {
	foundAt gametime.Time          `save:"found_at"`
	turns   [onwardLinks / 4]uint8 `save:"turns"`
	used    uint16                 `save:"used"`
	count   uint16                 `save:"count"`
	final   bool                   `save:"final"` // Whether it ends at the goal.
	_       [1]byte
}

const onwardLinks = 200

// findRoute plans on from a point of the vehicle's link. With no way left, it ends its trip on that link.
func (r *Roads) findRoute(id VehicleID, v *vehicle, along geom.Cm, now gametime.Time) {
	here := roadgraph.Position{Link: v.route[v.step], Along: along}
	var ok bool
	if r.route, _, ok = r.router.AppendRoute(r.route[:0], r.weights(), here, v.goal); !ok {
		r.route = append(r.route, here.Link)
	}
	if r.setRoute(v); id >= FirstLineVehicle || v.final {
		return
	}
	rest, links := onward{foundAt: now}, r.route[routeLinks-1:]
	r.prefetchShapes(links)
	for ; int(rest.count) < min(len(links)-1, onwardLinks); rest.count++ {
		turn := r.shapes[links[rest.count]].turnInto(links[rest.count+1])
		if turn < 0 {
			break
		}
		rest.turns[rest.count/4] |= uint8(turn) << (rest.count % 4 * 2)
	}
	rest.final = int(rest.count) == len(links)-1
	*r.onwards.Edit(int(id)) = rest
}

// setRoute gives a vehicle as much of r.route as it has room for.
func (r *Roads) setRoute(v *vehicle) {
	v.route = [routeLinks]roadgraph.Link{}
	v.step, v.steps, v.final, v.epoch = 0, uint8(copy(v.route[:], r.route)), len(r.route) <= routeLinks, r.totals.At(0).epoch
}

// extendRoute gives a car that has come to the end of its row's links the next of its route, unless that is out of date.
func (r *Roads) extendRoute(id VehicleID, v *vehicle, now gametime.Time) {
	if rest := r.onwards.At(int(id)); rest.used == rest.count || v.epoch != r.totals.At(0).epoch && now-rest.foundAt >= gametime.Minutes(r.rules.RouteLifeMin) {
		return
	}
	rest := r.onwards.Edit(int(id))
	v.route = [routeLinks]roadgraph.Link{v.route[v.step]}
	for v.step, v.steps = 0, 1; v.steps < routeLinks && rest.used < rest.count; v.steps, rest.used = v.steps+1, rest.used+1 {
		v.route[v.steps] = r.shapes[v.route[v.steps-1]].turns[rest.turns[rest.used/4]>>(rest.used%4*2)&3].link
	}
	v.final = rest.final && rest.used == rest.count
}

// wantsNewRoute reports whether the head of a queue plans again: it has come to the end of what it
// planned, a closure lies ahead, or it is a car that has been held up by more than lights and there are fresher times.
func (r *Roads) wantsNewRoute(id VehicleID, v *vehicle, now gametime.Time) bool {
	if v.step+1 == v.steps {
		return true
	}
	if v.epoch == r.totals.At(0).epoch {
		return false
	}
	held := now - v.ready
	if s := &r.shapes[v.route[v.step]]; s.greenUntil != 0 {
		held -= r.signalCycle(now) * gametime.Time(100-s.greenUntil+s.greenFrom) / 100
	}
	wants := id < FirstLineVehicle && held >= seconds(r.rules.RerouteS) || r.closedLinks > 0 && slices.ContainsFunc(v.route[v.step+1:v.steps], r.isClosed)
	return wants && !r.hasRoomKept(id, v)
}

// keepRouteAhead makes sure that a vehicle that is about to leave its link has a route that it still wants.
func (r *Roads) keepRouteAhead(id VehicleID, v *vehicle, now gametime.Time) {
	if id < FirstLineVehicle && v.step+1 == v.steps {
		r.extendRoute(id, v, now)
	}
	switch {
	case !r.wantsNewRoute(id, v, now):
	case id >= FirstLineVehicle:
		r.followLine(id, now)
	default:
		r.findRoute(id, v, r.shapes[v.route[v.step]].length, now)
	}
}
