package pipeline

import (
	"context"
	"runtime"

	"citygen/pipeline/streets"
)

// writeUnits stores the units that the other stages have listed, indoors and out. Their slots make
// the largest table, so it comes last, and takes over the memory that those stages held.
func (b *build) writeUnits(ctx context.Context) error {
	b.site, b.buildings, b.land, b.streets, b.objects = nil, nil, streets.Land{}, streetPlan{}, nil
	runtime.GC()
	return b.units.Write(ctx, b.writer, b.Workers)
}
