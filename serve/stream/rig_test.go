package stream_test

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/client"
	"citygen/serve/motion"
	"citygen/serve/room"
	"citygen/serve/stream"
	"citygen/simulator"
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// rig is a world at the morning peak with its streamer, and the truth found by brute force.
type rig struct {
	t        failer
	world    *simulator.World
	streamer *stream.Streamer
	tick     uint32
	tracer   *motion.Tracer
	paths    map[simulator.ResidentID]motion.Path
}

func morning(t failer, c *city.City, opts simulator.Options) *simulator.World {
	world, err := simulator.New(c, opts)
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { _ = world.Close() })
	world.Advance(room.OpeningTime)
	return world
}

func newRig(t failer, c *city.City, opts simulator.Options) *rig {
	world := morning(t, c, opts)
	return &rig{t: t, world: world, streamer: stream.New(world, c.DrivingSide), tracer: motion.NewTracer(world.Walking(), c.DrivingSide), paths: map[simulator.ResidentID]motion.Path{}}
}

func (r *rig) step(speed int) {
	r.tick++
	r.world.Advance(r.world.Now() + simulator.Time(speed)*simulator.Second/stream.TicksPerSecond)
	r.streamer.Tick(r.tick)
}

// path returns a resident's whole exact path, or nil if they are not outdoors.
func (r *rig) path(who simulator.ResidentID) motion.Path {
	leg := r.world.Leg(who)
	if leg.Phase != simulator.Travelling || leg.End <= r.world.Now() {
		return nil
	}
	if known := r.paths[who]; known == nil || known[0].Time != leg.Start {
		r.paths[who] = slices.Clone(r.tracer.Exact(who, leg, leg.Start, leg.End))
	}
	return r.paths[who]
}

// inside returns where everybody in a box is.
func (r *rig) inside(box geom.Box) map[simulator.ResidentID]geom.Point {
	found := map[simulator.ResidentID]geom.Point{}
	for who := range simulator.ResidentID(r.world.Residents()) {
		if path := r.path(who); path != nil && box.Contains(path.At(r.world.Now()).At) {
			found[who] = path.At(r.world.Now()).At
		}
	}
	return found
}

// busiest returns the place with most travellers near it.
func (r *rig) busiest() (best geom.Point) {
	near := map[geom.Point]int{}
	for who := range simulator.ResidentID(r.world.Residents()) {
		if path := r.path(who); path != nil {
			at := path.At(r.world.Now()).At.Scale(1, 10_000).Scale(10_000, 1)
			if near[at]++; near[at] > near[best] {
				best = at
			}
		}
	}
	return best
}

// player decodes a viewer's frames as a client does.
type player struct {
	*stream.Viewer
	t     failer
	view  geom.Box
	busy  bool
	scene client.Scene
	bytes int
}

func (r *rig) join(entitiesMax int, view geom.Box) *player {
	p := &player{t: r.t}
	p.Viewer = r.streamer.Add(entitiesMax, p)
	p.look(view)
	return p
}

func (p *player) look(view geom.Box) { p.view = view; p.Look(stream.View{Rect: view}) }

func (p *player) Ready() bool { return !p.busy }

func (p *player) Send(_ uint32, frame []byte) {
	var message wire.ServerMessage
	if err := proto.Unmarshal(frame, &message); err != nil {
		p.t.Fatalf("%v", err)
	}
	if err := p.scene.Apply(&message); err != nil {
		p.t.Fatalf("%v", err)
	}
	p.bytes += len(frame)
}

func (p *player) shown(now simulator.Time) map[simulator.ResidentID]geom.Point {
	shown := map[simulator.ResidentID]geom.Point{}
	for e := range p.scene.All() {
		shown[e.Resident] = e.Way.At(now).At
	}
	return shown
}
