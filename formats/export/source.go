package export

import (
	"context"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/paulmach/orb"

	"citygen/formats/city"
	"citygen/formats/table"
	"citygen/internal/geom"
)

// sink takes features. Shapes are in metres, and are the sink's to change. There is a value for
// each column, of the Go type that the column names or else nil.
type sink interface {
	add(shape orb.Geometry, values []any) error
	finish() error
}

func int64Column(name string) arrow.Field   { return column(name, arrow.PrimitiveTypes.Int64) }
func int32Column(name string) arrow.Field   { return column(name, arrow.PrimitiveTypes.Int32) }
func float64Column(name string) arrow.Field { return column(name, arrow.PrimitiveTypes.Float64) }
func stringColumn(name string) arrow.Field  { return column(name, arrow.BinaryTypes.String) }
func boolColumn(name string) arrow.Field    { return column(name, arrow.FixedWidthTypes.Boolean) }

func column(name string, kind arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: kind, Nullable: true}
}

// orNull makes a null of the zero that tiles store for no value.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// source is what a layer reads from, and hands its features to.
type source struct {
	ctx   context.Context
	city  *city.City
	box   geom.Box
	sink  sink
	count int
}

// emit exports a feature, in metres, if it may touch the box.
func (s *source) emit(shape orb.Geometry, values ...any) error {
	box := orb.Bound{Min: orb.Point{s.box.Min.X.Metres(), s.box.Min.Y.Metres()}, Max: orb.Point{s.box.Max.X.Metres(), s.box.Max.Y.Metres()}}
	if !shape.Bound().Intersects(box) {
		return nil
	}
	s.count++
	return s.sink.add(shape, values)
}

// emitRows exports a layer that stores a row and a geometry for each feature.
func emitRows[Rows any](s *source, l city.Layer[Rows], geometry func(*Rows) *table.Geometry, values func(*Rows, int) []any) error {
	return l.Each(s.city, s.box, func(_ geom.Tile, rows *Rows) error {
		for i := range geometry(rows).Len() {
			shape, err := geometry(rows).Shape(i)
			if err != nil {
				return err
			}
			if err := s.emit(shape, values(rows, i)...); err != nil {
				return err
			}
		}
		return s.ctx.Err()
	})
}
