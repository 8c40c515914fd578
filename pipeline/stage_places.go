package pipeline

import "context"

// writeUnits stores the units that earlier stages have listed, indoors and out.
func (b *build) writeUnits(context.Context) error { return b.units.Write(b.writer) }
