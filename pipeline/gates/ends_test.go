package gates

import (
	"testing"

	"citygen/geometry/geom"
	"citygen/pipeline/streets/roads"
)

func TestTwoEndsOfAWayAtOnePointAreOrderedByHeading(t *testing.T) {
	pieces := make([]roads.Road, 2)
	for i, inner := range []geom.Point{geom.Pt(-5000, 5000), geom.Pt(5000, 5000)} {
		pieces[i].Kind, pieces[i].Line, pieces[i].Nodes = roads.Street, geom.Line{inner, {}}, []int64{int64(i + 1), 0}
	}
	one, other := looseEnds(&roads.Network{Roads: pieces}), looseEnds(&roads.Network{Roads: []roads.Road{pieces[1], pieces[0]}})
	if len(one) != 4 {
		t.Fatalf("%d ends", len(one))
	}
	for i := range one {
		if one[i].outwards != other[i].outwards {
			t.Errorf("end %d heads %v, or else %v", i, one[i].outwards, other[i].outwards)
		}
	}
}
