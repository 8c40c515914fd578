package population

import (
	"slices"

	"citygen/geometry/geom"
	"citygen/internal/seeded"
	"citygen/simulator/gravity"
	"citygen/simulator/rules"
	"citygen/simulator/town"
)

var (
	forStudying = seeded.For("studying")
	forCollege  = seeded.For("college outside")
)

// enrol gives each pupil a school. formClasses gives out the desks.
func (b Builder) enrol() {
	seats := newMatching(b.People, nil)
	for i := range b.rules.Schools {
		school := &b.rules.Schools[i]
		pupils := b.Queue(func(who ID) bool {
			p, random := b.rows.At(int(who)), b.Random(who, forStudying)
			return !p.HasDuty() && school.Ages.Holds(int(p.Age)) && (school.Percent == nil || p.Role != Grandparent && !b.hasChildren(who) && random.Chance(*school.Percent, 100))
		})
		places := b.listSchools(school, seats)
		if school.Percent != nil { // A student would sooner travel than stand.
			b.studyOutside(slices.DeleteFunc(slices.Clone(pupils), places.seat))
		}
		for _, who := range pupils {
			p := b.rows.Edit(int(who))
			if p.Duty == p.Home {
				places.seatOrCrowd(who)
			}
			if p.Duty != p.Home {
				p.Shift = uint8(school.Shift)
			}
			if p.HasDuty() || school.Percent == nil {
				p.Ties |= Pupil
			}
		}
	}
}

func (b Builder) hasChildren(who ID) bool {
	_, end := b.Members(who)
	return b.At(who).Role != Child && b.At(end-1).Role == Child
}

// schoolPlaces are the places that take one sort of pupil, as they fill.
type schoolPlaces struct {
	*matching
	school               *rules.School
	vacant, all          []town.Indexes // By use: those with a free seat, and those with any.
	otherAges, makeshift town.Indexes
	suitable             []town.Indexes // Scratch space.
}

func (b Builder) listSchools(school *rules.School, seats *matching) *schoolPlaces {
	seats.seatsOf = func(unit town.UnitID) town.Seats { return b.town.BestSeats(unit, school.Slots) }
	index := func(uses []string, room func(town.UnitID) int) town.Indexes {
		serves := b.town.PremisesFor(rules.Codes(b.rules.Catalog.Uses, uses))
		return b.town.IndexUnits(func(unit town.UnitID) int {
			if !serves(unit) {
				return 0
			}
			return room(unit)
		})
	}
	hasSeats := func(unit town.UnitID) int { return countIf(seats.hasSeats(unit)) }
	s := &schoolPlaces{matching: seats, school: school, otherAges: index(school.Uses, hasSeats), makeshift: index(school.Makeshift, func(town.UnitID) int { return 1 })}
	for i := range school.Uses {
		s.vacant, s.all = append(s.vacant, index(school.Uses[i:i+1], seats.room)), append(s.all, index(school.Uses[i:i+1], hasSeats))
	}
	return s
}

// forAge returns those of some indexes, by use, that take somebody of a pupil's age. They last until the next call.
func (s *schoolPlaces) forAge(who ID, byUse []town.Indexes) []town.Indexes {
	s.suitable = s.suitable[:0]
	for i, use := range s.school.Uses {
		if ages, limited := s.school.UseAges[use]; !limited || ages.Holds(int(s.At(who).Age)) {
			s.suitable = append(s.suitable, byUse[i])
		}
	}
	return s.suitable
}

// seat gives a pupil the nearest free seat for their age, if one is within reach.
func (s *schoolPlaces) seat(who ID) bool {
	return s.send(who, rules.Metres(s.rules.CommuteReach), true, s.forAge(who, s.vacant)...)
}

// seatOrCrowd is seat, but crowds a pupil who finds none into the nearest place. A small child is crowded
// into one within a walk rather than seated far off.
func (s *schoolPlaces) seatOrCrowd(who ID) bool {
	reach := rules.Metres(s.rules.CommuteReach)
	within := func(reach geom.Cm) bool {
		return s.send(who, reach, true, s.forAge(who, s.vacant)...) || s.send(who, reach, false, s.forAge(who, s.all)...)
	}
	if walk := rules.Metres(s.rules.Care.WalkMaxM * 100 / s.rules.Outside.DetourPercent); int(s.At(who).Age) <= s.rules.Care.EscortedToAge && within(min(walk, reach)) {
		return true
	}
	return within(reach) || s.send(who, reach, false, s.otherAges) || s.send(who, reach, false, s.makeshift)
}

// send makes the nearest of some places somebody's duty, if one is within reach, and may use up a seat there.
func (m *matching) send(who ID, reach geom.Cm, seated bool, places ...town.Indexes) bool {
	home, best, at := m.Home(who), -1, 0
	for i, indexes := range places {
		near := indexes[m.town.Settlement(home)]
		if index, ok := near.Nearest(m.town.At(home), reach); ok {
			best, at, reach = i, index, near.Openings[index].At.Dist(m.town.At(home))
		}
	}
	if best < 0 {
		return false
	}
	near := places[best][m.town.Settlement(home)]
	if m.rows.Edit(int(who)).Duty = town.UnitID(near.Openings[at].ID); seated {
		near.Take(at)
		m.given[near.Openings[at].ID]++
	}
	return true
}

// studyOutside gives students a place beyond the gates, as far as those can pass them.
func (b Builder) studyOutside(students []ID) {
	places := town.Destinations{}
	for unit, size := range b.town.Outside {
		places.Add(b.town, unit, uint32(unit), b.town.OutsideKey(unit), size)
	}
	const shareOfGates = 4 // The rest is left to workers.
	trees, exits, cells, sent := places.Trees(), b.town.PeakCapacity(), b.town.Cells(), []ID{}
	for _, who := range students {
		if settlement := b.town.Settlement(b.Home(who)); exits[settlement] >= shareOfGates {
			sent, exits[settlement] = append(sent, who), exits[settlement]-shareOfGates
		}
	}
	slices.Sort(sent) // Neighbours follow each other, and share the weighing.
	var field gravity.Field
	var weighed *town.Cell
	for _, who := range sent {
		if cell := &cells.All[cells.Of(b.Home(who))]; cell != weighed {
			field.Weigh(trees[cell.Settlement], cell.Centre, rules.Metres(b.rules.CommuteSpread))
			weighed = cell
		}
		if unit, ok := field.Draw(b.Random(who, forCollege)); ok {
			b.rows.Edit(int(who)).Duty = town.UnitID(unit)
		}
	}
}
