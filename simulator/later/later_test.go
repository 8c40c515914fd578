package later_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"citygen/simulator/later"
)

func TestAResultDoesNotWaitForEarlierWork(t *testing.T) {
	var q later.Queue
	gate, runs := make(chan struct{}), 0
	later.Do(&q, func() struct{} { return <-gate })
	second := later.Do(&q, func() int { runs++; return 7 })
	got := second()
	close(gate)
	if q.Close(); got != 7 || second() != 7 || runs != 1 {
		t.Errorf("got %d from %d runs", got, runs)
	}
}

func TestAPanicReachesOnlyWhoeverAsks(t *testing.T) {
	var q later.Queue
	began := make(chan struct{})
	result := later.Do(&q, func() int { close(began); panic("broken") })
	<-began
	q.Close()
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	result()
}

func TestHeldWorkBeginsOnlyOnRelease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q later.Queue
		var done atomic.Bool
		q.Hold()
		later.Do(&q, func() bool { return done.Swap(true) })
		synctest.Wait()
		early := done.Load()
		q.Release()
		if synctest.Wait(); early || !done.Load() {
			t.Errorf("done before: %v, and after: %v", early, done.Load())
		}
	})
}
