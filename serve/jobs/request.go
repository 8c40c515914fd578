package jobs

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paulmach/orb"

	"citygen/formats/city"
	"citygen/internal/geo"
	"citygen/pipeline"
	"citygen/pipeline/read"
	"citygen/schemas/wire"
	"citygen/serve/cities"
	"citygen/serve/packs"
	"citygen/serve/reply"
)

const (
	// NameLengthMax is the most characters in a requested city's name.
	NameLengthMax = 60
	// boxStepsPerDegree rounds boxes to about 11 m, so that nearly equal ones share a city.
	boxStepsPerDegree = 10_000
	kmPerDegree       = 111.195
)

// Extract is the operator's own map, from which cities are cut.
type Extract struct {
	Path    string      `json:"-"`
	BBox    [4]float64  `json:"bbox"`
	Outline []orb.Point `json:"outline"`
}

// ReadExtract finds the outline of a map.
func ReadExtract(ctx context.Context, path string) (*Extract, error) {
	hull, err := read.Outline(ctx, path)
	if err != nil {
		return nil, err
	}
	e := &Extract{Path: path, Outline: make([]orb.Point, len(hull))}
	for i, corner := range hull {
		e.Outline[i][0], e.Outline[i][1] = corner.Degrees()
	}
	bound := orb.MultiPoint(e.Outline).Bound()
	e.BBox = [4]float64{bound.Left(), bound.Bottom(), bound.Right(), bound.Top()}
	return e, nil
}

func (e *Extract) meets(box []float64) bool {
	reachesEast, reachesWest := box[2] >= e.BBox[0], box[0] <= e.BBox[2]
	crossesAntimeridian := box[0] > box[2]
	return box[1] <= e.BBox[3] && box[3] >= e.BBox[1] && (reachesEast && reachesWest || crossesAntimeridian && (reachesEast || reachesWest))
}

// normalise checks a request, and returns the form that all equal ones have and the recipe they share.
func (q *Queue) normalise(asked *wire.CreateCity) (*wire.CreateCity, cities.Recipe, error) {
	box, err := q.normaliseBox(asked.GetBbox())
	if err != nil {
		return nil, "", err
	}
	name := strings.Join(strings.Fields(asked.GetName()), " ")
	if utf8.RuneCountInString(name) > NameLengthMax || strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return nil, "", reply.Refuse(http.StatusBadRequest, "bad_name", "A city's name has at most %d characters, and no control characters.", NameLengthMax)
	}
	if name == "" {
		name = fmt.Sprintf("City at %.3f, %.3f", box[1], box[0])
	}
	resolved, err := q.Packs.Resolve(asked.GetPacks())
	if err != nil {
		return nil, "", err
	}
	source := []any{q.OverpassURL}
	if q.Extract != nil { // A newer extract gives newer cities.
		info, err := os.Stat(q.Extract.Path)
		if err != nil {
			return nil, "", err
		}
		source = []any{info.Size(), info.ModTime().Unix()}
	}
	recipe := cities.RecipeOf(box, asked.GetSeed(), resolved, source, pipeline.GeneratorVersion, city.FormatVersion)
	return &wire.CreateCity{Bbox: box, Name: name, Seed: asked.GetSeed(), Packs: packs.IDs(resolved)}, recipe, nil
}

func (q *Queue) normaliseBox(asked []float64) ([]float64, error) {
	box := make([]float64, len(asked))
	for i, edge := range asked {
		if box[i] = math.Round(edge*boxStepsPerDegree) / boxStepsPerDegree; box[i] == 0 {
			box[i] = 0 // Not -0.
		}
	}
	if _, err := geo.ParseBounds(boxText(box)); err != nil || len(box) != 4 || areaKm2(box) <= 0 {
		return nil, reply.Refuse(http.StatusBadRequest, "bad_box", "Give bbox as west, south, east and north in degrees, in that order and at least 0.0001° apart.")
	}
	if area := areaKm2(box); area > float64(q.AreaKm2) {
		return nil, reply.Refuse(http.StatusBadRequest, "area_too_large", "The box covers %.1f km², and this server allows %d. Choose a smaller one.", math.Ceil(area*10)/10, q.AreaKm2)
	}
	if q.Extract != nil && !q.Extract.meets(box) {
		return nil, reply.Refuse(http.StatusBadRequest, "outside_extract", "This server's map covers only %s. Choose a box there.", boxText(q.Extract.BBox[:]))
	}
	return box, nil
}

func areaKm2(box []float64) float64 {
	width, middle := math.Mod(box[2]-box[0]+360, 360), (box[1]+box[3])/2*math.Pi/180
	return width * math.Cos(middle) * (box[3] - box[1]) * kmPerDegree * kmPerDegree
}

func boxText(box []float64) string {
	edges := make([]string, len(box))
	for i, edge := range box {
		edges[i] = fmt.Sprintf("%.4f", edge)
	}
	return strings.Join(edges, ",")
}
