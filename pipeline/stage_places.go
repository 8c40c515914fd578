package pipeline

import (
	"context"
	"runtime/debug"
)

// writeUnits stores the units that the other stages have listed, indoors and out. Their slots make
// the largest table, so it comes last, and first gives back the memory that those stages held.
func (b *build) writeUnits(context.Context) error {
	b.site, b.buildings, b.streets, b.objects = nil, nil, streetPlan{}, nil
	debug.FreeOSMemory()
	return b.units.Write(b.writer)
}
