package traffic

import (
	"math"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
)

// layout is what never changes about the roads: their capacities, priorities and the plans of their lights.
type layout struct {
	network    *roadgraph.Network
	rules      *catalog.Traffic
	shapes     []shape          // By link.
	approaches []roadgraph.Link // By junction and priority, and then again by set of lights.
}

// shape is what never changes about a link.
type shape struct {
	freeFlow   uint32
	headway    uint32 // Between cars that leave it.
	length     geom.Cm
	storage    uint16
	lanes      uint8
	rivals     uint8 // How many of layout.approaches, from firstRival on, it gives way to or shares its lights with.
	firstRival uint32
	// Its lights are green between these percentages of their cycle. Both are 0 if it has none.
	greenFrom, greenUntil uint8
	stopSign, busLane     bool
	// Where it meets the junctions at its start and its end, in quarter degrees round them.
	startAngle, endAngle uint16
	turns                [4]turn // The first that cars can make from it, the last of them repeated if there are fewer.
	_                    [4]byte // It fills a cache line.
}

type turn struct {
	link roadgraph.Link
	time uint32
}

func newLayout(in Setting) layout {
	l := layout{network: in.Network, rules: in.Rules, shapes: make([]shape, in.Network.LinkCount())}
	for link := range l.shapes {
		l.shapes[link] = l.shapeOf(roadgraph.Link(link))
	}
	l.layJunctions(in.Classes)
	return l
}

func (l *layout) shapeOf(link roadgraph.Link) shape {
	links, i := &l.network.Links, int(link)
	s := shape{freeFlow: uint32(l.network.FreeFlow(link)), length: links.Length[i], lanes: max(links.Lanes[i], 1)}
	if s.stopSign, s.busLane = links.Sign[i] == city.StopSign && !links.Signal.At(i), links.BusLane.At(i); s.busLane {
		s.lanes = max(s.lanes-1, 1)
	}
	carsAnHour := l.rules.LaneCarsAnHour * int(s.lanes)
	if links.SingleLane.At(i) {
		carsAnHour = max(carsAnHour*l.rules.SharedLanePercent/100, 1)
	}
	s.headway = uint32(gametime.Hour / gametime.Time(carsAnHour))
	// A link too short for a car is part of a junction, and must not hold back the flow through it.
	const junctionTime = 8 * gametime.Second
	s.storage = uint16(min(max(int(s.length)*int(s.lanes)/l.rules.CarSpaceCM, int((gametime.Time(s.freeFlow)+junctionTime)/gametime.Time(s.headway))), math.MaxInt16))
	s.storage, s.turns = max(s.storage, 1), l.turnsOf(link)
	return s
}

// Network returns the roads themselves.
func (l *layout) Network() *roadgraph.Network { return l.network }
