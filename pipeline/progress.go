package pipeline

import (
	"context"
	"slices"
	"sync"

	"citygen/internal/parallel"
)

// Progress is how far a stage has got. Total is 0 while the stage cannot tell.
type Progress struct {
	Stage       string
	Done, Total int64
}

// Share returns how much of the whole build is done, from 0 to 1, as if all stages took equally long.
func (p Progress) Share() float64 {
	before := slices.IndexFunc(stages, func(s stage) bool { return s.name == p.Stage })
	if before < 0 { // The download comes before them all.
		return 0
	}
	return (float64(before) + float64(p.Done)/float64(max(p.Total, p.Done, 1))) / float64(len(stages))
}

// meter passes on progress from any goroutine, one call at a time.
type meter struct {
	mu   sync.Mutex
	now  Progress
	tell func(Progress)
}

func (m *meter) update(change func(*Progress)) {
	if m.tell == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.now)
	m.tell(m.now)
}

func (m *meter) begin(stage string) { m.update(func(p *Progress) { *p = Progress{Stage: stage} }) }

func (m *meter) set(done, total int64) {
	m.update(func(p *Progress) { p.Done, p.Total = done, total })
}

// each does count pieces of work, such as tiles, on the build's workers, and shows their progress.
func (b *build) each(ctx context.Context, count int, do func(worker, i int) error) error {
	b.meter.set(0, int64(count))
	return parallel.Try(ctx, b.Workers, count, func(worker, i int) error {
		defer b.meter.update(func(p *Progress) { p.Done++ })
		return do(worker, i)
	})
}
