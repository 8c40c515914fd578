package export

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"citygen/formats/city"
	"citygen/formats/table"
)

// batchBytes is the geometry after which a record batch or a row group is written out.
const batchBytes = 8 << 20

// columnar gathers features into batches for an Arrow or a Parquet file.
type columnar struct {
	file  recordWriter
	batch *array.RecordBuilder
	bytes int
	wkb   []byte
}

type recordWriter interface {
	Write(arrow.Record) error
	Close() error
}

func newColumnar(file recordWriter, schema *arrow.Schema) *columnar {
	return &columnar{file: file, batch: array.NewRecordBuilder(memory.DefaultAllocator, schema)}
}

func schemaOf(c *city.City, l Layer) *arrow.Schema {
	geometry, metadata := table.GeometryField("geometry", c.Projection().PROJJSON())
	metadata = arrow.NewMetadata(append(metadata.Keys(), "attribution"), append(metadata.Values(), c.Attribution))
	return arrow.NewSchema(append(slices.Clip(l.columns), geometry), &metadata)
}

func newArrow(out io.Writer, c *city.City, l Layer) (sink, error) {
	schema := schemaOf(c, l)
	file, err := table.NewFileWriter(out, schema)
	return newColumnar(file, schema), err
}

func (c *columnar) add(s *shape, values []any) error {
	c.wkb = table.AppendWKB(c.wkb[:0], s.kind, s.runs, func(p [2]float64) [2]float64 { return p })
	for i, value := range values {
		appendValue(c.batch.Field(i), value)
	}
	c.batch.Field(len(values)).(*array.BinaryBuilder).Append(c.wkb)
	if c.bytes += len(c.wkb); c.bytes >= batchBytes {
		return c.flush()
	}
	return nil
}

func appendValue(column array.Builder, value any) {
	switch value := value.(type) {
	case nil:
		column.AppendNull()
	case int32:
		column.(*array.Int32Builder).Append(value)
	case int64:
		column.(*array.Int64Builder).Append(value)
	case float64:
		column.(*array.Float64Builder).Append(value)
	case bool:
		column.(*array.BooleanBuilder).Append(value)
	case string:
		column.(*array.StringBuilder).Append(value)
	default:
		panic(fmt.Sprintf("export: no column holds a %T", value))
	}
}

func (c *columnar) flush() error {
	record := c.batch.NewRecord()
	defer record.Release()
	c.batch.Reserve(int(record.NumRows())) // The next batch will be much like this one.
	c.batch.Field(int(record.NumCols()) - 1).(*array.BinaryBuilder).ReserveData(c.bytes)
	c.bytes = 0
	return c.file.Write(record)
}

func (c *columnar) finish() error { return errors.Join(c.flush(), c.file.Close()) }
