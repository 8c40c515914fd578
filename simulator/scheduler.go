package simulator

import (
	"runtime"
	"slices"

	"citygen/geometry/geom"
	"citygen/internal/parallel"
	"citygen/simulator/calendar"
	"citygen/simulator/later"
	"citygen/simulator/life"
	"citygen/simulator/store"
	"citygen/simulator/traffic"
	"citygen/simulator/travel"
)

// scheduler runs the world a window at a time. It plans the window's turns together, from the state
// at its start, and lets each take effect when its moment comes.
type scheduler struct {
	*parts
	clock    store.Column[clock]
	calendar calendar.Calendar
	feed     feed
	timers   timers
	company  company

	// With drivesEarly, the roads make the next window's moves while this one's turns take effect.
	// Neither job can be shared among CPUs, so they run side by side.
	drivesEarly   bool
	driver        later.Queue
	finishDriving func() []traffic.News

	start  Time // Of the window.
	events []calendar.Event
	turns  []turn
	done   int // How many turns have had their moment.
}

// turnsPerPiece is enough to be worth handing to another CPU.
const turnsPerPiece = 32

// clock is the one row of state that belongs to nobody.
type clock struct {
	now    Time         `save:"now"`
	events int64        `save:"events"`
	trips  [Modes]int64 `save:"trips"`
}

// turn is a planned event: the state that follows the resident's present leg.
type turn struct {
	event calendar.Event `save:"event"`
	next  life.State     `save:"next"`
}

func (s *scheduler) now() Time { return s.clock.At(0).now }

// due reports whether a resident's leg still ends at an event of the window.
func (s *scheduler) due(e calendar.Event) bool {
	leg := s.lives.At(e.Who())
	return leg.End() == s.start+e.Offset() && !leg.Follows()
}

// pending returns a copy of the turns that are still to take effect.
func (s *scheduler) pending() []turn {
	return slices.DeleteFunc(slices.Clone(s.turns[s.done:]), func(t turn) bool { return !s.due(t.event) })
}

// advance runs up to and including a time. It calls atWindow at the start of each window.
func (s *scheduler) advance(to Time, atWindow func()) {
	for next := s.start + Window; next <= to; next += Window {
		if s.drivesEarly && next%Minute != 0 && len(s.turns)-s.done >= turnsPerPiece { // On the minute, incidents and new weights come first.
			s.finishDriving = s.travel.Roads().StartAdvance(&s.driver, next+Window)
		}
		s.act(to)
		s.openWindow(next, atWindow)
	}
	s.act(to)
	s.clock.Edit(0).now = to
}

// fillCalendar readies an empty calendar for the window that begins at start.
func (s *scheduler) fillCalendar(start Time) {
	s.calendar.StartAt(start)
	s.fileLegs(start, 0, s.lives.Len())
}

// fileLegs offers the calendar those of some residents' legs that end within its reach.
func (s *scheduler) fileLegs(start Time, first, end int) {
	for who := ResidentID(first); who < ResidentID(end); who++ {
		if leg := s.lives.At(who); uint64(leg.End()-start) < uint64(calendar.Reach) && leg.Scheduled() {
			s.calendar.Add(leg.End(), who)
		}
	}
}

func (s *scheduler) openWindow(start Time, atWindow func()) {
	s.clock.Edit(0).now = start
	s.start, s.turns, s.done = start, s.turns[:0], 0
	atWindow()

	s.timers.begin()
	s.illness.Expose(start)
	s.timers.end(incidentSystem)
	if start%Minute == 0 {
		s.incidents.Tick(start)
		s.timers.end(incidentSystem)
		s.travel.Roads().Reweigh(start)
	}
	s.timers.end(trafficSystem)
	s.calendar.Sweep(s.lives.Len(), func(first, end int) { s.fileLegs(start, first, end) })
	s.events = s.calendar.Take(s.events, start)
	s.shedSpareTurns()
	s.timers.end(calendarSystem)

	s.turns = slices.Grow(s.turns, len(s.events))[:len(s.events)]
	news := s.planAndDrive()
	s.timers.end(planSystem)
	for _, item := range news {
		s.passOn(item)
	}
	for _, timed := range s.travel.RunFleet(start+Window, news) {
		s.calendar.Add(timed.End, timed.Who)
	}
	s.timers.end(trafficSystem)
}

// shedSpareTurns gives back the memory that a rush took, such as that of a closing time.
func (s *scheduler) shedSpareTurns() {
	const kept, timesNeeded = 1024, 4
	if cap(s.turns) > kept+timesNeeded*len(s.events) {
		s.events, s.turns = slices.Clone(s.events), nil
		s.calendar.Shrink()
	}
}

// planAndDrive decides the window's turns while the roads make its moves. Neither reads what the
// other writes, so the order of work cannot matter.
func (s *scheduler) planAndDrive() (news []traffic.News) {
	count := len(s.events)
	pieces := (count + turnsPerPiece - 1) / turnsPerPiece
	parallel.For(min(s.workers, max(pieces, 1)), 1+pieces, func(worker, piece int) {
		if piece == 0 {
			s.timers.within(trafficSystem, func() { news = s.drive() })
		} else {
			s.plan(worker, (piece-1)*turnsPerPiece, min(piece*turnsPerPiece, count))
		}
	})
	return news
}

// drive makes the window's moves on the roads, or finishes those that began early.
func (s *scheduler) drive() []traffic.News {
	finish := s.finishDriving
	if finish == nil {
		return s.travel.Roads().Advance(s.start + Window)
	}
	s.finishDriving = nil
	return finish()
}

func (s *scheduler) plan(worker, first, end int) {
	turns := s.turns[first:end]
	for i, e := range s.events[first:end] {
		turns[i].event = e
		s.lives.Get(e.Who(), &turns[i].next)
	}
	runtime.KeepAlive(s.prefetch(turns))
	for i := range turns {
		if t := &turns[i]; s.due(t.event) {
			s.planner.Next(worker, t.event.Who(), &t.next)
		}
	}
}

// prefetch reads what planning will, in short loops whose cache misses overlap. Waiting for them
// one at a time is otherwise most of a turn's cost. The sum only keeps the reads from being dropped.
func (s *scheduler) prefetch(turns []turn) (sum uint32) {
	for i := range turns {
		leg := &turns[i].next
		sum += uint32(s.people.Home(turns[i].event.Who())) + uint32(s.town.Node(leg.ToUnit)+s.town.Node(leg.FromUnit))
	}
	for i := range turns {
		if leg := &turns[i].next; leg.Phase == Staying || leg.Phase == Travelling {
			sum += s.planner.Prefetch(leg.ToUnit)
		}
	}
	return sum
}

// prefetchEffects is prefetch for letting turns take effect.
func (s *scheduler) prefetchEffects(turns []turn) (sum uint32) {
	for i := range turns {
		present, next := s.lives.At(turns[i].event.Who()), &turns[i].next
		sum += uint32(present.Start) + uint32(present.Stays[1]) + uint32(s.town.Node(next.ToUnit)+s.town.Node(next.FromUnit))
	}
	for i := range turns {
		sum += s.lives.Prefetch(&turns[i].next)
	}
	return sum
}

// passOn tells a vehicle's owner what has happened to it in this window.
func (s *scheduler) passOn(news traffic.News) {
	switch residents := news.Vehicle >= travel.ServiceVehicles; {
	case news.Vehicle >= traffic.FirstLineVehicle: // The fleet sees to those.
	case residents && news.Arrived:
		who, end := s.travel.Park(news, s.start+Window) // This window's turns have been planned.
		s.calendar.Add(end, who)
	case residents:
		s.travel.PullOut(news.Vehicle)
	case news.Arrived:
		s.incidents.ServiceVehicleArrived(news.Vehicle, news.At)
	}
}

// act lets the turns that are due by a time take effect, in order.
func (s *scheduler) act(until Time) {
	s.timers.begin()
	for ; s.done < len(s.turns) && s.start+s.turns[s.done].event.Offset() <= until; s.done++ {
		if s.done%turnsPerPiece == 0 {
			runtime.KeepAlive(s.prefetchEffects(s.turns[s.done:min(s.done+turnsPerPiece, len(s.turns))]))
		}
		t := &s.turns[s.done]
		if who := t.event.Who(); s.due(t.event) {
			if s.planner.Outdated(who, s.lives.At(who), &t.next, s.start) {
				s.replan(t)
			}
			for !s.tryToBegin(who, &t.next) { // An earlier event has taken the seat.
				s.replan(t)
			}
		}
	}
	s.timers.end(actSystem)
	s.feed.flush()
}

// replan decides a turn again, from the world as it is now.
func (s *scheduler) replan(t *turn) {
	s.lives.Get(t.event.Who(), &t.next)
	s.planner.Next(0, t.event.Who(), &t.next)
}

// begin replaces a resident's leg, and files its end.
func (s *scheduler) begin(who ResidentID, next *life.State, ridden geom.Cm) {
	present, counts := s.lives.At(who), s.clock.Edit(0)
	counts.events++
	if present.Phase == Arriving {
		counts.trips[present.Gear.Mode()]++
	}
	s.illness.Begin(who, present, next)
	s.lives.Set(who, next)
	if next.Scheduled() {
		s.calendar.Add(next.End(), who)
	}
	if s.feed.wanted() {
		s.feed.add(Change{who, s.legOf(who, next), ridden})
	}
}

func (s *scheduler) bytes() int {
	return s.calendar.Bytes() + store.HeldBytes(s.events) + store.HeldBytes(s.turns)
}
