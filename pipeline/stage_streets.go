package pipeline

import (
	"context"
	"errors"

	"citygen/formats/city"
	"citygen/pipeline/navigate"
	"citygen/pipeline/streets"
	"citygen/pipeline/streets/roads"
)

// streetPlan is what later stages need of the streets.
type streetPlan struct{ *streets.Streets }

func (b *build) layStreets(ctx context.Context) (err error) {
	b.streets.Streets, err = streets.Lay(ctx, b.site, b.buildings, streets.Options{Catalog: b.Catalog, DrivingSide: b.DrivingSide, Workers: b.Workers, Report: b.report})
	if err != nil {
		return err
	}
	b.manifest.DrivingSide = roads.KeepRight.String()
	if b.streets.Roads.LeftHand {
		b.manifest.DrivingSide = roads.KeepLeft.String()
	}
	if err := b.writeStreetLayers(ctx); err != nil {
		return err
	}
	walking, err := navigate.BakeWalking(ctx, b.streets.WalkGraph(), b.Workers)
	if err != nil {
		return err
	}
	vehicles, err := navigate.BakeVehicles(ctx, b.streets.Roads, &b.Catalog.StreetRules, b.Workers, b.report)
	if err != nil {
		return err
	}
	return errors.Join(walking.Write(b.writer), vehicles.Write(b.writer))
}

// entranceNode returns the walking node at a building's main door, or city.NoNode if that reaches no street.
func (s streetPlan) entranceNode(building int) uint32 {
	if access := &s.Access[building]; access.Reachable {
		return access.Doors[0].Node
	}
	return city.NoNode
}
