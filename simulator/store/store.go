// Package store holds a world's state as flat columns that can be hashed, and saved while the
// world runs on.
//
// Columns live outside the Go heap, so the collector neither scans them nor doubles them in its
// pacing. One goroutine writes; others may read only while it waits for them.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// Store is a set of named columns. The zero value is empty and ready to use.
type Store struct {
	columns []*rawColumn
}

// rawColumn is a column as bytes, with what a save in progress needs.
type rawColumn struct {
	name    string
	rowSize int
	memory  mmap.MMap
	length  int // Rows in use.
	frozen      // Zero unless a save has rows of this column still to read.
}

func (c *rawColumn) bytes() []byte { return c.memory[:c.length*c.rowSize] }

// Column is a fixed number of rows, all zero at first. Every write goes through Edit.
type Column[Row any] struct {
	raw  *rawColumn
	rows []Row
}

// Add makes a column. Row holds only integers, and has no padding: every byte is state.
func Add[Row any](s *Store, name string, length int) (Column[Row], error) {
	rowType := reflect.TypeFor[Row]()
	if size := integerBytes(rowType); size == 0 || size != rowType.Size() {
		return Column[Row]{}, fmt.Errorf("column %q: %v must hold only fixed-size integers, with no padding between them", name, rowType)
	}
	for _, c := range s.columns {
		if c.name == name {
			return Column[Row]{}, fmt.Errorf("column %q exists already", name)
		}
	}
	raw := &rawColumn{name: name, rowSize: int(rowType.Size()), length: length}
	var err error
	if raw.memory, err = mmap.MapRegion(nil, max(length, 1)*raw.rowSize, mmap.COPY, mmap.ANON, 0); err != nil {
		return Column[Row]{}, fmt.Errorf("column %q of %d rows: %w", name, length, err)
	}
	preferHugePages(raw.memory)
	s.columns = append(s.columns, raw)
	return Column[Row]{raw, unsafe.Slice((*Row)(unsafe.Pointer(&raw.memory[0])), length)}, nil
}

// integerBytes returns how many of a type's bytes are fixed-size integers.
func integerBytes(t reflect.Type) uintptr {
	switch t.Kind() {
	case reflect.Array:
		return uintptr(t.Len()) * integerBytes(t.Elem())
	case reflect.Struct:
		var sum uintptr
		for field := range t.Fields() {
			sum += integerBytes(field.Type)
		}
		return sum
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return t.Size()
	}
	return 0
}

// Len returns the number of rows.
func (c Column[Row]) Len() int { return len(c.rows) }

// At returns a row for reading. Never write through it.
func (c Column[Row]) At(i int) *Row { return &c.rows[i] }

// Edit returns a row for writing. Do not keep it past the event in hand.
func (c Column[Row]) Edit(i int) *Row {
	if i < c.raw.unreadEnd {
		c.raw.keep(i)
	}
	return &c.rows[i]
}

// Raw returns rows as the bytes that a column would hold, without copying them. Row is as for Add.
func Raw[Row any](rows []Row) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(reflect.TypeFor[Row]().Size()))
}

// Bytes returns the size of all columns.
func (s *Store) Bytes() int {
	sum := 0
	for _, c := range s.columns {
		sum += len(c.bytes())
	}
	return sum
}

// Hash returns a digest of every column.
func (s *Store) Hash() string {
	hash := sha256.New()
	for _, c := range s.columns {
		fmt.Fprintf(hash, "%s %d %d\n", c.name, c.rowSize, c.length)
		hash.Write(c.bytes())
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Close frees the columns, which must not be used afterwards.
func (s *Store) Close() error {
	var err error
	for _, c := range s.columns {
		err = errors.Join(err, c.memory.Unmap())
	}
	s.columns = nil
	return err
}
