package stream_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"citygen/geometry/geom"
	"citygen/internal/testkit/testcity"
	"citygen/schemas/wire"
	"citygen/serve/client"
	"citygen/serve/room"
	"citygen/serve/stream"
	"citygen/simulator"
)

const tolerance geom.Cm = 25

// check compares a player's scene with the truth, now and as far ahead as they have been told.
func (r *rig) check(p *player, ahead simulator.Time) {
	now, shown := r.world.Now(), p.shown(r.world.Now())
	if r.tick-p.scene.Tick >= stream.TicksPerSecond || p.scene.Tick == r.tick && p.scene.Time != now {
		r.t.Fatalf("the scene is of %v, and the time is %v", p.scene.Time, now)
	}
	residents := 0
	for e := range p.scene.All() {
		if isResident(e) {
			residents++
			r.checkEntity(p, e, ahead)
		}
	}
	if residents != len(shown) {
		r.t.Fatalf("the scene has %d residents in %d entities", len(shown), residents)
	}
	if _, ok := shown[p.view.Whom]; p.view.Follows && !ok {
		r.t.Fatalf("resident %d is followed, but not shown", p.view.Whom)
	}
	if p.scene.Partial() {
		return
	}
	for who, at := range r.inside(p.view, tolerance) {
		if _, ok := shown[who]; !ok {
			r.t.Fatalf("resident %d is at %v in the view %v, but missing from a complete frame: %+v", who, at, p.view, r.world.Leg(who))
		}
	}
}

// checkAtSpeed checks a player after a tick as far ahead as its speed promises, unless they took no frame.
func (r *rig) checkAtSpeed(p *player, speed int) (checked bool) {
	ahead := simulator.Time(speed) * simulator.Second / stream.TicksPerSecond
	if p.taken++; p.busy || speed > 20 {
		p.taken, ahead = 0, 0
	}
	if !p.busy {
		r.check(p, ahead)
	}
	return !p.busy
}

// decoded gives a state that was sent the catalog's code for its activity.
func (r *rig) decoded(p *player, s wire.State) wire.State {
	if r.activities == nil {
		r.activities = r.world.Catalog().Activities.IDs()
	}
	code, _ := slices.BinarySearch(r.activities, p.scene.Activities[s.Activity()])
	return s.Doing(uint8(code))
}

func (r *rig) checkEntity(p *player, e *client.Entity, ahead simulator.Time) {
	now, path := r.world.Now(), r.path(e.Resident)
	place, next := path.At(now), path.At(now+1)
	if r.drives(e.Resident) && path[0].Time == now { // The piece that ends now is no longer known.
		place.State = r.decoded(p, e.Way.At(now).State)
	}
	// After a tick of several windows, tracing a driver who is getting out begins that walk again, while the streamer goes on with it.
	if ahead == 0 && r.drives(e.Resident) && r.world.Leg(e.Resident).End-now <= simulator.Time(r.world.Catalog().Travel.GettingOutS)*simulator.Second {
		return
	}
	kept := p.view.Rect.Grown(stream.EdgeSlack + tolerance)
	if r.tick-p.lookedTick <= 3 {
		kept = kept.Grown(p.view.Rect.Size().X / stream.SidesPerLead)
	}
	if drawn := e.Way.At(now).At; p.scene.Tick != r.tick && !p.view.Rect.Contains(drawn) && !p.view.Rect.Contains(place.At) {
		return // Their despawn may be waiting for a frame.
	}
	inView := kept.Contains(place.At) && (onStorey(p.view, place.State) || onStorey(p.view, next.State))
	if !inView && (!p.view.Follows || p.view.Whom != e.Resident) {
		r.t.Fatalf("resident %d has left the view, but was not despawned: at %v they are on %v, and drawn on %v, in %+v", e.Resident, now, path, e.Way, r.world.Leg(e.Resident))
	}
	times := []simulator.Time{now, now + ahead/2, now + ahead}
	leg := r.world.Leg(e.Resident)
	passenger := leg.Phase == simulator.Riding && leg.Mode == simulator.Transit                           // Once their vehicle has arrived, its way there is no longer known.
	if behind := now - ahead/2; p.taken > 1 && !passenger && behind >= max(path[0].Time, e.Way[0].Time) { // Where a client draws.
		times = append(times, behind)
	}
	for _, t := range times {
		t = min(t, path[len(path)-1].Time)
		if off := e.Way.At(t).At.Dist(path.At(t).At); off > tolerance && e.Way.At(t+1).At.Dist(path.At(t+1).At) > tolerance { // A jump takes a millisecond.
			r.t.Fatalf("resident %d is drawn %d cm from the truth, %d ms after the frame, in %+v", e.Resident, off, t-now, r.world.Leg(e.Resident))
		}
	}
	if r.decoded(p, e.Way.At(now).State) != place.State && r.decoded(p, e.Way.At(now+1).State) != next.State {
		r.t.Fatalf("resident %d is drawn in state %#x, not %#x", e.Resident, e.Way.At(now).State, place.State)
	}
	if (e.Kind == wire.Kind_KIND_CHILD) != (r.world.Resident(e.Resident).Age < 18) {
		r.t.Fatalf("resident %d is of kind %v", e.Resident, e.Kind)
	}
}

// act does something at random that a player can, and returns the players afterwards.
func (r *rig) act(t *rapid.T, players []*player, centre geom.Point) []*player {
	shift := func(from geom.Point, most int32) geom.Point {
		return from.Add(geom.Pt(geom.Cm(rapid.Int32Range(-most, most).Draw(t, "x")), geom.Cm(rapid.Int32Range(-most, most).Draw(t, "y"))))
	}
	somebody := rapid.Map(rapid.IntRange(0, r.world.Agents()-1), func(i int) simulator.ResidentID { return simulator.ResidentID(i) })
	lods := rapid.SampledFrom([]wire.Lod{wire.Lod_LOD_FLOOR, wire.Lod_LOD_FLOOR, wire.Lod_LOD_STREET, wire.Lod_LOD_DENSITY})
	anywhere := func() stream.View {
		view := floor(geom.Around(shift(centre, 10_000), geom.Cm(rapid.SampledFrom([]int{40_000, 30_000, 15_000, 5000, 2000}).Draw(t, "radius"))), rapid.SampledFrom([]int{0, 1, 2, -1}).Draw(t, "floor"))
		view.Lod = lods.Draw(t, "lod")
		return view
	}
	if len(players) == 0 {
		return append(players, r.join(1000, anywhere()))
	}
	p := rapid.SampledFrom(players).Draw(t, "player")
	view := p.view
	switch rapid.IntRange(0, 9).Draw(t, "action") {
	case 0:
		view.Floor = rapid.IntRange(0, 2).Draw(t, "floor")
	case 1:
		view.Rect = geom.Around(shift(view.Rect.Centre(), 2000), view.Rect.Size().X/2)
	case 2:
		view = anywhere()
	case 3, 4:
		p.busy = !p.busy
	case 5:
		players = append(players, r.join(rapid.SampledFrom([]int{1000, 8}).Draw(t, "cap"), anywhere()))
	case 6:
		r.streamer.Remove(p.Viewer)
		players[slices.Index(players, p)] = r.join(1000, anywhere())
	case 7:
		view.Lod = lods.Draw(t, "lod")
	case 8:
		view.Follows, view.Whom = rapid.IntRange(0, 3).Draw(t, "unfollow") < 3, somebody.Draw(t, "whom")
	case 9: // This cuts stays short.
		for who := somebody.Draw(t, "first") % 8; int(who) < r.world.Agents(); who += 8 {
			_, err := r.world.Suggest(who, "wash")
			must(t, err)
		}
	}
	p.look(view)
	return players
}

func TestFramesEqualTheTruth(t *testing.T) {
	c := testcity.Open(t)
	var frames, complete, entities int
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, c, simulator.Options{Residents: 1500, Seed: rapid.Uint64().Draw(t, "seed"), Workers: 1})
		centre, speed := r.busiest(), 1
		var reading time.Duration // Some machines are too slow to finish a tick's work.
		slowness := rapid.SampledFrom([]time.Duration{0, 0, 20 * time.Microsecond, 200 * time.Microsecond}).Draw(t, "slowness")
		r.streamer.Stopwatch = func() time.Duration { reading += slowness; return reading }
		var players []*player
		for range 16 {
			if players = r.act(t, players, centre); rapid.IntRange(0, 3).Draw(t, "vote") == 0 {
				speed = rapid.SampledFrom(room.Speeds).Draw(t, "speed")
			}
			for range rapid.IntRange(1, 5).Draw(t, "ticks") {
				r.step(speed)
				for _, p := range players {
					if !r.checkAtSpeed(p, speed) {
						continue
					}
					if frames, entities = frames+1, entities+p.scene.Len(); !p.scene.Partial() {
						complete++
					}
				}
			}
		}
	})
	if !t.Failed() && (complete < frames/3 || entities < 5*frames) {
		t.Errorf("too little was checked: %d frames, %d complete, %d entities", frames, complete, entities)
	}
}
