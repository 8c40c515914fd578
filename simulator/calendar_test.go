package simulator

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCalendarGivesEventsInTimeThenResidentOrder(t *testing.T) {
	type entry struct {
		at  Time
		who ResidentID
	}
	rapid.Check(t, func(t *rapid.T) {
		start := Time(rapid.IntRange(0, 3*wheelWindows).Draw(t, "window")) * Window
		var c calendar
		var want, got []entry
		for who := range ResidentID(rapid.IntRange(0, 300).Draw(t, "count")) {
			at := start + Time(rapid.OneOf(rapid.Int64Range(0, int64(3*Window)), rapid.Int64Range(0, int64(horizon))).Draw(t, "in"))
			c.add(at, 1000-who)
			want = append(want, entry{at, 1000 - who})
		}
		slices.SortFunc(want, func(a, b entry) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.who, b.who)) })
		for window := start; window <= start+horizon; window += Window {
			for _, e := range c.take(nil, window) {
				got = append(got, entry{window + e.offset(), e.who()})
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCalendarReusesItsChunks(t *testing.T) {
	var c calendar
	for window := range Time(1000) {
		for who := range ResidentID(100) {
			c.add(window*Window, who)
		}
		c.take(nil, window*Window)
	}
	if c.used > 100/chunkEvents+1 {
		t.Errorf("%d chunks for 100 events at a time", c.used)
	}
}
