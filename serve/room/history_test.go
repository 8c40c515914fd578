package room

import (
	"testing"
	"time"

	"citygen/simulator"
)

func TestPerformanceOfTheRememberedTicks(t *testing.T) {
	var h history
	for i := range historyTicks + 500 {
		h.add(tickRecord{time.Time{}.Add(time.Duration(i) * 2 * TickPeriod), time.Duration(i%100+1) * time.Millisecond, simulator.Time(i) * 6 * simulator.Second})
	}
	if got, want := h.performance(), (Performance{historyTicks, 50, 99, 100, 30}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
