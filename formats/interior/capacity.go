package interior

import "citygen/formats/catalog"

// Capacity is how many a building houses and employs.
type Capacity struct{ Homes, Beds, Jobs int }

// Census counts the slots of interiors. It may be used concurrently.
type Census struct{ byType []Capacity }

// NewCensus prepares to count furniture of the given types.
func NewCensus(objects catalog.Registry[catalog.ObjectType]) Census {
	var c Census
	for _, id := range objects.IDs() {
		t := objects[id]
		c.byType = append(c.byType, Capacity{Beds: t.CountSlots("sleep"), Jobs: t.CountSlots("work")})
	}
	return c
}

// Count returns the homes, the sleep slots in them and the work slots of every floor.
func (c Census) Count(in *Interior) (total Capacity) {
	for _, unit := range in.Units {
		if unit.Home && unit.Whole {
			total.Homes++
		} else if unit.Home {
			total.Homes += in.Plans[unit.Plan].Floors()
		}
	}
	for i := range in.Plans {
		p := &in.Plans[i]
		for _, piece := range p.Furniture {
			slots := c.byType[piece.Type]
			total.Jobs += slots.Jobs * p.Floors()
			if unit := p.Rooms[piece.Room].Unit; slots.Beds > 0 && unit != Common && in.Units[unit].Home {
				total.Beds += slots.Beds * p.Floors()
			}
		}
	}
	return total
}
