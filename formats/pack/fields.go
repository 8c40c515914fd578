package pack

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Values of the scope tag that change what this package does. Any other field is build-time.
const (
	scopeRun    = "run"
	scopeLoader = "loader" // Filled in by the loader, and refused in a pack.
)

// field is a struct field as packs see it.
type field struct {
	name, doc, scope   string
	index              []int
	typ                reflect.Type
	optional, labelled bool
	rules              rules
}

// rules restrict a value, or each value inside a list or map.
type rules struct {
	min, max, enum, ref, keyRef string
}

var fieldCache sync.Map

// fieldsOf lists a struct's fields, with those of embedded structs as its own.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		fields = append(fields, describe(t.Field(i))...)
	}
	seen := map[string]bool{}
	for _, f := range fields {
		if seen[f.name] {
			panic(fmt.Sprintf("%v has two fields named %q", t, f.name))
		}
		seen[f.name] = true
	}
	fieldCache.Store(t, fields)
	return fields
}

func describe(declared reflect.StructField) []field {
	tag := declared.Tag.Get
	name, options, _ := strings.Cut(tag("json"), ",")
	switch {
	case name == "-" || !declared.IsExported():
		return nil
	case declared.Anonymous && name == "":
		var fields []field
		for _, f := range fieldsOf(declared.Type) {
			f.index = append([]int{declared.Index[0]}, f.index...)
			f.scope = cmp.Or(f.scope, tag("scope"))
			fields = append(fields, f)
		}
		return fields
	}
	return []field{{
		name: cmp.Or(name, declared.Name), doc: tag("doc"), scope: tag("scope"),
		index: declared.Index, typ: declared.Type,
		optional: strings.Contains(options, "omit"), labelled: tag("labelled") == "true",
		rules: rules{tag("min"), tag("max"), tag("enum"), tag("ref"), tag("keyref")},
	}}
}

// bounds returns the range of an integer type under the rules.
func (r rules) bounds(t reflect.Type) (low, high int64) {
	high = math.MaxInt64 >> (64 - t.Bits())
	low = -high - 1
	if reflect.Zero(t).CanUint() {
		low, high = 0, high<<1&math.MaxInt64|1
	}
	if limit, err := strconv.ParseInt(r.min, 10, 64); err == nil {
		low = max(low, limit)
	}
	if limit, err := strconv.ParseInt(r.max, 10, 64); err == nil {
		high = min(high, limit)
	}
	return low, high
}

// split shares a map's rules between its keys and its values.
func (r rules) split(t reflect.Type) (keys, values rules) {
	inner := t.Elem()
	for !isText(inner) && (inner.Kind() == reflect.Slice || inner.Kind() == reflect.Array) {
		inner = inner.Elem()
	}
	if inner.Kind() == reflect.String {
		return rules{ref: r.keyRef}, r
	}
	return rules{enum: r.enum, ref: cmp.Or(r.keyRef, r.ref)}, rules{min: r.min, max: r.max}
}

// isText reports whether t reads itself from a string.
func isText(t reflect.Type) bool {
	return t.PkgPath() != "" && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// kindOf returns the JSON type of t, which is not a pointer.
func kindOf(t reflect.Type) kind {
	switch k := t.Kind(); {
	case k == reflect.String || isText(t):
		return text
	case k == reflect.Bool:
		return boolean
	case k >= reflect.Int && k <= reflect.Uint64:
		return number
	case k == reflect.Slice || k == reflect.Array:
		return list
	case k == reflect.Struct || k == reflect.Map:
		return object
	}
	panic(fmt.Sprintf("a pack cannot hold %v: use integers, strings, booleans, lists, maps and structs", t))
}
