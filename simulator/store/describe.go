package store

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citygen/formats/snapshot"
)

// Describe returns how a snapshot tells of some rows. Row is as for Add.
func Describe[Row any](name string, rows int) (snapshot.Column, error) {
	rowType := reflect.TypeFor[Row]()
	c := snapshot.Column{Name: name, Rows: rows}
	if addFields(&c, nil, rowType); c.RowSize == 0 || c.RowSize != int(rowType.Size()) {
		return c, fmt.Errorf("column %q: %v must hold only fixed-size integers, with no padding between them", name, rowType)
	}
	return c, nil
}

// addFields adds the integers within a type, and nothing else of it.
func addFields(c *snapshot.Column, path []string, t reflect.Type) {
	switch {
	case isInteger(t):
		c.Fields, c.RowSize = append(c.Fields, snapshot.Field{Name: fieldName(path), Type: t.Kind().String()}), c.RowSize+int(t.Size())
	case t.Kind() == reflect.Array && isInteger(t.Elem()) && t.Len() > 0:
		c.Fields, c.RowSize = append(c.Fields, snapshot.Field{Name: fieldName(path), Type: t.Elem().Kind().String(), Count: t.Len()}), c.RowSize+int(t.Size())
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			addFields(c, append(path, strconv.Itoa(i)), t.Elem())
		}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.Anonymous {
				addFields(c, path, field.Type)
			} else {
				addFields(c, append(path, field.Name), field.Type)
			}
		}
	}
}

func isInteger(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return true
	}
	return false
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func fieldName(path []string) string {
	if len(path) == 0 {
		return "value"
	}
	return strings.ToLower(wordStart.ReplaceAllString(strings.Join(path, "."), "${1}_$2"))
}

// Matches says why rows that were saved in one form cannot be read as another.
func Matches(saved, own snapshot.Column) error {
	if saved.Name != own.Name || saved.RowSize != own.RowSize || !slices.Equal(saved.Fields, own.Fields) {
		return fmt.Errorf("the saved column %q has the fields %v, but this world's %q has %v", saved.Name, saved.Fields, own.Name, own.Fields)
	}
	return nil
}
