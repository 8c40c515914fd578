package travel

import (
	"citygen/formats/gametime"
	"citygen/simulator/life"
	"citygen/simulator/population"
)

// TimeCommute returns how long before a time somebody leaves their street door, to be at their duty's by
// then. That is a guess, unless they have no car and either a short walk or little that runs from their home:
// then they look for the last departure that is in time.
func (v *View) TimeCommute(worker int, who population.ID, p *population.Person, by gametime.Time) gametime.Time {
	hasCar, frequent := v.HasCar(who, p.Home) || p.Is(population.Driven), gametime.Minutes(v.rules.Catalog.Transit.FrequentMin)
	guess := v.Guess(p, hasCar, p.Home, p.Duty)
	if hasCar || v.town.IsOutside(p.Home) {
		return guess
	}
	if v.isTooShortToRide(p.Home, p.Duty) {
		return p.Walk(v.town.StreetCost(p.Home, p.Duty))
	}
	if v.Transit().IsFrequent(v.town.Node(p.Home), by-guess, frequent) {
		return guess
	}
	const step = 5 * gametime.Minute
	s := life.State{FromUnit: p.Home, ToUnit: p.Duty}
	t := traveller{View: v, who: who, person: *p, state: &s, scratch: &v.workers[worker], looksAhead: true}
	for lead := guess; lead <= min(guess+2*t.patience(), by); lead += step {
		s.Start = by - lead
		gear, within := t.chooseMode(false)
		if beyond, _ := t.timeOutside(gear); within+beyond <= lead {
			return lead
		}
	}
	return guess
}
