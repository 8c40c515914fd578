package simulator

import (
	"citygen/internal/geom"
	"citygen/internal/seeded"
)

// person is what never changes about a resident.
type person struct {
	home, work PlaceID // The same, for someone who does not go to work.
	speed      uint16  // In centimetres a second.
	shift      uint16
}

// life is a resident's present leg.
type life struct {
	start      Time
	length     uint32 // In milliseconds.
	from, to   PlaceID
	phase      Phase
	generation uint8 // Raising it cancels the event that was filed for the leg's end.
	_          uint16
}

func (l *life) end() Time { return l.start + Time(l.length) }

// follow makes l the leg after itself. That is stretched to leave its window, or cut at the horizon.
func (l *life) follow(phase Phase, length Time) {
	l.start, l.phase = l.end(), phase
	l.length = uint32(min(max(length, Window-l.start%Window), horizon))
}

func (w *World) legOf(l *life) Leg {
	return Leg{Phase: l.phase, Start: l.start, End: l.end(), From: l.from, To: l.to, FromNode: w.town.node(l.from), ToNode: w.town.node(l.to)}
}

var forShiftStart = seeded.For("shift start")

// planNext turns l into the leg that follows it. It reads only, and may run on any goroutine.
func (w *World) planNext(who ResidentID, l *life) {
	p := w.people.At(int(who))
	switch {
	case l.phase == Travelling:
		l.from = l.to
		l.follow(Staying, w.stayLength(who, p, l))
	case p.work == p.home || l.to == p.home && w.stayLength(who, p, l) > 0:
		l.follow(Staying, w.stayLength(who, p, l))
	default:
		l.to = p.home + p.work - l.from
		l.follow(Travelling, w.commute(p))
	}
}

func (w *World) commute(p *person) Time {
	cost, _ := w.town.walking.Cost(w.town.node(p.home), w.town.node(p.work))
	return walkTime(cost, p)
}

func walkTime(cost geom.Cm, p *person) Time { return Time(cost) * Second / Time(p.speed) }

// stayLength returns how long a resident who is at l.to when l ends will remain there.
func (w *World) stayLength(who ResidentID, p *person, l *life) Time {
	if p.work == p.home {
		return Day
	}
	s := &w.rules.shifts[p.shift]
	if l.to == p.work {
		return s.length
	}
	random := seeded.New(w.seed, uint64(who), forShiftStart)
	leave, now := Time(random.Normal(int(s.start), int(s.spread)))-w.commute(p), l.end()
	for day := now.Midnight(); day <= now+Day; day += Day {
		if s.days[day.Weekday()] && day+leave > now-Window {
			return day + leave - now
		}
	}
	return Day / 2
}
