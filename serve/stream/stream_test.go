package stream_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"citygen/internal/geom"
	"citygen/internal/testkit/testcity"
	"citygen/serve/room"
	"citygen/serve/stream"
	"citygen/simulator"
)

const tolerance geom.Cm = 25

// check compares a player's scene with the truth, now and as far ahead as they have been told.
func (r *rig) check(p *player, ahead simulator.Time) {
	now, shown := r.world.Now(), p.shown(r.world.Now())
	if r.tick-p.scene.Tick >= stream.TicksPerSecond || p.scene.Tick == r.tick && p.scene.Time != now || len(shown) != p.scene.Len() {
		r.t.Fatalf("the scene has %d residents in %d entities at %v, and the time is %v", len(shown), p.scene.Len(), p.scene.Time, now)
	}
	for e := range p.scene.All() {
		path := r.path(e.Resident)
		if path == nil || !p.view.Grown(stream.EdgeSlack+tolerance).Contains(path.At(now).At) {
			r.t.Fatalf("resident %d has left the view, but was not despawned", e.Resident)
		}
		for _, t := range []simulator.Time{now, now + ahead/2, now + ahead} {
			if off := e.Way.At(t).At.Dist(path.At(t).At); off > tolerance {
				r.t.Fatalf("resident %d is drawn %d cm from the truth, %d ms after the frame", e.Resident, off, t-now)
			}
		}
		if level := e.Way.At(now).Level; level != path.At(now).Level && level != path.At(now+1).Level {
			r.t.Fatalf("resident %d is drawn on level %d, not %d", e.Resident, level, path.At(now).Level)
		}
	}
	if p.scene.Partial {
		return
	}
	for who, at := range r.inside(p.view.Grown(-tolerance)) {
		if _, ok := shown[who]; !ok {
			r.t.Fatalf("resident %d is at %v in the view %v, but missing from a complete frame", who, at, p.view)
		}
	}
}

func TestFramesEqualTheTruth(t *testing.T) {
	c := testcity.Open(t)
	var frames, complete, entities int
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, c, simulator.Options{Residents: 2000, Seed: rapid.Uint64().Draw(t, "seed"), Workers: 1})
		shift := func(from geom.Point, most int32) geom.Point {
			return from.Add(geom.Pt(geom.Cm(rapid.Int32Range(-most, most).Draw(t, "x")), geom.Cm(rapid.Int32Range(-most, most).Draw(t, "y"))))
		}
		centre, speed := r.busiest(), 1
		anywhere := func() geom.Box {
			return geom.Around(shift(centre, 10_000), geom.Cm(rapid.Int32Range(10_000, 50_000).Draw(t, "radius")))
		}
		players := []*player{r.join(1000, anywhere())}
		for range 16 {
			switch p := rapid.SampledFrom(players).Draw(t, "player"); rapid.IntRange(0, 6).Draw(t, "action") {
			case 0:
				speed = rapid.SampledFrom(room.Speeds).Draw(t, "speed")
			case 1:
				p.look(geom.Around(shift(p.view.Centre(), 2000), p.view.Size().X/2))
			case 2:
				p.look(anywhere())
			case 3, 4:
				p.busy = !p.busy
			case 5:
				players = append(players, r.join(rapid.SampledFrom([]int{1000, 8}).Draw(t, "cap"), anywhere()))
			case 6:
				r.streamer.Remove(p.Viewer)
				players[slices.Index(players, p)] = r.join(1000, anywhere())
			}
			for range rapid.IntRange(1, 5).Draw(t, "ticks") {
				r.step(speed)
				for _, p := range players {
					if p.busy {
						continue
					}
					ahead := simulator.Time(0)
					if speed <= 20 {
						ahead = simulator.Time(speed) * simulator.Second / stream.TicksPerSecond
					}
					r.check(p, ahead)
					if frames, entities = frames+1, entities+p.scene.Len(); !p.scene.Partial {
						complete++
					}
				}
			}
		}
	})
	if complete < frames/2 || entities < 5*frames {
		t.Errorf("too little was checked: %d frames, %d complete, %d entities", frames, complete, entities)
	}
}

func TestLongTripsAreFollowedToTheirEnd(t *testing.T) {
	c := testcity.Open(t)
	r := newRig(t, c, simulator.Options{Residents: 600, Workers: 1})
	steady := r.join(1000, geom.Around(r.busiest(), 400*geom.Metre))
	for r.world.Now() < room.OpeningTime+simulator.Hour {
		r.step(20)
		if r.check(steady, 0); steady.scene.Partial {
			t.Fatalf("a view of %d was incomplete at %v", steady.scene.Len(), r.world.Now())
		}
	}
}

func TestOverfullViewIsStableAndCentral(t *testing.T) {
	const limit = 100
	r := newRig(t, testcity.Open(t), simulator.Options{Residents: 200_000, Workers: 1})
	centre := r.busiest()
	p := r.join(limit, geom.Around(centre, 150*geom.Metre))
	var before map[simulator.ResidentID]geom.Point
	left, changes := map[simulator.ResidentID]uint32{}, 0
	for range 600 {
		r.step(1)
		shown := p.shown(r.world.Now())
		if len(shown) > limit || r.tick > 10 && len(shown) < limit*9/10 || !p.scene.Partial {
			t.Fatalf("tick %d shows %d of at most %d, partial %v", r.tick, len(shown), limit, p.scene.Partial)
		}
		for who := range before {
			if _, stays := shown[who]; !stays {
				left[who], changes = r.tick, changes+1
			}
		}
		for who := range shown {
			if _, stayed := before[who]; !stayed && left[who] != 0 && r.tick-left[who] < 50 {
				t.Fatalf("resident %d went at tick %d, and was back at %d", who, left[who], r.tick)
			}
		}
		before = shown
	}
	r.check(p, 0)
	if changes > 2*limit {
		t.Errorf("%d entities were replaced in a minute", changes)
	}
	var distances []geom.Cm
	for _, at := range r.inside(p.view) {
		distances = append(distances, at.Dist(centre))
	}
	slices.Sort(distances)
	if len(distances) < 4*limit {
		t.Fatalf("only %d are in the view", len(distances))
	}
	for who, at := range before {
		if at.Dist(centre) > distances[limit]*3/2+20*geom.Metre {
			t.Errorf("resident %d is %d cm from the centre, though %d are within %d", who, at.Dist(centre), limit, distances[limit])
		}
	}
}

func TestFastViewThinsToItsBytes(t *testing.T) {
	r := newRig(t, testcity.Open(t), simulator.Options{Residents: 150_000, Workers: 1})
	p := r.join(5000, geom.Around(r.busiest(), 1000*geom.Metre))
	totals := []int{0}
	for range 160 {
		r.step(60)
		totals = append(totals, p.bytes)
		if got := p.bytes - totals[max(len(totals)-1-10*stream.TicksPerSecond, 0)]; got > 1_000_000 {
			t.Fatalf("%d bytes in the ten seconds to tick %d", got, r.tick)
		}
	}
	if n := p.scene.Len(); n < 500 || n > 3000 || !p.scene.Partial || p.scene.Tick != r.tick {
		t.Errorf("the view ends with %d entities at tick %d of %d", n, p.scene.Tick, r.tick)
	}
}

func TestWalkersCostThreeBytesASecond(t *testing.T) {
	r := newRig(t, testcity.Open(t), simulator.Options{Residents: 20_000, Workers: 1})
	p := r.join(1000, geom.Around(r.busiest(), 150*geom.Metre))
	entityTicks := 0
	for range 1200 {
		r.step(1)
		entityTicks += p.scene.Len()
	}
	if rate := float64(p.bytes) * stream.TicksPerSecond / float64(entityTicks); !(rate <= 3) {
		t.Errorf("%.2f bytes a second for each of %d walkers", rate, entityTicks/1200)
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	c := testcity.Open(t)
	r := newRig(t, c, simulator.Options{Residents: 5000, Seed: 5, Workers: 2})
	p := r.join(1000, geom.Around(r.busiest(), 300*geom.Metre))
	for _, speed := range room.Speeds {
		for range 20 {
			r.step(speed)
		}
	}
	alone := morning(t, c, simulator.Options{Residents: 5000, Seed: 5, Workers: 1})
	before := alone.Hash()
	alone.Advance(r.world.Now())
	if p.scene.Len() == 0 || alone.Hash() == before {
		t.Fatal("nothing happened")
	}
	if r.world.Hash() != alone.Hash() {
		t.Errorf("the hash is %s with a viewer and two workers, and %s alone with one", r.world.Hash(), alone.Hash())
	}
}

func TestOverdueTickPutsWorkOffAndStarvesNobody(t *testing.T) {
	r := newRig(t, testcity.Open(t), simulator.Options{Residents: 5000, Workers: 1})
	var reading time.Duration
	r.streamer.Stopwatch = func() time.Duration { reading += time.Second; return reading }
	view := geom.Around(r.busiest(), 150*geom.Metre)
	players := []*player{r.join(1000, view), r.join(1000, view), r.join(1000, view)}
	filled := func() (count int) {
		for _, p := range players {
			if r.check(p, 0); !p.scene.Partial && p.scene.Len() > 0 {
				count++
			}
		}
		return count
	}
	for want := 1; want <= len(players); want++ {
		if r.step(1); filled() != want {
			t.Fatalf("%d views are filled after %d overdue ticks", filled(), want)
		}
	}
}
