package simulator

import (
	"slices"

	"citygen/formats/catalog"
)

// rules are the catalog's behaviour numbers, in the form that events use them.
type rules struct {
	catalog.People
	shifts       []shift
	shiftWeights []int
}

type shift struct {
	start, spread, length Time
	days                  [7]bool
}

func compileRules(c *catalog.Catalog) *rules {
	r := &rules{People: c.People}
	for _, id := range c.Shifts.IDs() {
		given := c.Shifts[id]
		s := shift{start: Time(given.Start) * Minute, spread: Time(given.Spread) * Minute, length: Time(given.Minutes) * Minute}
		for day, name := range catalog.Weekdays {
			s.days[day] = slices.Contains(given.Days, name)
		}
		r.shifts, r.shiftWeights = append(r.shifts, s), append(r.shiftWeights, given.Weight)
	}
	return r
}
