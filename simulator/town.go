package simulator

import (
	"fmt"

	"citygen/formats/city"
	"citygen/formats/table"
	"citygen/internal/walking"
)

// town is the city-wide tables, which are all that the world reads of a city.
type town struct {
	places  *city.PlaceRows
	walking *walking.Network
	beds    int // In places that have a way out.
}

func openTown(c *city.City) (*town, error) {
	places, err := city.Places.Read(c)
	if err != nil {
		return nil, err
	}
	network, err := walking.Open(c)
	if err != nil {
		return nil, err
	}
	t := &town{places: places, walking: network}
	for place, node := range places.Node {
		if node == city.NoNode {
			continue
		}
		if int(node) >= network.NodeCount() {
			return nil, fmt.Errorf("%s: %w: place %d is at a node that does not exist", city.Places.Path(), table.ErrDamaged, place)
		}
		t.beds += int(places.Beds[place])
	}
	return t, nil
}

func (t *town) node(place PlaceID) walking.Node { return walking.Node(t.places.Node[place]) }
