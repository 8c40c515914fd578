package travel

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/navigation/transit"
	"citygen/navigation/walk/walkgraph"
	"citygen/simulator/fleet"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

// boardingMargin is how long before a departure a passenger means to be at the stop.
const boardingMargin = 5 * life.Window

// passage is a journey by transit. Its other fields are of the first of its rides.
type passage struct {
	journey
	ready     gametime.Time                  `save:"ready"`   // When the passenger is on the platform.
	came      gametime.Time                  `save:"came"`    // When the vehicle reached it, once they are booked.
	arrives   gametime.Time                  `save:"arrives"` // When it reached their stop; 0 until it has.
	run       uint32                         `save:"run"`     // Once they are booked.
	rides     [transit.RidesMax]transit.Ride `save:"rides,line,board,alight"`
	ridesLeft uint8                          `save:"rides_left"`
	boarded   bool                           `save:"boarded"` // Whether they have had any ride.
	booked    bool                           `save:"booked"`  // Whether they have a place on a vehicle.
	gaveUp    bool                           `save:"gave_up"` // Whether they have waited in vain before.
	_         [2]byte
}

// plannedRides is an itinerary, and the start of the leg that it was planned for.
type plannedRides struct {
	at   gametime.Time
	gear life.Gear
	transit.Itinerary
}

// planRides returns an itinerary that takes no longer than a time.
func (t *traveller) planRides(from transit.End, gear life.Gear, within gametime.Time) (transit.Itinerary, bool) {
	plan, ok := t.scratch.planner.Plan(t.passengers.network, transit.Query{
		From: from, To: t.transitEnd(t.state.ToUnit, gear),
		At: t.state.Start + boardingMargin, Speed: t.person.Pace(), Within: max(within-boardingMargin, 1),
	})
	plan.Time += boardingMargin
	return plan, ok
}

// takesBusToGate reports whether a trip by transit crosses the edge at a road gate. Within the map it may then be a walk.
func (t *traveller) takesBusToGate(gear life.Gear) bool { return t.crosses() && gear&life.ByLine == 0 }

// ridesMax returns the longest itinerary that is worth taking.
func (t *traveller) ridesMax(gear life.Gear) gametime.Time {
	if t.takesBusToGate(gear) {
		return min(t.timeWalk(t.town.Node(t.state.FromUnit), t.town.Node(t.state.ToUnit)), transit.JourneyMax)
	}
	return transit.JourneyMax
}

// timeRides returns the time within the map, if that is within a limit, and remembers the itinerary for startPassage.
func (t *traveller) timeRides(gear life.Gear, limit gametime.Time) (gametime.Time, bool) {
	most := t.ridesMax(gear)
	plan, ok := t.planRides(t.transitEnd(t.state.FromUnit, gear), gear, min(limit, most))
	if !ok {
		return most, t.takesBusToGate(gear)
	}
	if !t.looksAhead {
		t.scratch.remember(t.who, plannedRides{t.state.Start, gear, plan})
	}
	if expected := plan.Time + t.passengers.crowdingOf(&plan); expected < most || !t.takesBusToGate(gear) {
		return expected, true
	}
	return most, true
}

// TimeToSpare returns how much later somebody can begin to leave, as s has them do, and still catch
// the same vehicle. It is 0 unless they would go by transit and wait long, from where little runs.
func (v *View) TimeToSpare(worker int, who population.ID, s *life.State) gametime.Time {
	rules := &v.rules.Catalog.Transit
	if v.town.IsOutside(s.FromUnit) || s.Gear&life.WithBike != 0 || v.isTooShortToRide(s.FromUnit, s.ToUnit) || v.passengers.network.IsFrequent(v.town.Node(s.FromUnit), s.End(), gametime.Minutes(rules.FrequentMin)) {
		return 0
	}
	atDoor := *s
	atDoor.Start = s.End()
	t := v.traveller(who, &atDoor, &v.workers[worker])
	t.looksAhead = true
	gear, _ := t.chooseMode(false)
	if gear.Mode() != life.Transit {
		return 0
	}
	plan, _ := t.planRides(t.transitEnd(s.FromUnit, gear), gear, t.ridesMax(gear))
	if spare := plan.Wait - gametime.Minutes(rules.EarlyMin); spare >= gametime.Minutes(rules.EarlyMin) {
		return spare
	}
	return 0
}

func (v *View) isTooShortToRide(from, to town.UnitID) bool {
	return !v.town.IsOutside(to) && v.town.StreetCost(from, to) < rules.Metres(v.rules.Transit.ShortestM)
}

// remember keeps an itinerary until the end of the window.
func (s *scratch) remember(who population.ID, plan plannedRides) {
	if window := plan.at / life.Window; window != s.window || s.plans == nil {
		if s.window = window; s.plans == nil {
			s.plans = map[population.ID]plannedRides{}
		}
		clear(s.plans)
	}
	s.plans[who] = plan
}

// startPassage sets off on the itinerary that mode choice found. A world that was saved meanwhile plans the same one again.
func (t *traveller) startPassage() bool {
	from := t.town.Node(t.state.FromUnit)
	var plan transit.Itinerary
	for i := range t.workers {
		if known, ok := t.workers[i].plans[t.who]; ok && known.at == t.state.Start && known.gear == t.state.Gear {
			plan = known.Itinerary
			delete(t.workers[i].plans, t.who)
		}
	}
	if plan.Count == 0 {
		var ok bool
		if plan, ok = t.planRides(t.transitEnd(t.state.FromUnit, t.state.Gear), t.state.Gear, t.ridesMax(t.state.Gear)); !ok {
			return false
		}
	}
	t.state.Journey = t.passages.add(passage{journey: journey{who: t.who, toNode: from}, rides: plan.Rides, ridesLeft: uint8(plan.Count)})
	t.walkToNextStop(t.passages.edit(t.state.Journey))
	return true
}

func (t *traveller) rideOn(j *passage) {
	switch {
	case j.stage == toStop:
		t.wait(j)
	case j.stage == atStop && j.booked:
		t.board(j)
	case j.stage == atStop:
		t.giveUp(j)
	default:
		t.alight(j)
	}
}

func (t *traveller) walkToNextStop(j *passage) {
	if j.ridesLeft == 0 {
		t.walkOn(&j.journey, lastWalk, t.town.Node(t.state.ToUnit))
		return
	}
	lines := t.passengers.network
	if stop := lines.Stop(j.rides[0].Line, j.rides[0].Board); lines.IsEdge(stop) {
		t.wait(j)
	} else {
		entrance, _, _ := lines.Entrance(stop, j.toNode)
		t.walkOn(&j.journey, toStop, entrance)
	}
}

// walkInside returns the time between a call and one of its entrances.
func (t *traveller) walkInside(line transit.Line, index uint16, entrance walkgraph.Node) gametime.Time {
	lines := t.passengers.network
	if lines.IsEdge(lines.Stop(line, index)) {
		return 0
	}
	return t.person.Walk(lines.Inside(lines.Stop(line, index), entrance))
}

func (v *View) patience() gametime.Time {
	return gametime.Minutes(v.rules.Catalog.Transit.PatienceMin)
}

// wait begins the stay at a stop. Somebody who has missed their vehicle, with no other due soon, looks for another way first.
func (t *traveller) wait(j *passage) {
	p, ride, now := &t.passengers, j.rides[0], t.state.Start
	if j.fromNode, j.booked, j.arrives, j.ready = j.toNode, false, 0, now; j.stage != atStop {
		j.ready += t.walkInside(ride.Line, ride.Board, j.toNode)
	}
	if t.catchStanding(j) {
		return
	}
	due := gametime.Never
	for next := range p.fleet.Departures(transit.Call{Line: ride.Line, Index: ride.Board}, now) {
		if due = next.Due + next.Delay; due >= j.ready || next.Delay > 0 {
			break
		}
	}
	if due-now > t.patience() && t.findAnotherWay(j, false) {
		return
	}
	j.stage = atStop
	p.queue(ride, waiter{now, t.who})
	t.state.Begin(life.Waiting, max(due-now, 0)+t.patience())
}

// catchStanding books a place on a vehicle that is at the stop, if there is one with room.
func (t *traveller) catchStanding(j *passage) bool {
	p, ride := &t.passengers, j.rides[0]
	for _, id := range p.fleet.Of(ride.Line) {
		v := p.fleet.At(id)
		if v.Stage == fleet.Standing && v.Index == ride.Board && v.Until >= j.ready && p.hasRoom(j, id) {
			p.book(j, id)
			j.stage = atStop
			t.state.Begin(life.Waiting, v.Until-t.state.Start)
			return true
		}
	}
	return false
}

// giveUp ends a wait for a vehicle that was full, or has not come. From the second time on, they expect the same again.
func (t *traveller) giveUp(j *passage) {
	queue := t.passengers.waitingFor(j.rides[0].Line, j.rides[0].Board)
	i := slices.IndexFunc(*queue, func(w waiter) bool { return w.who == t.who })
	*queue = slices.Delete(*queue, i, i+1)
	again := j.gaveUp
	if j.gaveUp = true; !t.catchStanding(j) && !t.findAnotherWay(j, again) {
		t.wait(j)
	}
}

// findAnotherWay sets somebody at a stop on the quickest way on from there, by transit or on foot. It
// returns false if that is to wait for the same line after all.
func (t *traveller) findAnotherWay(j *passage, expectsDelay bool) bool {
	within := gametime.Week
	cost, walkable := t.town.Walking.Cost(j.toNode, t.town.Node(t.state.ToUnit))
	if walkable {
		if within = t.person.Walk(cost); expectsDelay {
			within -= t.patience()
		}
	}
	plan, found := t.planRides(transit.AtNode(j.toNode), t.state.Gear, within)
	switch same := plan.Rides[0].Line == j.rides[0].Line && plan.Rides[0].Board == j.rides[0].Board; {
	case walkable && (!found || plan.Time+t.passengers.crowdingOf(&plan) > within):
		if j.ridesLeft = 0; !j.boarded || t.town.IsOutside(t.state.ToUnit) {
			t.walkInstead()
		}
	case !found || same:
		return false
	default:
		j.rides, j.ridesLeft = plan.Rides, uint8(plan.Count)
	}
	t.walkToNextStop(j)
	return true
}

func (t *traveller) board(j *passage) {
	lines, ride := t.passengers.network, j.rides[0]
	j.stage, j.boarded, j.ridden = aboard, true, lines.Distance(ride)
	if stop := lines.Stop(ride.Line, ride.Alight); lines.IsEdge(stop) {
		j.toNode = t.town.Node(t.state.ToUnit)
	} else {
		j.toNode = lines.ExitTowards(stop, j.rides[1:j.ridesLeft], t.transitEnd(t.state.ToUnit, t.state.Gear))
	}
	if j.arrives == 0 {
		t.state.Begin(life.Riding, life.LegMax)
	} else {
		t.state.Begin(life.Riding, j.arrives+t.walkInside(ride.Line, ride.Alight, j.toNode)-t.state.Start)
	}
}

func (t *traveller) alight(j *passage) {
	if vehicle, found := t.passengers.fleet.Find(j.rides[0].Line, j.run); found && j.arrives == 0 { // The ride has outlasted life.LegMax.
		riders := t.passengers.ridersOf(vehicle)
		*riders = slices.DeleteFunc(*riders, func(r rider) bool { return t.passengers.lives.Glance(r.who).Leader == t.who })
	}
	if lines := t.passengers.network; lines.IsEdge(lines.Stop(j.rides[0].Line, j.rides[0].Alight)) {
		t.passages.free(t.state.Journey)
		t.Recede(t.who, t.state)
		return
	}
	copy(j.rides[:], j.rides[1:])
	j.ridesLeft, j.booked = j.ridesLeft-1, false
	t.walkToNextStop(j)
}

func (p *passengers) sound(j *passage) bool {
	return j.stage >= toStop && j.ridesLeft <= transit.RidesMax && (j.ridesLeft > 0 || j.stage == lastWalk) && !slices.ContainsFunc(j.rides[:j.ridesLeft], func(r transit.Ride) bool {
		return int(r.Line) >= p.network.Lines() || r.Board >= r.Alight || int(r.Alight) >= p.network.Stops(r.Line) || p.network.RunsAWeek(r.Line) == 0
	})
}
