package pipeline

import (
	"errors"
	"fmt"
)

// ErrTooManyBuildings is the error for a map that passes Options.BuildingsMax.
var ErrTooManyBuildings = errors.New("too many buildings")

func (b *build) checkBuildingCount() error {
	if b.BuildingsMax > 0 && len(b.buildings) > b.BuildingsMax {
		return fmt.Errorf("%w: the map has %d, and the limit is %d; choose a smaller --bbox", ErrTooManyBuildings, len(b.buildings), b.BuildingsMax)
	}
	return nil
}
