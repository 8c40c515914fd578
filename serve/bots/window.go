package bots

import "time"

const peakWindow = 10 * time.Second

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
