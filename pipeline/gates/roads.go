package gates

import (
	"cmp"
	"slices"

	"citygen/formats/city"
	"citygen/formats/osmid"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
	"citygen/navigation/walk/walkgraph"
	"citygen/pipeline/streets/roads"
)

// looseEnd is an end of a road that no other road carries on from.
type looseEnd struct {
	road         *roads.Road
	at, outwards geom.Point
	clipped      bool // By the city's span.
}

// looseEnds includes the point where the two carriageways of a divided road end together.
func looseEnds(network *roads.Network) (found []looseEnd) {
	ends := map[int64][]looseEnd{}
	for i := range network.Roads {
		r := &network.Roads[i]
		if length := r.Line.Len(); r.Kind == roads.Street || r.Kind == roads.Ferry {
			const bearingLength = 100 * geom.Metre
			for point, along := range map[int]geom.Cm{0: min(bearingLength, length), len(r.Line) - 1: max(length-bearingLength, 0)} {
				inner, _ := r.Line.At(along)
				ends[r.Nodes[point]] = append(ends[r.Nodes[point]], looseEnd{r, r.Line[point], r.Line[point].Sub(inner), r.Nodes[point] == 0})
			}
		}
	}
	uses := make(map[int64]int, len(ends))
	for i := range network.Roads {
		if r := &network.Roads[i]; r.Role != roads.Crossing {
			for _, node := range r.Nodes {
				if _, isEnd := ends[node]; isEnd {
					uses[node]++
				}
			}
		}
	}
	for node, here := range ends {
		if node == 0 || uses[node] == 1 || uses[node] == 2 && len(here) == 2 && sideBySide(here[0].outwards, here[1].outwards) {
			found = append(found, here...)
		}
	}
	// A way that touches the edge of the span has two ends at one point.
	slices.SortFunc(found, func(a, b looseEnd) int {
		return cmp.Or(a.road.Ref.Compare(b.road.Ref), a.at.Compare(b.at), a.outwards.Compare(b.outwards))
	})
	return found
}

func sideBySide(a, b geom.Point) bool { return a.Dot(b) > geom.Abs(a.Cross(b)) }

// roadGates returns the loose ends that cars can reach, and that are cuts and not true ends. All serve the largest settlement.
func roadGates(t Town) (found []gate) {
	links, doors := reachableLinks(t.Motor), geom.NewIndex(len(t.Doors), func(i int) geom.Box { return geom.Around(t.Walking.At(t.Doors[i]), 0) })
	settlement, corrected := largestSettlement(t), map[osmid.Ref]bool{}
	for _, end := range looseEnds(t.Roads) {
		way := end.road.Ref
		g := gate{
			identity: [2]uint64{way.Key(), uint64(city.HeadingOf(end.outwards) / 180)}, kind: city.RoadGate, osmID: way.ID, at: end.at, outwards: end.outwards,
			settlement: settlement, onFoot: slices.Contains(t.Catalog.RoadClasses[end.road.Class].Modes, "foot"), in: city.NoLink, out: city.NoLink, stop: city.NoStop,
		}
		class, lanes := t.Catalog.GateClasses[end.road.Class], 0
		if link, ok := links.inwards[linkEnd{way.ID, end.at}]; ok {
			g.in, lanes = link, lanes+int(t.Motor.Links.Lanes[link])
		}
		if link, ok := links.outwards[linkEnd{way.ID, end.at}]; ok {
			g.out, lanes = link, lanes+int(t.Motor.Links.Lanes[link])
		}
		if capacity, given := t.Catalog.Gates[way]; given && lanes > 0 {
			g.capacity, corrected[way] = capacity, true
		} else if !t.Whole && (end.clipped || class.Through && !surrounded(t, doors, end.at)) && (end.road.Kind == roads.Ferry || !facesSea(t, end)) {
			g.capacity = class.LaneAnHour * lanes / 2
		}
		if g.capacity > 0 {
			found = append(found, g)
			t.Report.Add(codeGate, way)
		}
	}
	for way := range t.Catalog.Gates {
		if !corrected[way] {
			t.Report.Add(codeGateUnused, way)
		}
	}
	return found
}

// surrounded reports whether there are buildings on every side of a point, which is then no edge of the map.
func surrounded(t Town, doors *geom.Index, at geom.Point) bool {
	const near, far = 60 * geom.Metre, 600 * geom.Metre
	var sides [6]bool
	for i := range doors.Touching(geom.Around(at, far)) {
		if offset := t.Walking.At(t.Doors[i]).Sub(at); offset.Len() > near {
			sides[int(city.HeadingOf(offset))*len(sides)/360] = true
		}
	}
	return !slices.Contains(sides[:], false)
}

// facesSea reports whether a road on the ground ends at the shore.
func facesSea(t Town, end looseEnd) bool {
	ahead := end.at.Add(end.outwards.WithLen(250 * geom.Metre))
	return end.road.Level == 0 && slices.ContainsFunc(t.Sea, func(sea geom.Polygon) bool { return sea.Contains(ahead) })
}

func largestSettlement(t Town) (largest walkgraph.Component) {
	buildings := map[walkgraph.Component]int{}
	for _, door := range t.Doors {
		settlement := t.Walking.Component(door)
		if buildings[settlement]++; buildings[settlement] > buildings[largest] {
			largest = settlement
		}
	}
	return largest
}

// linkEnd is a point of a way.
type linkEnd struct {
	way int64
	at  geom.Point
}

// gateLinks are the links that lead to the main road network, by where they start, and those that
// are reached from it, by where they end.
type gateLinks struct{ inwards, outwards map[linkEnd]uint32 }

func reachableLinks(motor *roadgraph.Network) gateLinks {
	found := gateLinks{map[linkEnd]uint32{}, map[linkEnd]uint32{}}
	leads, reached := flood(motor, motor.Turns.To, motor.Turns.From), flood(motor, motor.Turns.From, motor.Turns.To)
	for link := range roadgraph.Link(motor.LinkCount()) {
		line, way := motor.Line(link), motor.Links.OSMID[link]
		if leads[link] {
			found.inwards[linkEnd{way, line[0]}] = uint32(link)
		}
		if reached[link] {
			found.outwards[linkEnd{way, line[len(line)-1]}] = uint32(link)
		}
	}
	return found
}

// flood marks the links that cars reach from the main network, by turns from one list of states to the other.
func flood(motor *roadgraph.Network, from, to []uint32) []bool {
	marked, next := make([]bool, motor.LinkCount()), map[uint32][]uint32{}
	for link := range marked {
		marked[link] = motor.Links.Open[link]&city.Car != 0 && motor.Component(roadgraph.Link(link)) == 0
	}
	var frontier []uint32
	for turn, open := range motor.Turns.Open {
		if a, b := motor.StateLink[from[turn]], motor.StateLink[to[turn]]; open&city.Car != 0 && !marked[b] {
			if next[a] = append(next[a], b); marked[a] {
				frontier = append(frontier, a)
			}
		}
	}
	for i := 0; i < len(frontier); i++ {
		for _, link := range next[frontier[i]] {
			if !marked[link] {
				marked[link], frontier = true, append(frontier, link)
			}
		}
	}
	return marked
}
