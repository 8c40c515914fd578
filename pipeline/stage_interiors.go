package pipeline

import (
	"context"

	"citygen/pipeline/buildings"
)

// capacity is how many a building houses and employs.
type capacity struct{ homes, beds, jobs int }

func (b *build) planInteriors(context.Context) error {
	b.capacities = make([]capacity, len(b.buildings))
	for i := range b.buildings {
		c := &b.capacities[i]
		c.homes, c.beds, c.jobs = buildings.Capacity(&b.buildings[i], &b.Catalog.BuildingRules)
	}
	return nil
}
