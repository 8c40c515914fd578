package navigate

import (
	"slices"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/pipeline/streets/roads"
)

// roadLinks is the roads of one fleet, cut at junctions. Links are in the order of their ways.
type roadLinks struct {
	city.LinkRows
	junctionAt map[int64]uint32 // By OSM node.
	leaving    [][]uint32       // By junction.
}

// stretch is a road between two of its points.
type stretch struct {
	*roads.Road
	first, last int
}

func cutLinks(network *roads.Network, rules *catalog.StreetRules, fleet city.Vehicles) *roadLinks {
	l, classes := &roadLinks{junctionAt: map[int64]uint32{}}, rules.RoadClasses.IDs()
	for _, s := range stretches(network.Roads, fleet) {
		class, _ := slices.BinarySearch(classes, s.Class)
		kerbside := s.Level == 0 && s.Kind != roads.Ferry && !rules.RoadClasses[s.Class].Barrier
		start, end, first := l.junction(s.Nodes[s.first]), l.junction(s.Nodes[s.last]), uint32(len(l.From))
		for _, way := range [...]roads.Direction{roads.Forward, roads.Backward} {
			if open := openTo(s.Road, way) & fleet; open != 0 {
				l.leaving[start] = append(l.leaving[start], uint32(len(l.From)))
				l.From, l.To, l.Open = append(l.From, start), append(l.To, end), append(l.Open, open)
				l.Class, l.Opposite = append(l.Class, uint16(class)), append(l.Opposite, city.NoLink)
				l.Kerbside.Append(kerbside)
				l.describe(s, way, network)
			}
			start, end = end, start
		}
		if len(l.From) == int(first)+2 {
			l.Opposite[first], l.Opposite[first+1] = first+1, first
		}
	}
	return l
}

func openTo(r *roads.Road, way roads.Direction) city.Vehicles {
	return vehicleSet(r.Car&way != 0, r.Bus&way != 0, r.Bike&way != 0)
}

// stretches cuts the fleet's roads wherever they meet. A ferry meets others only at its ends.
func stretches(all []roads.Road, fleet city.Vehicles) (cut []stretch) {
	var usable []*roads.Road
	visits := map[int64]uint8{}
	for i := range all {
		r := &all[i]
		if openTo(r, roads.Both)&fleet == 0 {
			continue
		}
		usable = append(usable, r)
		for j, node := range r.Nodes {
			if node != 0 && (r.Kind != roads.Ferry || j == 0 || j == len(r.Nodes)-1) {
				visits[node] = min(visits[node]+1, 2)
			}
		}
	}
	for _, r := range usable {
		for first, j := 0, 1; j < len(r.Nodes); j++ {
			if j == len(r.Nodes)-1 || r.Kind != roads.Ferry && visits[r.Nodes[j]] > 1 {
				cut, first = append(cut, stretch{r, first, j}), j
			}
		}
	}
	return cut
}

// junction numbers an OSM node. Node 0, where the span cut a way, is a new dead end each time.
func (l *roadLinks) junction(node int64) uint32 {
	number, known := l.junctionAt[node]
	if !known || node == 0 {
		number, l.leaving = uint32(len(l.leaving)), append(l.leaving, nil)
		l.junctionAt[node] = number
	}
	return number
}

// describe adds the columns of a link that come from its road.
func (l *roadLinks) describe(s stretch, way roads.Direction, network *roads.Network) {
	l.Line.Append(s.Line[s.first : s.last+1]...)
	line, lanes, end, stride := geom.Line(l.Line.At(l.Line.Len()-1)), s.LanesForward, s.last, -1
	if way == roads.Backward {
		slices.Reverse(line)
		lanes, end, stride = s.LanesBackward, s.first, 1
	}
	length, signal := line.Len(), false
	// Lights are often mapped at the stop line, short of the junction that they control.
	for i, short := end, geom.Cm(0); !signal && short <= length/2 && length > 0; i += stride {
		_, signal = slices.BinarySearch(network.Signals, s.Nodes[i])
		short += s.Line[i].Dist(s.Line[i+stride])
	}
	l.OSMID, l.Length, l.Width = append(l.OSMID, s.Ref.ID), append(l.Length, length), append(l.Width, s.Width)
	l.Speed, l.Lanes, l.Level = append(l.Speed, uint16(s.SpeedKMH)), append(l.Lanes, max(lanes, 1)), append(l.Level, s.Level)
	l.SingleLane.Append(s.SingleLane)
	l.KeepsLeft.Append(network.LeftHand)
	l.Signal.Append(signal)
	l.Roundabout.Append(s.Roundabout)
	l.Ferry.Append(s.Kind == roads.Ferry)
	l.NoThrough.Append(s.NoThroughCars)
}
