// Package choice decides what a resident does next, and where. It sees the world only through views
// that cannot change it, and writes only a copy of one resident's state, so any number of decisions
// may be made at once.
package choice

import (
	"cmp"

	"citygen/formats/gametime"
	"citygen/internal/seeded"
	"citygen/simulator/agenda"
	"citygen/simulator/care"
	"citygen/simulator/gravity"
	"citygen/simulator/illness"
	"citygen/simulator/incidents"
	"citygen/simulator/later"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
	"citygen/simulator/town"
	"citygen/simulator/travel"
)

// World is what a decision may read.
type World struct {
	Seed      uint64
	Town      *town.Town
	Rules     *rules.Rules
	People    *population.People
	Lives     *life.View
	Travel    *travel.View
	Incidents *incidents.View
	Illness   *illness.View
}

// Planner makes decisions. Each of its workers may be used on a goroutine of its own.
type Planner struct {
	town      *town.Town
	rules     *rules.Rules
	people    *population.People
	lives     *life.View
	travel    *travel.View
	incidents *incidents.View
	illness   *illness.View
	care      *care.Care

	venues  venues
	workers []scratch
}

// scratch is one worker's memory.
type scratch struct {
	field            gravity.Field
	wants, pressures []int      // By activity, and by need.
	other            life.State // Of somebody whom the resident thinks about.
	friends          []population.Friend
	friendsOf        population.ID
	knowsFriends     bool
}

// New makes a planner, whose indexes are built in the background.
func New(w World, workers int, background *later.Queue) *Planner {
	carers := &care.Care{Agenda: &agenda.Agenda{Town: w.Town, Rules: w.Rules, People: w.People, Illness: w.Illness}, Lives: w.Lives, Travel: w.Travel}
	p := &Planner{w.Town, w.Rules, w.People, w.Lives, w.Travel, w.Incidents, w.Illness, carers, venues{town: w.Town, seed: w.Seed}, make([]scratch, workers)}
	for i := range p.workers {
		const cacheLine = 8 // Spare room keeps workers from writing to the same line.
		p.workers[i].wants = make([]int, len(w.Rules.Activities), len(w.Rules.Activities)+cacheLine)
		p.workers[i].pressures = make([]int, w.Rules.NeedCount, w.Rules.NeedCount+cacheLine)
	}
	p.venues.prepare(background, w.Rules, w.People.Residents())
	return p
}

// Care returns the rules of duty and child care that decisions follow.
func (p *Planner) Care() *care.Care { return p.care }

// mind is one resident at the moment of a decision: what they know of their day, and their state, which is a copy that
// becomes their next leg. Each question that they answer has a type of its own: decision, placeFinder, seatFinder, stay, party and guest.
type mind struct {
	*Planner
	who              population.ID
	person           population.Person
	state            *life.State
	now              gametime.Time
	today            seeded.Stream // Every draw is a fork of it.
	worker           int
	scratch          *scratch
	hasCar, knowsCar bool
	duty             agenda.Duty
	knowsDuty        bool
}

var (
	forTurn   = seeded.For("turn")
	forWhim   = seeded.For("whim")
	forVenue  = seeded.For("venue")
	forSeat   = seeded.For("seat")
	forLength = seeded.For("length")
)

// random returns the stream for one question about an activity. It is keyed by the person, the day,
// and the number of stays of the activity's sort that they have begun that day.
func (m *mind) random(purpose seeded.Purpose, a *rules.Activity) seeded.Stream {
	return m.today.Fork(uint64(purpose) + a.Key + uint64(*m.stays(a)))
}

func (m *mind) stays(a *rules.Activity) *uint8 {
	if a.Where == rules.AtHome {
		return &m.state.Stays[0]
	}
	return &m.state.Stays[1]
}

// mindAt ends a resident's leg at a time.
func (p *Planner) mindAt(worker int, who population.ID, s *life.State, now gametime.Time) mind {
	s.CloseAt(now, p.rules)
	m := mind{Planner: p, who: who, person: p.people.At(who), state: s, now: now, worker: worker, scratch: &p.workers[worker]}
	m.person.Speed, m.today = cmp.Or(s.Pace, m.person.Speed), p.people.Random(who, forTurn).Fork(uint64(now/gametime.Day))
	return m
}

// Next turns s into the leg that follows it. Where that needs a car, a parking space or a place on
// board, it leaves the length 0 for travel.Travel.Continue to fill in.
func (p *Planner) Next(worker int, who population.ID, s *life.State) {
	m := p.mindAt(worker, who, s, s.End())
	switch s.Phase {
	case life.Staying:
		s.Infected = p.illness.Recover(s.Infected, m.now)
		m.moveOn()
	case life.Leaving:
		p.travel.SetOut(worker, who, s, p.incidents.Burns(s.FromUnit))
	case life.Travelling, life.Waiting, life.Riding:
		if p.travel.HasLegsLeft(s) {
			s.Length = 0
			return
		}
		s.Journey = 0
		m.goIn()
	case life.Arriving, life.Shifting:
		m.staying().begin()
	}
}

// BeginNight makes s a resident's first stay, at Monday 00:00, once their duties are known.
func (p *Planner) BeginNight(worker int, who population.ID, s *life.State) {
	m := p.mindAt(worker, who, s, 0)
	s.Reason = m.strongestReason(&p.rules.Activities[s.Activity])
	m.staying().begin()
}

// Flee ends a stay in a burning building, and makes s the first leg of the way to a refuge.
func (p *Planner) Flee(who population.ID, s *life.State, now gametime.Time) {
	m := p.mindAt(0, who, s, now)
	m.pursue(m.avoidFire(goal{}))
}

// Restart ends a stay, and makes s another in the same place. A follower's still ends with their leader's.
func (p *Planner) Restart(who population.ID, s *life.State, now gametime.Time) {
	end := s.End()
	if m := p.mindAt(0, who, s, now); s.Follows() {
		s.Length = uint32(end - now)
	} else {
		m.staying().begin()
	}
}

// Prefetch reads what deciding at a unit will, so that the cache misses of many decisions overlap.
// The result only keeps the reads from being dropped.
func (p *Planner) Prefetch(unit town.UnitID) uint32 {
	const slotsALine = 8
	if p.town.IsOutside(unit) {
		return 0
	}
	layout, slots := &p.town.Layouts[unit], p.town.Slots
	first, last := layout.FirstSlot, layout.FirstSlot+layout.Slots-1
	sum := uint32(slots[first].Kind+slots[min(first+slotsALine, last)].Kind+slots[last].Kind) + p.town.Cells().Of(unit) + uint32(p.town.Units.At[unit].X)
	if p.lives.Taken(town.SlotID(first)) {
		sum++
	}
	return sum
}

// guess estimates a trip with what the person has at hand.
func (m *mind) guess(from, to town.UnitID) gametime.Time {
	if !m.knowsCar {
		m.hasCar, m.knowsCar = m.travel.HasCar(m.who, m.state.ToUnit), true
	}
	return m.travel.Guess(&m.person, m.hasCar, from, to)
}
