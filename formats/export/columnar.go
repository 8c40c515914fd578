package export

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"citygen/formats/city"
	"citygen/formats/table"
)

// batchBytes is the geometry after which a record batch or a row group is written out.
const batchBytes = 8 << 20

// columnar gathers features into batches for an Arrow or a Parquet file.
type columnar struct {
	file interface {
		Write(arrow.Record) error
		Close() error
	}
	batch *array.RecordBuilder
	bytes int
}

func schemaOf(c *city.City, l Layer) *arrow.Schema {
	geometry, metadata := table.GeometryField("geometry", c.Projection().PROJJSON())
	return arrow.NewSchema(append(slices.Clip(l.columns), geometry), &metadata)
}

func newArrow(out io.Writer, c *city.City, l Layer) (sink, error) {
	schema := schemaOf(c, l)
	file, err := table.NewFileWriter(out, schema)
	return &columnar{file: file, batch: array.NewRecordBuilder(memory.DefaultAllocator, schema)}, err
}

func newParquet(out io.Writer, c *city.City, l Layer) (sink, error) {
	schema := schemaOf(c, l)
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryFor("geometry", false))
	file, err := pqarrow.NewFileWriter(schema, out, properties, pqarrow.NewArrowWriterProperties(pqarrow.WithStoreSchema()))
	return &columnar{file: file, batch: array.NewRecordBuilder(memory.DefaultAllocator, schema)}, err
}

func (c *columnar) add(shape orb.Geometry, values []any) error {
	encoded, err := wkb.Marshal(shape)
	if err != nil {
		return err
	}
	for i, value := range values {
		appendValue(c.batch.Field(i), value)
	}
	appendValue(c.batch.Field(len(values)), encoded)
	if c.bytes += len(encoded); c.bytes >= batchBytes {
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
	case []byte:
		column.(*array.BinaryBuilder).Append(value)
	default:
		panic(fmt.Sprintf("export: no column holds a %T", value))
	}
}

func (c *columnar) flush() error {
	record := c.batch.NewRecord()
	defer record.Release()
	c.bytes = 0
	return c.file.Write(record)
}

func (c *columnar) finish() error { return errors.Join(c.flush(), c.file.Close()) }
