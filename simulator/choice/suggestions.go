package choice

import (
	"citygen/formats/gametime"
	"citygen/simulator/agenda"
	"citygen/simulator/care"
	"citygen/simulator/illness"
	"citygen/simulator/life"
	"citygen/simulator/population"
	"citygen/simulator/rules"
)

// Answer is what a resident says to a suggestion.
type Answer string

// The answers. All but Accepted leave the world as it was.
const (
	Accepted  Answer = "accepted"
	OnTheMove Answer = "on_the_move"
	OnDuty    Answer = "on_duty"   // Or too near to it.
	Minding   Answer = "minding"   // A child needs them.
	Unwilling Answer = "unwilling" // They would rather go on as they are, or it is not for their age or this hour.
	Nowhere   Answer = "nowhere"   // They know of no place for it that is open.
	// FriendBusy is that the friend is not free at home, or lives too far away.
	FriendBusy Answer = "friend_busy"
)

// Consider answers a suggestion to a resident who is at rest. If it is Accepted, s becomes their next leg.
// A visit may name its host.
func (p *Planner) Consider(who population.ID, s *life.State, now gametime.Time, suggested rules.ActivityID, host *population.ID) Answer {
	m := p.mindAt(0, who, s, now)
	run := m.nextRun()
	a, spare := &m.rules.Activities[suggested], m.freeUntil(&run)-m.now
	switch least := max(a.LeastTime, agenda.Slack); {
	case m.onlyWaits() || s.Follows() || s.Reason == life.ByTreatment || a.Where != rules.AtHome && m.person.Is(population.Minded):
		return Unwilling
	case m.nextDuty().Leave-m.now < least && (!m.heldBack() || m.person.Is(population.Escorted)) || care.Waits(&m.person, s.ToUnit):
		return OnDuty
	case spare < least || s.Leads() && s.Reason == life.ByCare || a.Where != rules.AtHome && (m.places().timeForOuting(a, spare) < least || m.waitsForChild(goal{unit: m.town.PlaceCount()})):
		return Minding
	case s.Leads() && a.Where != rules.AtHome:
		return Unwilling
	}
	var wants [2]int
	decision{mind: &m, suggested: true}.weigh(wants[:], []rules.ActivityID{suggested, m.state.Activity}, spare)
	if wants[0] == 0 || m.illness.Health(m.state.Infected, m.now) == illness.Ill && a.Where != rules.AtHome || wants[0]+100*rules.PressureFull*m.rules.Persuasion < wants[1] {
		return Unwilling
	}
	unit, share := placeFinder{mind: &m, suggestedHost: host}.findPlace(a, spare)
	if share == 0 && host != nil {
		return FriendBusy
	} else if share == 0 || m.incidents.Burns(unit) {
		return Nowhere
	}
	m.pursue(goal{suggested, life.BySuggestion, unit})
	return Accepted
}
