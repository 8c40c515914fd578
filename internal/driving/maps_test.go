package driving_test

import (
	"context"

	"pgregory.net/rapid"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/formats/pack"
	"citygen/formats/report"
	"citygen/internal/driving"
	"citygen/internal/geom"
	"citygen/internal/osmid"
	"citygen/pipeline/navigate"
	"citygen/pipeline/streets/roads"
)

// plan is a made-up map on a grid of 100 m, where node 23 is in column 2 and row 3. Its roads
// are numbered from 1 and take 10 s a block.
type plan struct {
	roads.Network
	rules  catalog.Driving
	report report.Report
}

const block = 100 * geom.Metre

func nodeAt(node int64) geom.Point { return geom.Pt(geom.Cm(node/10)*block, geom.Cm(node%10)*block) }

func newPlan() *plan {
	pace := catalog.Pace{SpeedMinKMH: 1, SpeedMaxKMH: 100, UTurnS: 45}
	return &plan{rules: catalog.Driving{Car: pace, Bus: pace, Bike: pace}}
}

// road adds a two-way street for everyone. The result may be changed until the next is added.
func (p *plan) road(nodes ...int64) *roads.Road {
	r := roads.Road{
		Ref: osmid.Ref{Type: osmid.Way, ID: int64(len(p.Roads) + 1)}, Class: "residential", Nodes: nodes,
		SpeedKMH: 36, Car: roads.Both, Bus: roads.Both, Bike: roads.Both,
	}
	for _, node := range nodes {
		r.Line = append(r.Line, nodeAt(node))
	}
	p.Roads = append(p.Roads, r)
	return &p.Roads[len(p.Roads)-1]
}

func (p *plan) bake(t rapid.TB) navigate.VehicleGraphs {
	graphs, err := navigate.BakeVehicles(context.Background(), &p.Network, &pack.Core().StreetRules, 2, &p.report)
	if err != nil {
		t.Fatal(err)
	}
	return graphs
}

// fleet is a network with its free-flow weights.
type fleet struct {
	*driving.Network
	weights *driving.Weights
	router  driving.Router
}

func (p *plan) open(t rapid.TB, vehicle city.Vehicles) *fleet {
	return openFleet(t, p.bake(t), vehicle, &p.rules)
}

func openFleet(t rapid.TB, graphs navigate.VehicleGraphs, vehicle city.Vehicles, rules *catalog.Driving) *fleet {
	tables := graphs.Motor
	if vehicle == city.Bike {
		tables = graphs.Cycle
	}
	if err := driving.Validate(tables); err != nil {
		t.Fatal(err)
	}
	f := &fleet{Network: driving.New(tables, vehicle, rules)}
	f.reweigh(t, f.FreeFlow)
	return f
}

func (f *fleet) reweigh(t rapid.TB, timeOf func(driving.Link) driving.Millis) {
	var err error
	if f.weights, err = f.NewWeights(timeOf); err != nil {
		t.Fatal(err)
	}
}

// between returns the middle of the link from one node to another.
func (f *fleet) between(t rapid.TB, from, to int64) driving.Place {
	for link := range driving.Link(f.LinkCount()) {
		if line := f.Line(link); line[0] == nodeAt(from) && line[len(line)-1] == nodeAt(to) {
			return driving.Place{Link: link, Along: line.Len() / 2}
		}
	}
	t.Fatalf("no link from %d to %d", from, to)
	return driving.Place{}
}

// route returns the links and the time of a route, or nil, having checked that the two ways of asking agree.
func (f *fleet) route(t rapid.TB, from, to driving.Place) ([]driving.Link, driving.Millis) {
	links, time, ok := f.router.AppendRoute(nil, f.weights, from, to)
	if alone, found := f.router.Time(f.weights, from, to); alone != time || found != ok || ok != (links != nil) {
		t.Fatalf("%v to %v: Time gives %d, %v; AppendRoute gives %v, %d, %v", from, to, alone, found, links, time, ok)
	}
	if ok && (links[0] != from.Link || links[len(links)-1] != to.Link) {
		t.Fatalf("%v to %v: route %v has other ends", from, to, links)
	}
	return links, time
}
