package stream

import (
	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/interest"
	"citygen/serve/motion"
	"citygen/simulator"
)

// EdgeSlack is how far outside its view an entity gets before it is despawned, so that one who
// walks along the edge does not flicker.
const EdgeSlack = 1 * geom.Metre

// quietTicksMax is the longest gap between frames when nothing changes.
const quietTicksMax = TicksPerSecond

// Sink takes a viewer's frames. Neither method may block.
type Sink interface {
	// Ready reports whether the client can take another frame.
	Ready() bool
	// Send hands over a frame, which must reach the client.
	Send(tick uint32, frame []byte)
}

// Viewer is one client's view, and what that client holds.
type Viewer struct {
	streamer  *Streamer
	sink      Sink
	view      View
	movedTick uint32
	allowance
	selection

	members []member // By id.
	free    []int32
	slots   map[motion.Subject]int32
	shown   int

	due         bool           // Whether they get a frame in this tick.
	horizon     simulator.Time // How far ahead the client is told each entity's way.
	phase       simulator.Time // Spreads the viewers' moves over the ticks.
	servedTick  uint32
	window      simulator.Time // The streamer's, at that tick.
	densityTick uint32         // 0 while a grid is owed.

	sentTick    uint32 // 0 before the snapshot.
	sentTime    simulator.Time
	sentPartial bool
	lastSpawn   geom.Point
}

// Look replaces the view.
func (v *Viewer) Look(view View) {
	if view.Lod != wire.Lod_LOD_FLOOR {
		view.Floor = interest.NoFloor
	}
	if view.Lod != v.view.Lod || view.Floor != v.view.Floor {
		v.selection, v.densityTick = selection{waiting: v.waiting[:0]}, 0
	}
	if view.Rect != v.view.Rect || view.Lod != v.view.Lod {
		v.movedTick = v.streamer.tick
	}
	v.view = view
}

// Inspect answers a question about the world as it is now.
func (v *Viewer) Inspect(request *wire.Inspect) *wire.Inspection {
	return v.streamer.inspector.Answer(request)
}

// prepare settles whether the viewer is due a frame, and reports whether they want work for it.
func (v *Viewer) prepare() bool {
	v.earn()
	if v.due = !v.view.Rect.Empty() && v.bytes >= 0 && v.sink.Ready(); v.due && v.view.listsEntities() && v.surveyIsStale() {
		v.surveyTick = 0
	}
	v.wanting = v.due && v.view.listsEntities() && (v.surveyTick == 0 || v.canEnrol())
	return v.wanting
}

// serve sends the viewer a frame, if there is anything to say.
func (v *Viewer) serve() {
	s := v.streamer
	if v.horizon = s.now; s.step <= cornerStepMax {
		v.horizon = (s.now+leadTicks*s.step+v.phase)/movePeriod*movePeriod + movePeriod - v.phase
	}
	s.frame.reset()
	if whom := motion.Subject(v.view.Whom); v.view.Follows && v.member(whom) == nil {
		v.enrol(whom)
	}
	if v.view.listsEntities() {
		v.choose()
	} else if (v.densityTick == 0 || s.tick-v.densityTick >= TicksPerSecond) && s.tracer.Spent < s.workLimit {
		s.frame.density, v.densityTick = s.occupants.Density(v.view.Rect), s.tick
	}
	partial := v.diff() || v.view.listsEntities() && (v.incomplete() || !s.index.Knows(int(s.tick-v.movedTick)) || !s.cyclists.Knows(int(s.tick-v.movedTick)))
	v.servedTick, v.window = s.tick, s.window
	if s.frame.empty() && v.sentTick != 0 && partial == v.sentPartial && s.tick-v.sentTick < quietTicksMax {
		return
	}
	var encoded []byte
	if v.sentTick == 0 {
		encoded = s.frame.snapshot(s.tick, s.now, partial, s.activities, s.lines)
	} else {
		encoded = s.frame.delta(s.tick, s.now-v.sentTime, partial)
	}
	v.sentTick, v.sentTime, v.sentPartial = s.tick, s.now, partial
	v.spend(len(encoded), v.shown)
	v.sink.Send(s.tick, encoded)
}

// diff fills the frame, and reports whether any member in the view was left hidden.
func (v *Viewer) diff() (withheld bool) {
	s, spawns := v.streamer, v.spawns()
	kept, centre := v.view.Rect.Grown(EdgeSlack), v.view.Rect.Centre()
	var followed *member
	if v.view.Follows {
		followed = v.member(motion.Subject(v.view.Whom))
	}
	for id := range v.members {
		m := &v.members[id]
		if m.track == nil {
			continue
		}
		if m.parked && v.window != s.window && s.tracer.Traffic.Parked(m.track.who) != m.to.State {
			m.evicted = true
		}
		if m != followed && (m.evicted || !v.view.listsEntities()) {
			v.hide(id)
			v.forget(id)
			continue
		}
		if m.evicted = false; m.to.Time <= s.now {
			v.advance(m)
		}
		place := m.at(s.now)
		switch {
		case m.shownAt != 0:
			if m != followed && (!v.view.shows(place.State) || !kept.Contains(place.At)) {
				v.hide(id)
			}
		case m != followed && (!v.view.shows(place.State) || !v.view.Rect.Contains(place.At)):
		case m == followed || spawns > 0 && v.shown < v.entities && v.admits(place.At.Dist2(centre)):
			number, kind := s.identify(m.track.who)
			s.frame.spawn(id, number, kind, v.lastSpawn, place)
			v.lastSpawn = place.At
			m.sent, m.told, m.shownAt, v.shown, spawns = place, s.now, s.tick, v.shown+1, spawns-1
		default:
			withheld = true
		}
		if m.shownAt != 0 && m.told <= v.horizon && m.told < m.end {
			v.sendWay(id, place)
		}
	}
	return withheld
}

// Shown returns how many entities the client holds.
func (v *Viewer) Shown() int { return v.shown }
