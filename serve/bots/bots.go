// Package bots loads a server with real clients that pan over a city, and measures what they get.
package bots

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"citygen/internal/geom"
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
	Speed    *int    // If set, the speed that the room has to run at.
}

// Report is what the bots saw. A kilobyte is 1,000 bytes, WebSocket headers included.
type Report struct {
	Room        string   `json:"room"`
	Clients     int      `json:"clients"`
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
	if opts.Speed != nil && *opts.Speed != status.Speed {
		return nil, fmt.Errorf("room %s runs at speed %d and takes no votes; start the server with --speed %d", status.ID, status.Speed, *opts.Speed)
	}
	places, err := server.places(ctx, status.CityDigest)
	if err != nil {
		return nil, err
	}
	before, err := server.room(ctx, status.ID, status.Tick)
	if err != nil {
		return nil, err
	}

	playing, stop := context.WithTimeout(ctx, opts.Duration)
	defer stop()
	opts.Room = status.ID
	bots := make([]bot, opts.Clients)
	var running sync.WaitGroup
	for i := range bots {
		running.Go(func() { bots[i].play(playing, i, opts, places) })
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	report := summarise(status.ID, bots)
	after, err := server.room(ctx, status.ID, before.Tick)
	if report.Performance = after.Performance; err != nil {
		report.Errors, report.Problems = report.Errors+1, append(report.Problems, err.Error())
	}
	return report, nil
}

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
		r.Frames += b.frames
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
