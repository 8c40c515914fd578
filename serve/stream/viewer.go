package stream

import (
	"citygen/internal/geom"
	"citygen/schemas/wire"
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
	view      geom.Box
	movedTick uint32
	allowance
	selection

	members []member // By id.
	free    []int32
	slots   map[simulator.ResidentID]int32
	shown   int

	due        bool           // Whether they get a frame in this tick.
	horizon    simulator.Time // How far ahead the client is told each entity's way.
	phase      simulator.Time // Spreads the viewers' moves over the ticks.
	servedTick uint32

	sentTick    uint32 // 0 before the snapshot.
	sentTime    simulator.Time
	sentPartial bool
	lastSpawn   geom.Point
}

// member is a traveller who is shown, or who may soon be. Most ticks read nothing but this.
type member struct {
	track    *track         // Nil for an unused id.
	end      simulator.Time // Of the track's leg.
	from, to motion.Corner
	sent     motion.Corner // The client's last waypoint.
	shownAt  uint32        // A tick, or 0 while hidden.
	seenAt   uint32        // The tick of the last survey that wanted it.
	evicted  bool
}

func (m *member) at(now simulator.Time) motion.Corner { return motion.Between(m.from, m.to, now) }

// Look moves the view.
func (v *Viewer) Look(wanted View) {
	view := wanted.Rect
	if view != v.view {
		v.view, v.movedTick = view, v.streamer.tick
	}
}

// Inspect answers a question about the world as it is now.
func (v *Viewer) Inspect(request *wire.Inspect) *wire.Inspection {
	return &wire.Inspection{Token: request.GetToken(), TimeMs: int64(v.streamer.now)}
}

// prepare settles whether the viewer is due a frame, and reports whether they want work for it.
func (v *Viewer) prepare() bool {
	v.earn()
	if v.due = !v.view.Empty() && v.bytes >= 0 && v.sink.Ready(); v.due && v.surveyIsStale() {
		v.surveyTick = 0
	}
	v.wanting = v.due && (v.surveyTick == 0 || v.canEnrol())
	return v.wanting
}

// serve sends the viewer a frame, if there is anything to say.
func (v *Viewer) serve() {
	s := v.streamer
	if v.horizon = s.now; s.step <= cornerStepMax {
		v.horizon = (s.now+leadTicks*s.step+v.phase)/movePeriod*movePeriod + movePeriod - v.phase
	}
	v.choose()
	s.frame.reset()
	partial := v.diff() || v.incomplete() || !s.index.Knows(int(s.tick-v.movedTick))
	v.servedTick = s.tick
	if s.frame.empty() && v.sentTick != 0 && partial == v.sentPartial && s.tick-v.sentTick < quietTicksMax {
		return
	}
	var encoded []byte
	if v.sentTick == 0 {
		encoded = s.frame.snapshot(s.tick, s.now, partial)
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
	kept, centre := v.view.Grown(EdgeSlack), v.view.Centre()
	for id := range v.members {
		m := &v.members[id]
		if m.track == nil {
			continue
		}
		if m.evicted || !v.follow(m) {
			v.hide(id)
			v.forget(id)
			continue
		}
		place := m.at(s.now)
		switch {
		case m.shownAt != 0 && !kept.Contains(place.At):
			v.hide(id)
		case m.shownAt != 0 || !v.view.Contains(place.At):
		case spawns > 0 && v.shown < v.entities && v.admits(place.At.Dist2(centre)):
			s.frame.spawn(id, m.track.who, v.lastSpawn, place)
			v.lastSpawn = place.At
			m.sent, m.shownAt, v.shown, spawns = place, s.tick, v.shown+1, spawns-1
		default:
			withheld = true
		}
		if m.shownAt != 0 && m.sent.Time <= v.horizon && m.sent.Time < m.end {
			v.sendWay(id, place)
		}
	}
	return withheld
}

// follow moves a member on to the piece that they are walking, or reports that they have arrived.
func (v *Viewer) follow(m *member) bool {
	s := v.streamer
	if m.to.Time > s.now {
		return true
	}
	if m.end <= s.now {
		return false
	}
	path := s.ahead(m.track, s.now)
	m.from, m.to = path[0], path[1]
	return true
}

// sendWay extends what the client knows of a member's way to the horizon. Corners that were
// passed between frames are replaced by one piece to the present place.
func (v *Viewer) sendWay(id int, place motion.Corner) {
	s, m := v.streamer, &v.members[id]
	send := func(to motion.Corner) {
		s.frame.move(id, m.sent, to)
		m.sent = to
	}
	if m.sent.Time < s.now {
		send(place)
	}
	if s.step > cornerStepMax {
		if m.to.Time >= s.now+s.step {
			send(m.to)
		}
		return
	}
	for _, corner := range s.ahead(m.track, v.horizon) {
		if m.sent.Time <= v.horizon && corner.Time > m.sent.Time {
			send(corner)
		}
	}
}

func (v *Viewer) hide(id int) {
	if m := &v.members[id]; m.shownAt != 0 {
		v.streamer.frame.despawn(id)
		m.shownAt, v.shown = 0, v.shown-1
	}
}

// enrol makes a traveller a hidden member, unless they have arrived.
func (v *Viewer) enrol(who simulator.ResidentID) {
	s := v.streamer
	m := member{track: s.watch(who), seenAt: s.tick}
	if m.track == nil {
		return
	}
	m.end = m.track.end
	v.follow(&m)
	if last := len(v.free) - 1; last >= 0 {
		v.members[v.free[last]], v.slots[who], v.free = m, v.free[last], v.free[:last]
	} else {
		v.members, v.slots[who] = append(v.members, m), int32(len(v.members))
	}
}

func (v *Viewer) forget(id int) {
	t := v.members[id].track
	if v.slots[t.who] == int32(id) {
		delete(v.slots, t.who)
	}
	v.streamer.release(t)
	v.members[id], v.free = member{}, append(v.free, int32(id))
}
