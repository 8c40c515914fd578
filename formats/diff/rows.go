package diff

import (
	"errors"
	"hash/maphash"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"citygen/formats/city"
)

// idColumns say which object a row describes, in whichever layer has them.
var idColumns = map[string]bool{"id": true, "building_id": true, "osm_type": true, "osm_id": true}

var seed = maphash.MakeSeed()

// row is the hashes of a row's id columns and of all its columns. Without id columns, id is content.
type row struct{ id, content uint64 }

// unmatched counts by id the rows that only the old city has, and those that only the new one has.
type unmatched map[uint64]struct{ old, new int }

func compareFile(before, after *city.City, path string) (unmatched, error) {
	surplus := map[row]int{}
	if err := errors.Join(tally(before, path, surplus, -1), tally(after, path, surplus, +1)); err != nil {
		return nil, err
	}
	u := unmatched{}
	for r, count := range surplus {
		if count != 0 {
			u.add(r.id, max(-count, 0), max(count, 0))
		}
	}
	return u, nil
}

func (u unmatched) add(id uint64, removed, added int) {
	counts := u[id]
	counts.old, counts.new = counts.old+removed, counts.new+added
	u[id] = counts
}

func merge(parts []unmatched) unmatched {
	whole := unmatched{}
	for _, part := range parts {
		for id, counts := range part {
			whole.add(id, counts.old, counts.new)
		}
	}
	return whole
}

func (u unmatched) count() Rows {
	var rows Rows
	for _, counts := range u {
		rows.Changed += min(counts.old, counts.new)
		rows.Added += max(counts.new-counts.old, 0)
		rows.Removed += max(counts.old-counts.new, 0)
	}
	return rows
}

// tally adds sign to the count of each row of a file, if the city has that file.
func tally(c *city.City, path string, counts map[row]int, sign int) error {
	file, listed := c.File(path)
	if !listed {
		return nil
	}
	record, release, err := c.Record(file)
	if err != nil {
		return err
	}
	defer release()
	var id, content maphash.Hash
	for i := range int(record.NumRows()) {
		id.SetSeed(seed)
		content.SetSeed(seed)
		identity := &content
		for k, column := range record.Columns() {
			hashRows(&content, column, i, i+1)
			if idColumns[record.ColumnName(k)] {
				identity = &id
				hashRows(&id, column, i, i+1)
			}
		}
		counts[row{identity.Sum64(), content.Sum64()}] += sign
	}
	return nil
}

// hashRows hashes a range of rows of any column that package table stores.
func hashRows(h *maphash.Hash, column arrow.Array, from, to int) {
	switch column := column.(type) {
	case array.ListLike:
		for i := from; i < to; i++ {
			start, end := column.ValueOffsets(i)
			maphash.WriteComparable(h, end-start)
			hashRows(h, column.ListValues(), int(start), int(end))
		}
	case *array.String:
		maphash.WriteComparable(h, column.ValueLen(from))
		h.WriteString(column.Value(from))
	case *array.Binary:
		h.Write(column.Value(from))
	case *array.Boolean:
		maphash.WriteComparable(h, column.Value(from))
	default:
		size := column.DataType().(arrow.FixedWidthDataType).Bytes()
		h.Write(column.Data().Buffers()[1].Bytes()[from*size : to*size])
	}
}
