package render

import (
	"strings"
	"testing"

	"citygen/formats/pack"
	"citygen/internal/osmid"
	"citygen/internal/testkit/testcity"
)

func TestDrawsAFloorPlan(t *testing.T) {
	c, house, kinds := testcity.FromXML(t, testcity.Hamlet), osmid.Ref{Type: osmid.Way, ID: 10}, pack.Core().RoomKinds
	plan := mustDraw(t, c, Options{Building: house, Floor: new(0), Size: 900})
	for name, pixels := range map[string]int{
		"walls": count(plan, wallColour), "windows": count(plan, glassColour), "bathroom": count(plan, kinds["bathroom"].Colour),
		"sofa": count(plan, pack.Core().Objects["sofa"].Look[1].Colour), "labels": count(plan, ink),
	} {
		if pixels < 20 {
			t.Errorf("%s: %d pixels", name, pixels)
		}
	}
	if _, err := Draw(t.Context(), c, Options{Floor: new(40)}); err == nil || !strings.Contains(err.Error(), "no building in view") {
		t.Errorf("a floor that no building has: got %v", err)
	}
	for _, floor := range []int{-1, 40} {
		if _, err := Draw(t.Context(), c, Options{Building: house, Floor: &floor}); err == nil {
			t.Errorf("floor %d: no error", floor)
		}
	}
}
