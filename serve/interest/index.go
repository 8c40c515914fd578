// Package interest knows roughly where every resident is, so that a view can find its own without
// looking at the rest. It is derived from the world's change feed, and changes nothing in the world.
//
// Those at a building or a bench are listed by unit. A traveller's path is unpacked once, kept as a
// 48-byte sketch and filed in a grid. When there is more to unpack than a tick can afford, those
// who cannot be in any view wait.
package interest

import (
	"citygen/internal/geom"
	"citygen/serve/motion"
	"citygen/simulator"
)

// refilePeriod is the game time in which every sketch is moved to the cell that it has come to.
const refilePeriod = 16 * simulator.Second

// Index finds the travellers of one mode. It is used on its world's goroutine.
type Index struct {
	mode   simulator.Mode
	world  *simulator.World
	tracer *motion.Tracer
	now    simulator.Time // Of the last Update.
	grid   grid

	refiled slot    // Where refiling goes on.
	stray   geom.Cm // The largest of any sketch.
	pace    geom.Cm // The highest of any traveller, each second.

	begun   []simulator.ResidentID // Travellers who have set out, or outrun their sketch, since the last Update.
	backlog []unsketched
	checked int // Where checking the backlog goes on.
	kept    int // How many updates in a row had enough for the urgent.
	fresh   []slot
}

// New indexes those who are on foot in a world's streets, or else its cyclists, and follows it from
// then on. No path is unpacked yet: the first updates find those whom a view may hold, and later ones the rest.
func New(world *simulator.World, tracer *motion.Tracer, mode simulator.Mode) *Index {
	x := &Index{mode: mode, world: world, tracer: tracer, now: world.Now()}
	for who := range simulator.ResidentID(world.Residents()) {
		if leg := world.Leg(who); x.covers(&leg) {
			x.begun = append(x.begun, who)
		}
	}
	x.backlog = make([]unsketched, 0, len(x.begun))
	x.enqueue()
	x.begun = nil
	world.Subscribe(func(changes []simulator.Change) {
		for i := range changes {
			if x.covers(&changes[i].Leg) {
				x.begun = append(x.begun, changes[i].Resident)
			}
		}
	})
	return x
}

// covers reports whether a leg belongs in the index. Drivers are on foot until they have got in.
func (x *Index) covers(leg *simulator.Leg) bool {
	if riding := leg.Phase == simulator.Riding; x.mode == simulator.Bike || riding && leg.Mode != simulator.Car {
		return riding && leg.Mode == simulator.Bike && x.mode == simulator.Bike
	}
	return inStreets(leg)
}

// Update follows the world to its present. It spends about urgent on travellers who may be in the
// views, and about spare on the others, so that a view finds them at once wherever it goes next.
func (x *Index) Update(views []geom.Box, urgent, spare motion.Work) {
	elapsed := x.world.Now() - x.now
	x.now, x.fresh = x.world.Now(), x.fresh[:0]
	x.refile(elapsed)
	limit := x.tracer.Spent + urgent
	x.sketchVisible(views, x.enqueue(), elapsed, limit)
	if x.kept++; x.tracer.Spent >= limit {
		x.kept = 0
	}
	for limit = x.tracer.Spent + spare; len(x.backlog) > 0 && x.tracer.Spent < limit; {
		x.sketch(len(x.backlog) - 1)
	}
	if len(x.backlog) == 0 && cap(x.backlog) > pageSlots {
		x.backlog = nil
	}
}

// Knows reports whether everybody has been found in a view that the last so many updates were given.
func (x *Index) Knows(updates int) bool {
	return len(x.backlog) == 0 || min(updates, x.kept) > recheckTicksMax
}

// refile visits the share of the sketches that is due after some time.
func (x *Index) refile(elapsed simulator.Time) {
	g := &x.grid
	for range (simulator.Time(g.used)*min(elapsed, refilePeriod) + refilePeriod - 1) / refilePeriod {
		x.refiled = x.refiled%g.used + 1
		switch s := g.sketch(x.refiled); {
		case s.unit == 0:
		case x.needsRedrawing(s):
			x.begun = append(x.begun, s.who)
			g.remove(x.refiled)
		case s.over(x.now):
			g.remove(x.refiled)
		default:
			if c := x.cellFor(s); c != s.cell {
				g.unlink(x.refiled)
				g.link(x.refiled, c)
			}
		}
	}
}

// cellFor looks half a period ahead, which halves how far a traveller gets from their cell.
func (x *Index) cellFor(s *sketch) cell { return cellOf(s.at(x.now + refilePeriod/2)) }

// needsRedrawing reports whether a sketch may end before its next visit while its trip goes on.
func (x *Index) needsRedrawing(s *sketch) bool {
	if simulator.Time(s.end-s.start) < sketchSpanMax || !s.over(x.now+2*refilePeriod) {
		return false
	}
	leg := x.world.Leg(s.who)
	return x.covers(&leg) && leg.Start <= s.start.near(x.now) && leg.End > s.end.near(x.now)
}
