package simulator

import "citygen/internal/parallel"

// batch is the current window's turns. They were all planned from the state at its start, and
// each takes effect when its moment comes.
type batch struct {
	start  Time
	events []event
	turns  []turn
	done   int
}

// turn is a planned event: the life that follows the resident's present leg.
type turn struct {
	event event
	next  life
}

func (b *batch) pending() []turn { return b.turns[b.done:] }

// Advance runs the world up to and including a time. An earlier time does nothing.
func (w *World) Advance(to Time) {
	if to < w.Now() {
		return
	}
	for w.act(to); w.batch.start+Window <= to; w.act(to) {
		w.openWindow(w.batch.start + Window)
	}
	w.clock.Edit(0).now = to
}

// fillCalendar files every leg that ends at or after a window's start.
func (w *World) fillCalendar(start Time) {
	for who := range w.lives.Len() {
		if l := w.lives.At(who); l.end() >= start {
			w.calendar.add(l.end(), ResidentID(who), l.generation)
		}
	}
}

func (w *World) openWindow(start Time) {
	w.clock.Edit(0).now = start
	b := &w.batch
	b.start, b.turns, b.done = start, b.turns[:0], 0
	w.systems.runAdded(w)

	w.systems.begin()
	b.events = w.calendar.take(b.events[:0], start)
	w.systems.end(calendarSystem)

	b.turns = append(b.turns, make([]turn, len(b.events))...)
	w.plan()
	w.systems.end(planSystem)
}

// plan decides the window's turns. It writes nothing else, so the order of work cannot matter.
func (w *World) plan() {
	const turnsPerPiece = 32 // Enough to be worth handing to another CPU.
	b := &w.batch
	parallel.For(w.workers, (len(b.events)+turnsPerPiece-1)/turnsPerPiece, func(_, piece int) {
		first := piece * turnsPerPiece
		turns := b.turns[first:min(first+turnsPerPiece, len(b.turns))]
		for i := range turns { // Fetching rows in a loop of its own lets their cache misses overlap.
			e := b.events[first+i]
			turns[i] = turn{e, *w.lives.At(int(e.who()))}
		}
		for i := range turns {
			if t := &turns[i]; t.next.generation == t.event.generation() {
				w.planNext(t.event.who(), &t.next)
			}
		}
	})
}

// act lets the turns that are due by a time take effect, in order.
func (w *World) act(until Time) {
	w.systems.begin()
	b := &w.batch
	for ; b.done < len(b.turns) && b.start+b.turns[b.done].event.offset() <= until; b.done++ {
		t := &b.turns[b.done]
		if w.lives.At(int(t.event.who())).generation == t.event.generation() {
			w.begin(t.event.who(), &t.next)
		}
	}
	w.systems.end(actSystem)
	w.feed.flush()
}

// begin replaces a resident's leg, and files its end.
func (w *World) begin(who ResidentID, next *life) {
	l, counts := w.lives.Edit(int(who)), w.clock.Edit(0)
	counts.events++
	if l.phase == Travelling {
		counts.trips++
	}
	*l = *next
	w.calendar.add(l.end(), who, l.generation)
	if w.feed.wanted() {
		w.feed.add(Change{who, w.legOf(l)})
	}
}
