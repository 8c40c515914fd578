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
	const residents, span = 2 * wheelWindows * sweptRun, 3 * wheelWindows * Window
	rapid.Check(t, func(t *rapid.T) {
		start := Time(rapid.IntRange(0, 3*wheelWindows).Draw(t, "window")) * Window
		c := calendar{unswept: uint64(start / Window)}
		var want, got []entry
		for _, who := range rapid.SliceOfDistinct(rapid.IntRange(0, residents-1), rapid.ID).Draw(t, "residents") {
			want = append(want, entry{start + Time(rapid.Int64Range(0, int64(span)).Draw(t, "in")), ResidentID(who)})
			c.add(want[len(want)-1].at, ResidentID(who))
		}
		slices.SortFunc(want, func(a, b entry) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.who, b.who)) })
		for window := start; window <= start+span; window += Window {
			c.sweep(residents, func(first, end int) {
				for _, e := range want {
					if first <= int(e.who) && int(e.who) < end && e.at >= window {
						c.add(e.at, e.who)
					}
				}
			})
			for _, e := range c.take(nil, window) {
				got = append(got, entry{window + e.offset(), e.who()})
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestManyEventsAreSorted(t *testing.T) {
	events := rapid.Custom(func(t *rapid.T) event {
		return newEvent(Time(rapid.Int64Range(0, int64(Window-1)).Draw(t, "offset")), ResidentID(rapid.Uint32().Draw(t, "who")))
	})
	rapid.Check(t, func(t *rapid.T) {
		jumbled := rapid.SliceOfN(events, 60, 400).Draw(t, "events")
		got := slices.Clone(jumbled)
		if sortEvents(got, jumbled); !slices.Equal(got, slices.Sorted(slices.Values(jumbled))) {
			t.Fatal(got)
		}
	})
}

func TestCalendarReusesItsChunks(t *testing.T) {
	var c calendar
	for window := range Time(1000) {
		c.sweep(0, nil)
		for who := range ResidentID(100) {
			c.add(window*Window, who)
		}
		c.take(nil, window*Window)
	}
	if c.used != 100/chunkEvents {
		t.Errorf("%d chunks for 100 events at a time", c.used)
	}
}
