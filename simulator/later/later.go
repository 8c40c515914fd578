// Package later does work in the background that a world does not need at once. Whoever needs a
// result waits for it, or does the work if it has not begun, so timing never changes an outcome.
package later

import (
	"sync"
	"sync/atomic"
)

// Queue does one piece of work at a time, which leaves the other CPUs to the world. The zero value is ready.
type Queue struct {
	last    chan struct{} // Closed once the latest piece is over.
	closing atomic.Bool
}

// Do queues work, and returns a function that gives its result on any goroutine. Only that function
// passes on a panic. Calls of Do and Close on one queue must not overlap.
func Do[T any](q *Queue, work func() T) func() T {
	result, before, over := sync.OnceValue(work), q.last, make(chan struct{})
	q.last = over
	go func() {
		defer close(over)
		defer func() { _ = recover() }()
		if before != nil {
			<-before
		}
		if !q.closing.Load() {
			result()
		}
	}()
	return result
}

// Close waits for the work in hand, and drops the rest.
func (q *Queue) Close() {
	if q.closing.Store(true); q.last != nil {
		<-q.last
	}
}
