package bots

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/client"
)

const peakWindow = 10 * time.Second

// bot is one client's tally.
type bot struct {
	failure error
	cutOff  bool

	played, firstFrame time.Duration
	bytes              int64
	frames, partial    int
	visible            int     // Summed over frames.
	entitySeconds      float64 // Of real time, for entities that were moving.
	window             window
}

func (b *bot) play(ctx context.Context, number int, opts Options, places []geom.Point) {
	began := time.Now()
	c, err := client.Join(ctx, opts.Server, opts.Room, fmt.Sprintf("bot %d", number+1))
	if err != nil {
		b.failure = fmt.Errorf("joining: %w", err)
		return
	}
	defer c.Close()
	err = b.watch(ctx, c, NewCamera(number, places, opts.View), began)
	b.played, b.bytes = time.Since(began), c.Received
	if errors.Is(err, context.DeadlineExceeded) && b.frames == 0 {
		b.failure = errors.New("no frame came before the time was over")
	} else if ctx.Err() == nil {
		refusal, refused := errors.AsType[*wire.Error](err)
		b.failure, b.cutOff = err, errors.Is(err, client.ErrDisconnected) || refused && refusal.Code != wire.ErrorCode_ERROR_CODE_BAD_VIEW
	}
}

func (b *bot) watch(ctx context.Context, c *client.Client, camera *Camera, began time.Time) error {
	if err := c.Look(camera.View()); err != nil {
		return err
	}
	for last := time.Duration(0); ; {
		if err := c.NextFrame(ctx); err != nil {
			return err
		}
		now := time.Since(began)
		if b.frames == 0 {
			b.firstFrame, last = now, now
		}
		b.count(&c.Scene, now-last)
		b.window.add(now, c.Received)
		if camera.Pan(now - last) {
			_ = c.Look(camera.View()) // If the server has gone, the next frame tells why.
		}
		last = now
	}
}

func (b *bot) count(scene *client.Scene, elapsed time.Duration) {
	b.frames, b.visible = b.frames+1, b.visible+scene.Len()
	if scene.Partial {
		b.partial++
	}
	for e := range scene.All() {
		if e.Way[0].At != e.Way[len(e.Way)-1].At {
			b.entitySeconds += elapsed.Seconds()
		}
	}
}

// window finds the most bytes received in any peakWindow.
type window struct {
	readings []reading
	before   int64 // The total before the first of them.
	peak     int64
}

type reading struct {
	at    time.Duration
	total int64
}

func (w *window) add(at time.Duration, total int64) {
	for w.readings = append(w.readings, reading{at, total}); at-w.readings[0].at >= peakWindow; w.readings = w.readings[1:] {
		w.before = w.readings[0].total
	}
	w.peak = max(w.peak, total-w.before)
}
