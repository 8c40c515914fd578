// Package streets lays out everything between the buildings: roads, ground, the walking network,
// street doors and paving.
package streets

import (
	"context"

	"citygen/formats/catalog"
	"citygen/formats/report"
	"citygen/internal/geom"
	"citygen/pipeline/buildings"
	"citygen/pipeline/navigate"
	"citygen/pipeline/site"
	"citygen/pipeline/streets/access"
	"citygen/pipeline/streets/ground"
	"citygen/pipeline/streets/layout"
	"citygen/pipeline/streets/obstacles"
	"citygen/pipeline/streets/roads"
	"citygen/pipeline/streets/surfaces"
	"citygen/pipeline/streets/walkways"
)

// Options are the settings of Lay.
type Options struct {
	Catalog     *catalog.Catalog
	DrivingSide roads.Side
	Workers     int
	Report      *report.Report
}

// Streets is the laid-out site. It may be read concurrently.
type Streets struct {
	Roads *roads.Network
	// Ground is the land and water. Its Paved areas are also among the surfaces.
	Ground *ground.Index
	// Walkways has the nodes and edges of WalkGraph, with their roads and footfall.
	Walkways *walkways.Net
	// Access has an entry for each building, in the same order.
	Access    []access.Access
	Obstacles *obstacles.Field
	// Paver gives the Surfaces and the Kerbs of a tile.
	*surfaces.Paver

	rules *catalog.StreetLayout
}

// Lay lays out the streets of a site around its buildings.
func Lay(ctx context.Context, s *site.Site, all []buildings.Building, opts Options) (*Streets, error) {
	rules := &opts.Catalog.StreetRules
	out := &Streets{rules: &rules.Streets}
	var areas []ground.Area
	var plan *layout.Plan
	town := &access.Town{Buildings: all, Uses: &opts.Catalog.BuildingRules, Rules: out.rules, Workers: opts.Workers, Report: opts.Report}
	steps := []func(){
		func() { out.Roads = roads.Read(s, rules, opts.DrivingSide, opts.Report) },
		func() { areas = ground.Cover(s, out.Roads, rules, opts.Report) },
		func() {
			out.Obstacles = obstacles.NewField(all, ground.Polygons(areas, ground.Water), barriers(out.Roads, rules))
			plan = layout.Fit(out.Roads, out.Obstacles, rules, opts.Workers)
		},
		func() { out.Walkways = walkways.Weave(plan, areas, out.Obstacles, out.rules, opts.Workers) },
		func() {
			town.Net, town.Field = out.Walkways, out.Obstacles
			out.Access = town.Connect()
		},
		func() { out.countFootfall(all, opts) },
		func() {
			out.renumberDoors(out.Walkways.Finish(out.Obstacles, out.rules, opts.Workers))
			town.Survey(out.Access)
			out.Ground = ground.NewIndex(areas)
			out.Paver = surfaces.NewPaver(plan, out.Walkways, out.Ground, out.Obstacles, out.rules)
		},
	}
	for _, step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step()
	}
	return out, nil
}

// WalkGraph returns the walking network, ready to bake.
func (s *Streets) WalkGraph() navigate.WalkGraph { return s.Walkways.Graph(s.rules) }

func barriers(network *roads.Network, rules *catalog.StreetRules) (lines []geom.Line) {
	for i := range network.Roads {
		if r := &network.Roads[i]; r.Level == 0 && r.Kind != roads.Waterway && rules.RoadClasses[r.Class].Barrier {
			lines = append(lines, r.Line)
		}
	}
	return lines
}

func (s *Streets) renumberDoors(numbers []uint32) {
	for _, a := range s.Access {
		for i := range a.Doors {
			a.Doors[i].Node = numbers[a.Doors[i].Node]
		}
	}
}
