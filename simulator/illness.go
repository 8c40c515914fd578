package simulator

// Health is how far an illness has run.
type Health string

// The stages, in order. The Unaware and the Ill are infectious.
const (
	Well       Health = "well"
	Incubating Health = "incubating"
	Unaware    Health = "unaware"
	Ill        Health = "ill"
	Immune     Health = "immune"
)

// hourStamp is never 0. It repeats after seven years, long after an infection has been forgotten.
func hourStamp(at Time) uint16 { return uint16(at/Hour%(1<<16-1)) + 1 }

func (w *World) health(l *life, at Time) Health {
	if l.infected == 0 {
		return Well
	}
	course := &w.catalog.Illness
	hours := (int(hourStamp(at)) - int(l.infected) + 1<<16 - 1) % (1<<16 - 1)
	for _, stage := range [...]struct {
		Health
		hours int
	}{{Incubating, course.LatentH}, {Unaware, course.UnawareH}, {Ill, course.IllH}, {Immune, course.ImmuneH}} {
		if hours -= stage.hours; hours < 0 {
			return stage.Health
		}
	}
	return Well
}

// air is the dose in one room: how many infectious people share it, from when and until when.
type air struct {
	since, until Time
	unit         UnitID
	room         uint16
	sources      uint16
}

// airRooms is the size of a table by hash. A room that needs a row takes it from whichever had it.
const airRooms = 1 << 14

// airOf returns the row for the room of a stay, and that room's identity. Outdoors has no air.
func (w *World) airOf(l *life) (row int, room air, indoors bool) {
	room = air{unit: l.toUnit, room: w.town.slots[l.toSeat.slot(&w.town.layouts[l.toUnit])].Room}
	const spread = 0x9e3779b1
	return int((uint32(room.unit)*61 + uint32(room.room)) * spread >> 18 % airRooms), room, !w.town.outdoors(l.toUnit)
}

// exhale adds someone who has begun a stay to their room's dose, if they are infectious.
func (w *World) exhale(l *life) {
	if health := w.health(l, l.start); health != Unaware && health != Ill {
		return
	}
	row, room, indoors := w.airOf(l)
	if !indoors {
		return
	}
	a := w.air.Edit(row)
	switch {
	case a.unit != room.unit || a.room != room.room || a.until+minutes(w.catalog.Illness.LingerMin) < l.start:
		*a = air{l.start, l.end(), room.unit, room.room, 1}
	case a.until <= l.start:
		a.sources = 1
	case a.sources < 1<<16-1:
		a.sources++
	}
	a.until = max(a.until, l.end())
}

// breathe settles whether a stay that has just ended gave someone the illness.
func (m *mind) breathe(stayedFrom Time) {
	l, course := m.life, &m.catalog.Illness
	if l.infected != 0 {
		if m.health(l, m.now) == Well {
			l.infected = 0
		}
		return
	}
	row, room, _ := m.airOf(l)
	a := m.air.At(row)
	if a.unit != room.unit || a.room != room.room {
		return
	}
	exposed := min(m.now, a.until+minutes(course.LingerMin)) - max(stayedFrom, a.since)
	dose := int(max(exposed, 0)/Second) * int(a.sources) * course.SmallUnitSlots / max(int(m.town.layouts[l.toUnit].Slots), course.SmallUnitSlots)
	if m.random.Chance(dose*course.CatchPerMille, 1000*int(Hour/Second)) {
		l.infected = hourStamp(m.now)
	}
}

// infect makes those who are staying in a unit infectious at once.
func (w *World) infect(unit UnitID) {
	since := hourStamp(w.Now() + (1<<16-1-Time(w.catalog.Illness.LatentH))*Hour)
	for who := range ResidentID(w.Residents()) {
		if l := w.lives.At(int(who)); l.toUnit == unit && l.phase == Staying && l.infected == 0 {
			m := w.interrupt(who)
			m.life.infected = since
			m.stay()
			m.commit()
		}
	}
}

// Infections returns how many times anyone has caught the illness.
func (w *World) Infections() int64 { return w.clock.At(0).infections }
