package export

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

	"citygen/formats/city"
	"citygen/formats/table"
	"citygen/internal/geo"
)

const (
	// perDegree rounds positions to about a millimetre, which keeps the city's centimetres apart.
	perDegree = 1e8
	// textsMax bounds the strings whose JSON is remembered.
	textsMax = 1 << 12
)

// geoJSON writes an RFC 7946 feature collection, a feature to a line. The projection keeps the
// winding of rings, which is already the one that the RFC asks for.
type geoJSON struct {
	out        io.Writer
	layer      Layer
	projection geo.Projection
	separator  string
	line       []byte
	texts      map[string][]byte
}

func newGeoJSON(out io.Writer, c *city.City, l Layer) (sink, error) {
	g := &geoJSON{out: out, layer: l, projection: c.Projection(), separator: "\n", texts: map[string][]byte{}}
	_, err := fmt.Fprintf(out, `{"type":"FeatureCollection","name":%q,"attribution":%s,"features":[`, l.name, g.text(c.Attribution))
	return g, err
}

func (g *geoJSON) add(s *shape, values []any) (err error) {
	line := append(append(g.line[:0], g.separator...), `{"type":"Feature","properties":{`...)
	for i, value := range values { // By hand, since a map would lose the order of the columns.
		line = append(append(append(line, '"'), g.layer.columns[i].Name...), `":`...)
		if line, err = g.appendValue(line, value); err != nil {
			return err
		}
		line = append(line, ',')
	}
	line = append(append(line[:len(line)-1], `},"geometry":{"type":"`...), s.kind.String()...)
	g.line, g.separator = append(g.appendCoordinates(append(line, `","coordinates":`...), s), "}}"...), ",\n"
	_, err = g.out.Write(g.line)
	return err
}

func (g *geoJSON) appendValue(dst []byte, value any) ([]byte, error) {
	switch value := value.(type) {
	case int32:
		return strconv.AppendInt(dst, int64(value), 10), nil
	case int64:
		return strconv.AppendInt(dst, value, 10), nil
	case string:
		return append(dst, g.text(value)...), nil
	}
	encoded, err := json.Marshal(value)
	return append(dst, encoded...), err
}

func (g *geoJSON) text(value string) []byte {
	encoded, known := g.texts[value]
	if !known {
		if len(g.texts) == textsMax {
			clear(g.texts)
		}
		encoded, _ = json.Marshal(value) // Every string can be written.
		g.texts[value] = encoded
	}
	return encoded
}

// appendCoordinates turns metres into degrees. A shape across the antimeridian stays in one piece,
// a little beyond ±180°, rather than stretching round the globe.
func (g *geoJSON) appendCoordinates(dst []byte, s *shape) []byte {
	nesting := int(s.kind - table.Point)
	dst = append(dst, "[["[:nesting]...)
	var startLon float64
	for k, run := range s.runs {
		if k > 0 {
			dst = append(dst, "],["...)
		}
		first, firstEnd := len(dst), 0
		for i, p := range run {
			lon, lat := g.projection.Inverse(p[0], p[1])
			if k == 0 && i == 0 {
				startLon = lon
			}
			lon += 360 * math.Round((startLon-lon)/360)
			dst = append(appendDegrees(append(appendDegrees(append(dst, '['), lon), ','), lat), "],"...)
			if i == 0 {
				firstEnd = len(dst)
			}
		}
		if s.kind == table.Polygon {
			dst = append(dst, dst[first:firstEnd]...)
		}
		dst = dst[:len(dst)-1]
	}
	return append(dst, "]]"[:nesting]...)
}

func appendDegrees(dst []byte, degrees float64) []byte {
	return strconv.AppendFloat(dst, math.Round(degrees*perDegree)/perDegree, 'f', -1, 64)
}

func (g *geoJSON) finish() error {
	_, err := io.WriteString(g.out, "\n]}\n")
	return err
}
