package heaplimit

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheLimitFollowsTheLiveHeapUpToTheMost(t *testing.T) {
	const most = 4 * least
	runtime.GC() // An earlier round has left a large heap on record.
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() { Follow(ctx, most); close(done) }()
	await := func(low, high int64) {
		for began := time.Now(); debug.SetMemoryLimit(-1) < low || debug.SetMemoryLimit(-1) > high; time.Sleep(period) {
			if runtime.GC(); time.Since(began) > time.Minute {
				t.Fatalf("the limit is %d, not %d to %d", debug.SetMemoryLimit(-1), low, high)
			}
		}
	}
	await(least, least)
	first := make([]byte, least) // It is never touched, so it takes no memory.
	await(least+least/10, least+least/2)
	second := make([]byte, most)
	await(most, most)
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
	stop()
	<-done
	await(math.MaxInt64, math.MaxInt64)
}
