package bots

import (
	"context"
	"errors"
	"fmt"
	"time"

	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/serve/client"
	"citygen/serve/room"
)

const peakWindow = 10 * time.Second

// bot is one client's tally.
type bot struct {
	failure error
	cutOff  bool

	played, firstFrame time.Duration
	bytes              int64
	frames             int
	last               tally   // The scene of the last frame.
	seconds            tally   // Each scene's tally, times the real seconds for which it stood.
	watched            float64 // Those seconds.
	window             window
}

// tally is a scene in figures.
type tally struct{ visible, moving, partial float64 }

func (t *tally) add(other tally, weight float64) {
	t.visible, t.moving, t.partial = t.visible+other.visible*weight, t.moving+other.moving*weight, t.partial+other.partial*weight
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
	for last := time.Since(began); ; {
		wait, cancel := context.WithTimeout(ctx, room.TickPeriod) // A quiet view gets few frames, and must still pan.
		err := c.NextFrame(wait)
		cancel()
		if err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded)) {
			return err
		}
		now := time.Since(began)
		if b.frames > 0 {
			b.seconds.add(b.last, (now - last).Seconds())
			b.watched += (now - last).Seconds()
		}
		if err == nil {
			b.count(&c.Scene, now)
			b.window.add(now, c.Received)
		}
		if camera.Pan(now - last) {
			_ = c.Look(camera.View()) // If the server has gone, the next frame tells why.
		}
		last = now
	}
}

func (b *bot) count(scene *client.Scene, now time.Duration) {
	if b.frames == 0 {
		b.firstFrame = now
	}
	b.frames, b.last = b.frames+1, tally{visible: float64(scene.Len())}
	if scene.Partial {
		b.last.partial = 1
	}
	for e := range scene.All() {
		if e.Way[0].At != e.Way[len(e.Way)-1].At {
			b.last.moving++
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
