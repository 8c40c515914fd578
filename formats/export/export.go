// Package export writes one layer of a city as a file for other tools, a batch at a time.
package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"citygen/formats/city"
	"citygen/internal/geom"
)

// Layer is one thing to export. Each has a file of its own, and a place in layers.
type Layer struct {
	name    string
	columns []arrow.Field // Besides the geometry.
	read    func(*source) error
}

var layers = []Layer{buildings, roads, areas, objects, rooms, doors, furniture, navmesh, transitLines, transitStops}

// Layers returns the names that FindLayer takes.
func Layers() []string {
	names := make([]string, len(layers))
	for i, l := range layers {
		names[i] = l.name
	}
	return names
}

// FindLayer returns the layer of a name.
func FindLayer(name string) (Layer, error) {
	i := slices.Index(Layers(), name)
	if i < 0 {
		return Layer{}, fmt.Errorf("there is no layer %q; the layers are %s", name, strings.Join(Layers(), ", "))
	}
	return layers[i], nil
}

// Format starts a file of one kind.
type Format func(out io.Writer, c *city.City, l Layer) (sink, error)

var formats = map[string]Format{".arrow": newArrow, ".parquet": newParquet, ".geojson": newGeoJSON}

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := formats[strings.ToLower(filepath.Ext(path))]
	if format == nil {
		return nil, fmt.Errorf("the name %q must end in .arrow, .parquet or .geojson", path)
	}
	return format, nil
}

// Write exports the features of a layer whose bounds touch box, or all of them without a box,
// and returns how many there were.
func Write(ctx context.Context, out io.Writer, c *city.City, l Layer, format Format, box *geom.Box) (int, error) {
	to, err := format(out, c, l)
	if err != nil {
		return 0, err
	}
	s := &source{ctx: ctx, city: c, box: geom.Around(geom.Point{}, geom.Reach), sink: to}
	if box != nil {
		s.box = *box
	}
	if err := l.read(s); err != nil {
		return 0, err
	}
	return s.count, to.finish()
}
