package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"citygen/internal/geom"
)

// Geometry is a GeoArrow column of well-known binary, in metres of the city's CRS.
type Geometry struct {
	shapes List[byte]
	bounds geom.Box
}

// Len returns the number of rows.
func (g *Geometry) Len() int { return g.shapes.Len() }

// WKB returns row i as it is stored.
func (g *Geometry) WKB(i int) []byte { return g.shapes.At(i) }

// AppendPoint adds one row.
func (g *Geometry) AppendPoint(p geom.Point) { g.append(inMetres(p), geom.Around(p, 0)) }

// AppendLine adds one row.
func (g *Geometry) AppendLine(line geom.Line) {
	g.append(orb.LineString(allInMetres(line)), line.Bounds())
}

// AppendPolygon adds one row.
func (g *Geometry) AppendPolygon(polygon geom.Polygon) {
	rings := make(orb.Polygon, len(polygon))
	for i, ring := range polygon {
		rings[i] = append(allInMetres(ring), inMetres(ring[0]))
	}
	g.append(rings, polygon.Bounds())
}

func (g *Geometry) append(shape orb.Geometry, bounds geom.Box) {
	if g.Len() > 0 {
		bounds = bounds.Union(g.bounds)
	}
	g.bounds = bounds
	out := bytes.NewBuffer(g.shapes.Values)
	_ = wkb.NewEncoder(out).SetByteOrder(binary.LittleEndian).Encode(shape) // A buffer takes every write.
	g.shapes.Values = out.Bytes()
	g.shapes.EndRow()
}

// Shape decodes row i, in metres. It is a point, a line of two points or more, or a polygon of closed rings.
func (g *Geometry) Shape(i int) (orb.Geometry, error) {
	shape, err := wkb.Unmarshal(g.WKB(i))
	if err != nil || !wellFormed(shape) {
		return nil, fmt.Errorf("%w: row %d is not a whole point, line or polygon on Earth", ErrDamaged, i)
	}
	return shape, nil
}

// Point decodes row i.
func (g *Geometry) Point(i int) (geom.Point, error) {
	p, err := shapeAt[orb.Point](g, i)
	return inCm(p), err
}

// Line decodes row i.
func (g *Geometry) Line(i int) (geom.Line, error) {
	line, err := shapeAt[orb.LineString](g, i)
	return allInCm(line), err
}

// Polygon decodes row i.
func (g *Geometry) Polygon(i int) (geom.Polygon, error) {
	rings, err := shapeAt[orb.Polygon](g, i)
	polygon := make(geom.Polygon, len(rings))
	for k, ring := range rings {
		polygon[k] = allInCm(ring[:len(ring)-1])
	}
	return polygon, err
}

func shapeAt[Shape orb.Geometry](g *Geometry, i int) (Shape, error) {
	decoded, err := g.Shape(i)
	shape, ok := decoded.(Shape)
	if err == nil && !ok {
		err = fmt.Errorf("%w: row %d is not a %s", ErrDamaged, i, shape.GeoJSONType())
	}
	return shape, err
}

func wellFormed(shape orb.Geometry) bool {
	switch shape := shape.(type) {
	case orb.Point:
		return !offEarth(shape)
	case orb.LineString:
		return len(shape) >= 2 && !slices.ContainsFunc(shape, offEarth)
	case orb.Polygon:
		return len(shape) > 0 && !slices.ContainsFunc(shape, func(ring orb.Ring) bool {
			return len(ring) < 4 || !ring.Closed() || slices.ContainsFunc(ring, offEarth)
		})
	}
	return false
}

func offEarth(p orb.Point) bool {
	furthest := max(math.Abs(p[0]), math.Abs(p[1]))
	return furthest > geom.Reach.Metres() || math.IsNaN(furthest)
}

func inMetres(p geom.Point) orb.Point { return orb.Point{p.X.Metres(), p.Y.Metres()} }

func inCm(p orb.Point) geom.Point { return geom.Pt(geom.FromMetres(p[0]), geom.FromMetres(p[1])) }

func allInMetres(points []geom.Point) []orb.Point {
	out := make([]orb.Point, len(points), len(points)+1)
	for i, p := range points {
		out[i] = inMetres(p)
	}
	return out
}

func allInCm(points []orb.Point) []geom.Point {
	out := make([]geom.Point, len(points))
	for i, p := range points {
		out[i] = inCm(p)
	}
	return out
}
