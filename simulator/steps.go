package simulator

import "citygen/internal/seeded"

// mind works out one resident's next leg. It writes only life, which is a copy, so any number may
// run at once.
type mind struct {
	*World
	who    ResidentID
	person *person
	life   *life
	now    Time
	random seeded.Stream
}

var forTurn = seeded.For("turn")

// planNext turns l into the leg that follows it.
func (w *World) planNext(who ResidentID, l *life) {
	m := w.mindAtEnd(who, l)
	switch l.phase {
	case Staying:
		m.pursue(m.decide())
	case Leaving:
		l.begin(Travelling, m.person.walk(w.town.streetCost(l.fromUnit, l.toUnit)))
	case Travelling:
		l.toSeat = m.chooseSeat(l.toUnit)
		l.begin(Arriving, m.person.walk(w.town.fromStreet(l.toUnit, l.toSeat)))
	case Arriving, Shifting:
		m.stay()
	}
}

func (w *World) mindAtEnd(who ResidentID, l *life) mind {
	l.close(w.rules)
	return mind{w, who, w.people.At(int(who)), l, l.start, w.random(who, forTurn).Fork(uint64(l.start))}
}

// goal is something to do, and where.
type goal struct {
	activity ActivityID
	reason   reason
	unit     UnitID
}

// pursue sets a resident who is at rest on their way.
func (m *mind) pursue(g goal) {
	l := m.life
	l.activity, l.reason = g.activity, g.reason
	l.fromUnit, l.fromSeat = l.toUnit, l.toSeat
	if g.unit != l.fromUnit && m.town.node(g.unit) != m.town.node(l.fromUnit) {
		l.toUnit, l.toSeat = g.unit, standingBy
		l.begin(Leaving, m.person.walk(m.town.fromStreet(l.fromUnit, l.fromSeat)))
		return
	}
	l.toUnit, l.toSeat = g.unit, m.chooseSeat(g.unit)
	if l.toUnit == l.fromUnit && l.toSeat == l.fromSeat {
		m.stay()
		return
	}
	l.begin(Shifting, m.person.walk(m.town.between(l.fromUnit, l.fromSeat, l.toUnit, l.toSeat)))
}

func (m *mind) stay() {
	m.life.diary.note(m.life.activity, m.now)
	m.life.begin(Staying, max(m.stayLength(), Minute))
}

// stayLength returns how long the activity lasts, given duty and closing time.
func (m *mind) stayLength() Time {
	l, d := m.life, m.nextDuty()
	if l.reason == byDuty {
		return d.nextPause(m.now) - m.now
	}
	a := &m.rules.activities[l.activity]
	length := Time(m.random.Between(int(a.shortest), int(a.longest)))
	if a.untilMet >= 0 {
		length = min(max(Time(l.needs[a.untilMet])<<rateShift/Time(max(-a.rates[a.untilMet], 1)), a.shortest), a.longest)
	}
	if a.where == atVenue {
		length = min(length, m.town.openFor(m.town.units.Schedule[l.toUnit], m.now))
	}
	if m.now > d.start {
		return min(length, max(d.breakEnd-m.now, a.shortest))
	}
	return min(length, d.leave-a.endsEarly-m.now)
}
