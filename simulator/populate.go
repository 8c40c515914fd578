package simulator

import (
	"slices"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/internal/parallel"
	"citygen/internal/seeded"
)

var (
	forPerson    = seeded.For("person")
	forHousehold = seeded.For("household")
)

// The slowest and the fastest that anyone walks, in centimetres a second.
const walkSpeedMin, walkSpeedMax = 50, 210

// bedsOf returns the size of a household that lives in a unit.
func (t *town) bedsOf(unit UnitID) int {
	if t.units.Kind[unit] != city.UnitHome {
		return 0
	}
	return min(t.seatsOf(unit, catalog.SleepSlot).len(), householdMax)
}

func (t *town) countBeds() (beds int) {
	for unit := range UnitID(len(t.layouts)) {
		beds += t.bedsOf(unit)
	}
	return beds
}

// populate spreads households evenly over the homes. With too few people some homes stay empty;
// with too many, several households share each, and the first has the beds.
func (w *World) populate(beds int) {
	who, bedsPassed := 0, 0
	for home := range UnitID(len(w.town.layouts)) {
		size := w.town.bedsOf(home)
		bedsPassed += size
		for status := uint8(0); who*beds < bedsPassed*w.Residents(); status = bedless {
			members := min(size, w.Residents()-who)
			w.moveIn(ResidentID(who), members, home, status)
			who += members
		}
	}
	traits := compileTraitOdds(w.catalog)
	parallel.For(w.workers, w.Residents(), func(_, who int) { w.bringToLife(ResidentID(who), traits) })
	for who := range w.Residents() {
		if slot, held := w.heldSlot(w.lives.At(who)); held {
			w.occupancy.flip(slot)
		}
	}
	tasks := [...]func(){func() { w.enrol(); w.hire() }, w.buyCars} // Buying reads nothing that the other writes.
	parallel.For(w.workers, len(tasks), func(_, task int) { tasks[task]() })
	parallel.For(w.workers, w.Residents(), func(_, who int) { w.timeCommute(ResidentID(who)) })
}

// moveIn makes a household: one or two adults of about one age, and then children.
func (w *World) moveIn(first ResidentID, members int, home UnitID, status uint8) {
	const coupleAgeGap = 4
	random, ages := w.random(first, forHousehold), w.rules.WorkingAges
	if members > parents {
		ages = w.rules.ParentAges
	} else if random.Chance(w.rules.RetiredPercent, 100) {
		ages = w.rules.RetiredAges
	}
	about := random.Between(ages.From, ages.To)
	for member := range members {
		age := random.Between(max(about-coupleAgeGap, ages.From), min(about+coupleAgeGap, ages.To))
		if member >= parents {
			age = random.Between(w.rules.ChildAges.From, w.rules.ChildAges.To)
		}
		*w.people.Edit(int(first) + member) = person{
			home: home, duty: home, desk: standingBy, shift: noShift, age: uint8(min(age, 0xff)), member: status | uint8(member),
		}
	}
}

// bringToLife draws the rest of a person, and puts them to bed. It may run on several goroutines.
func (w *World) bringToLife(who ResidentID, traits []traitOdds) {
	p, l, random := w.people.Edit(int(who)), w.lives.Edit(int(who)), w.random(who, forPerson)
	p.speed = uint8(min(max(random.Normal(w.rules.WalkSpeed, w.rules.WalkSpeedDeviation), walkSpeedMin), walkSpeedMax))
	for bit, trait := range traits {
		if random.Chance(trait.percent, 100) && p.traits&trait.excludes == 0 {
			p.traits |= 1 << bit
		}
	}

	beds := w.town.seatsOf(p.home, catalog.SleepSlot)
	bed := beds.first + seat(p.member&^bedless)
	if p.member >= bedless {
		bed |= standingBy
	}
	*l = life{fromUnit: p.home, toUnit: p.home, fromSeat: bed, toSeat: bed, activity: w.rules.nightActivity}
	for need, level := range w.rules.firstNeeds {
		l.needs[need] = uint16(min(random.Between(int(level)*3/4, int(level)*5/4), needFull))
	}
	l.reason = w.rules.activities[l.activity].strongestReason(l.needs)
}

// beginNight starts everyone's first stay, once their duties are known.
func (w *World) beginNight() {
	parallel.For(w.workers, w.Residents(), func(worker, who int) {
		m := w.mindAtEnd(worker, ResidentID(who), w.lives.Edit(who))
		m.stay()
	})
}

type traitOdds struct {
	percent  int
	excludes uint8
}

func compileTraitOdds(c *catalog.Catalog) []traitOdds {
	ids := c.Traits.IDs()
	odds := make([]traitOdds, len(ids))
	for i, id := range ids {
		odds[i].percent = c.Traits[id].Percent
		for bit, other := range ids {
			if slices.Contains(c.Traits[id].Excludes, other) || slices.Contains(c.Traits[other].Excludes, id) {
				odds[i].excludes |= 1 << bit
			}
		}
	}
	return odds
}
