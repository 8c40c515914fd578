package pipeline

import (
	"context"

	"citygen/formats/city"
)

func (b *build) layTransit(context.Context) error { return new(city.TransitTables).Write(b.writer) }
