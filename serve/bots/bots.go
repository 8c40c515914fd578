// Package bots loads a server with real clients that pan over a city, and measures what they get.
package bots

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/client"
	"citygen/serve/room"
)

// Options say what load to make.
type Options struct {
	Server   *url.URL // http or https.
	Room     string   // By default, the first.
	Clients  int
	Duration time.Duration
	View     geom.Cm // The side of each view.
	Lod      wire.Lod
	Floor    int
	Speed    *int // If set, the speed that they propose and vote for. Otherwise they agree to anything.
	// Stay, if set, is about how long each stays at a time. It then leaves or is dropped, and comes back.
	Stay time.Duration
}

// Report is what the bots saw. A kilobyte is 1,000 bytes, WebSocket headers included.
type Report struct {
	Room        string   `json:"room"`
	Clients     int      `json:"clients"`
	Joins       int      `json:"joins"`
	Errors      int      `json:"errors"`      // Refusals, failures to connect and frames that made no sense.
	Disconnects int      `json:"disconnects"` // Clients that had joined, and were cut off.
	Problems    []string `json:"problems"`    // What those were, each once.
	Frames      int      `json:"frames"`
	VisibleMean float64  `json:"visible_mean"`
	// PartialShare is the share of the time in which a view did not show everybody in it.
	PartialShare float64 `json:"partial_share"`
	KBPerSMean   float64 `json:"kb_per_s_mean"`
	KBPerSMax    float64 `json:"kb_per_s_max"` // The busiest client's mean.
	// KBPerSPeak is the most that any client got in ten seconds, over ten.
	KBPerSPeak            float64 `json:"kb_per_s_peak_10s"`
	BytesPerMovingEntityS float64 `json:"bytes_per_moving_entity_s"`
	FirstFrameMsMax       float64 `json:"first_frame_ms_max"` // From connecting.
	room.Performance
}

// Run plays until the duration is over. It fails only if the server cannot be asked about the room;
// what goes wrong for a client is in the report.
func Run(ctx context.Context, opts Options) (*Report, error) {
	server := api{opts.Server}
	status, err := server.openRoom(ctx, opts.Room)
	if err != nil {
		return nil, err
	}
	places, err := server.places(ctx, status.CityDigest)
	if err != nil {
		return nil, err
	}

	playing, stop := context.WithTimeout(ctx, opts.Duration)
	defer stop()
	opts.Room = status.ID
	bots, tag := make([]bot, opts.Clients), rand.Text()[:4] // The tag keeps the nicknames of two runs apart.
	var running sync.WaitGroup
	for i := range bots {
		bots[i] = bot{options: &opts, nickname: fmt.Sprintf("bot %d %s", i+1, tag), camera: NewCamera(i, places, opts.View), settled: unsettled}
		running.Go(func() { bots[i].play(playing) })
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	report := summarise(status.ID, bots)
	settled := slices.MinFunc(bots, func(a, b bot) int { return cmp.Compare(a.settled, b.settled) }).settled
	if settled == unsettled && opts.Speed != nil && report.Joins > 0 {
		settled = status.Tick
		report.fail(fmt.Errorf("the vote for speed %d did not pass", *opts.Speed))
	}
	after, err := server.room(ctx, status.ID, settled)
	if report.Performance = after.Performance; err != nil {
		report.fail(err)
	}
	return report, nil
}

func (r *Report) fail(err error) { r.Errors, r.Problems = r.Errors+1, append(r.Problems, err.Error()) }

func summarise(roomID string, bots []bot) *Report {
	r := &Report{Room: roomID, Clients: len(bots), Problems: []string{}}
	var bytes, watched float64
	var seconds tally
	for _, b := range bots {
		if b.cutOff {
			r.Disconnects++
		}
		if b.failure != nil {
			if !b.cutOff || !errors.Is(b.failure, client.ErrDisconnected) {
				r.Errors++
			}
			r.Problems = append(r.Problems, b.failure.Error())
		}
		rate := ratio(float64(b.bytes)/1000, b.played.Seconds())
		r.KBPerSMean, r.KBPerSMax = r.KBPerSMean+rate/float64(len(bots)), max(r.KBPerSMax, rate)
		r.KBPerSPeak = max(r.KBPerSPeak, float64(b.window.peak)/1000/peakWindow.Seconds())
		r.FirstFrameMsMax = max(r.FirstFrameMsMax, float64(b.firstFrame.Microseconds())/1000)
		r.Frames, r.Joins = r.Frames+b.frames, r.Joins+b.joins
		bytes, watched = bytes+float64(b.bytes), watched+b.watched
		seconds.add(b.seconds, 1)
	}
	r.VisibleMean, r.PartialShare = ratio(seconds.visible, watched), ratio(seconds.partial, watched)
	r.BytesPerMovingEntityS = ratio(bytes, seconds.moving)
	slices.Sort(r.Problems)
	r.Problems = slices.Compact(r.Problems)
	return r
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
