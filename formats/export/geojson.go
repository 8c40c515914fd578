package export

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"citygen/formats/city"
	"citygen/internal/geo"
)

// perDegree rounds positions to about a millimetre, which keeps the city's centimetres apart.
const perDegree = 1e8

// geoJSON writes an RFC 7946 feature collection, a feature to a line. The projection keeps the
// winding of rings, which is already the one that the RFC asks for.
type geoJSON struct {
	out        io.Writer
	layer      Layer
	projection geo.Projection
	separator  string
}

func newGeoJSON(out io.Writer, c *city.City, l Layer) (sink, error) {
	attribution, _ := json.Marshal(c.Attribution) // Every string can be written.
	_, err := fmt.Fprintf(out, `{"type":"FeatureCollection","name":%q,"attribution":%s,"features":[`, l.name, attribution)
	return &geoJSON{out, l, c.Projection(), "\n"}, err
}

func (g *geoJSON) add(shape orb.Geometry, values []any) error {
	line := append([]byte(g.separator), `{"type":"Feature","properties":{`...)
	for i, value := range values { // By hand, since a map would lose the order of the columns.
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		line = append(append(append(append(append(line, '"'), g.layer.columns[i].Name...), `":`...), encoded...), ',')
	}
	coordinates, err := json.Marshal(g.onEarth(shape))
	if err != nil {
		return err
	}
	g.separator = ",\n"
	_, err = fmt.Fprintf(g.out, `%s},"geometry":{"type":%q,"coordinates":%s}}`, line[:len(line)-1], shape.GeoJSONType(), coordinates)
	return err
}

// onEarth turns metres into degrees. A shape across the antimeridian stays in one piece, a little
// beyond ±180°, rather than stretching round the globe.
func (g *geoJSON) onEarth(shape orb.Geometry) orb.Geometry {
	centre := shape.Bound().Center()
	middle, _ := g.projection.Inverse(centre[0], centre[1])
	return project.Geometry(shape, func(p orb.Point) orb.Point {
		lon, lat := g.projection.Inverse(p[0], p[1])
		lon += 360 * math.Round((middle-lon)/360)
		return orb.Point{math.Round(lon*perDegree) / perDegree, math.Round(lat*perDegree) / perDegree}
	})
}

func (g *geoJSON) finish() error {
	_, err := io.WriteString(g.out, "\n]}\n")
	return err
}
