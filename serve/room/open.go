package room

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/schemas/wire"
	"citygen/serve/saves"
	"citygen/serve/stream"
	"citygen/simulator"
)

// firstTick is the world as the room opens. It takes no game time, and lets a frame be sent at once.
const firstTick = 1

// open brings the world to where play stopped, or a new one to OpeningTime.
func (r *Room) open(ctx context.Context) error {
	began := time.Now()
	stopwatch := func() time.Duration { return time.Since(began) }
	found, err := r.recoverWorld(ctx, simulator.Options{Stopwatch: stopwatch, Extend: r.options.Extend})
	if err != nil {
		return err
	}
	if r.streamer, err = stream.Open(r.world, r.options.City); err != nil {
		return err
	}
	r.streamer.Stopwatch = stopwatch
	r.world.SubscribeEvents(r.noteEvent)
	r.info = r.describe()
	r.clock = clock{tick: firstTick, speed: found.Clock.Speed, achieved: float64(found.Clock.Speed)}
	r.streamer.Tick(firstTick, 0)
	r.roster = roster{news: perMinute(newsPerMinute), emptySince: time.Now()}
	r.holdPlaces()
	r.recorder = newRecorder(found, r.options.RoomInterventions)
	if found.Current {
		r.saver.holds, r.saver.began = r.moment(), time.Now()
	}
	r.publish(func(f *Figures) {
		f.State, f.Progress, f.Speed, f.Packs, f.LastSave = Open, 1, r.clock.speed, r.info.Packs, time.Now()
		f.Residents, f.Tick, f.TimeMs = r.world.Residents(), firstTick, int64(r.world.Now())
	})
	close(r.opened)
	slog.Info("opened a room", "room", r.id, "clock", r.world.Now().String(), "residents", r.world.Residents(), "seconds", stopwatch().Seconds())
	return nil
}

func (r *Room) recoverWorld(ctx context.Context, opts simulator.Options) (*saves.Recovered, error) {
	endTurn := func() {}
	defer func() { endTurn() }()
	found, err := r.options.Kept.Recover(r.options.City, opts, func() (_ *simulator.World, err error) {
		select {
		case r.options.Turn <- struct{}{}:
			endTurn = func() { <-r.options.Turn }
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if opts.Catalog, err = r.options.Packs(); err != nil {
			return nil, err
		}
		opts.Seed, opts.Residents = r.options.Kept.Spec.Seed, r.options.Kept.Spec.Residents
		return simulator.New(r.options.City, opts)
	})
	if err != nil {
		return nil, err
	}
	r.world = found.World
	start, end := r.world.Now(), max(simulator.Time(found.Clock.Time), OpeningTime)
	for ctx.Err() == nil {
		if found.Replay.Advance(min(r.world.Now()+simulator.Minute, end)); r.world.Now() == end {
			return found, nil
		}
		r.publish(func(f *Figures) {
			f.Residents, f.TimeMs, f.Progress = r.world.Residents(), int64(r.world.Now()), float64(r.world.Now()-start)/float64(end-start)
		})
	}
	return nil, ctx.Err()
}

func (r *Room) describe() *wire.RoomInfo {
	spec, packs := &r.options.Kept.Spec, r.world.Catalog()
	info := &wire.RoomInfo{
		Id: r.id, CityName: spec.CityName, CityDigest: spec.City, Seed: r.world.Seed(), Residents: uint32(r.world.Residents()), TickMs: uint32(TickPeriod.Milliseconds()),
	}
	for _, pack := range packs.Packs {
		info.Packs = append(info.Packs, pack.ID)
	}
	for _, speed := range Speeds {
		info.Speeds = append(info.Speeds, uint32(speed))
	}
	if r.options.intervening() {
		info.Suggestions = slices.DeleteFunc(slices.Clone(packs.Activities.IDs()), func(id string) bool {
			return !packs.Activities[id].Suggestible() || packs.Activities[id].Where == catalog.AtIncident
		})
		info.Incidents = incidentOffers(packs)
	}
	return info
}

// ManifestURL returns the path at which a server gives out a city's manifest.
func ManifestURL(c *city.City) string { return "/cities/" + c.Digest + "/" + city.ManifestPath }
