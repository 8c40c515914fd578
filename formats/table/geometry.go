package table

import (
	"bytes"
	"encoding/binary"
	"fmt"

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

// Point decodes row i.
func (g *Geometry) Point(i int) (geom.Point, error) {
	p, err := shapeAt[orb.Point](g, i)
	return inCm(p), err
}

// Line decodes row i.
func (g *Geometry) Line(i int) (geom.Line, error) {
	line, err := shapeAt[orb.LineString](g, i)
	if err == nil && len(line) < 2 {
		return nil, fmt.Errorf("%w: row %d is a line of under two points", ErrDamaged, i)
	}
	return allInCm(line), err
}

// Polygon decodes row i.
func (g *Geometry) Polygon(i int) (geom.Polygon, error) {
	rings, err := shapeAt[orb.Polygon](g, i)
	if err == nil && len(rings) == 0 {
		return nil, fmt.Errorf("%w: row %d is an empty polygon", ErrDamaged, i)
	}
	polygon := make(geom.Polygon, len(rings))
	for k, ring := range rings {
		if !ring.Closed() || len(ring) < 4 {
			return nil, fmt.Errorf("%w: row %d has a ring that does not close", ErrDamaged, i)
		}
		polygon[k] = allInCm(ring[:len(ring)-1])
	}
	return polygon, err
}

func shapeAt[Shape orb.Geometry](g *Geometry, i int) (Shape, error) {
	decoded, err := wkb.Unmarshal(g.WKB(i))
	shape, ok := decoded.(Shape)
	if err != nil || !ok {
		return shape, fmt.Errorf("%w: row %d is not a %s", ErrDamaged, i, shape.GeoJSONType())
	}
	return shape, nil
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
