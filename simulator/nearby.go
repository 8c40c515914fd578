package simulator

import (
	"slices"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/parallel"
	"citygen/internal/seeded"
	"citygen/internal/walking"
)

// venue is a unit as a place to go for one activity.
type venue struct {
	at                 geom.Point
	unit               UnitID
	firstSlot, endSlot SlotID
	schedule           uint32
}

// knownPlaces is how many places the people of a zone know for each activity.
const knownPlaces = 24

// nearby says where people might go from each zone, which is one settlement's part of a tile.
// It follows from the city, the packs and the seed, and is not saved.
type nearby struct {
	zoneOf []uint32 // By unit.
	all    []venue
	known  [catalog.ActivitiesMax][]uint32 // Into all: knownPlaces for each zone, starting with noVenue if it has none.
}

const noVenue = ^uint32(0)

type zone struct {
	settlement walking.Component
	tile       geom.Tile
}

// venues returns the places known for an activity around a unit. Nearer ones are listed more often.
func (n *nearby) venues(a *activity, from UnitID) []uint32 {
	known := n.known[a.code][n.zoneOf[from]*knownPlaces:][:knownPlaces]
	if known[0] == noVenue {
		return nil
	}
	return known
}

var forKnownPlaces = seeded.For("known places")

func (w *World) surveyNearby() {
	zones := w.nearby.divide(w.town)
	for code := range w.rules.activities {
		a := &w.rules.activities[code]
		if a.where == atHome || a.where == atDuty || a.where == atIncident {
			continue
		}
		places, known := w.listVenues(a).finders(), make([]uint32, len(zones)*knownPlaces)
		parallel.For(w.workers, len(zones), func(_, i int) {
			random := seeded.New(w.seed, uint64(i), forKnownPlaces).Fork(uint64(code))
			learnPlaces(known[i*knownPlaces:][:knownPlaces], places[zones[i].settlement], zones[i].tile, a.RangeM, &random)
		})
		w.nearby.known[code] = known
	}
}

func (n *nearby) divide(t *town) (zones []zone) {
	n.zoneOf = make([]uint32, len(t.layouts))
	numbers := map[zone]uint32{}
	for unit, at := range t.units.At {
		if unit > 0 && t.layouts[unit].Node == t.layouts[unit-1].Node {
			n.zoneOf[unit] = n.zoneOf[unit-1]
			continue
		}
		z := zone{t.settlement(UnitID(unit)), geom.TileOf(at)}
		number, seen := numbers[z]
		if !seen {
			number, zones = uint32(len(zones)), append(zones, z)
			numbers[z] = number
		}
		n.zoneOf[unit] = number
	}
	return zones
}

// listVenues adds the places for an activity to all, and returns them as openings whose ids index that.
func (w *World) listVenues(a *activity) openings {
	serves, t := w.serving(a), w.town
	list := t.openings(func(unit UnitID) int {
		if !serves(unit) {
			return 0
		}
		return t.bestSeats(unit, a.Slots).len()
	})
	for _, settlement := range list.settlements() {
		for i, o := range list[settlement] {
			unit := UnitID(o.id)
			first := t.bestSeats(unit, a.Slots).first.slot(&t.layouts[unit])
			list[settlement][i].id = uint32(len(w.nearby.all))
			w.nearby.all = append(w.nearby.all, venue{o.at, unit, first, first + SlotID(o.free), t.units.Schedule[unit]})
		}
	}
	return list
}

// serving returns a test of whether a unit is of the sort that an activity is done at.
func (w *World) serving(a *activity) func(UnitID) bool {
	units := w.town.units
	switch a.where {
	case atNeighbour: // One home behind each street door keeps the list short.
		return func(u UnitID) bool {
			last := int(u)+1 == len(units.Kind) || units.Layout[u+1].Node != units.Layout[u].Node
			return last && units.Kind[u] == city.UnitHome
		}
	case atOutdoors:
		objects := codesOf(w.catalog.Objects, a.Objects)
		return func(u UnitID) bool {
			return units.Kind[u] == city.UnitOutdoors && (len(objects) == 0 || slices.Contains(objects, units.Use[u]))
		}
	}
	return w.premisesFor(a.Uses)
}

func (w *World) premisesFor(uses []string) func(UnitID) bool {
	units, codes := w.town.units, codesOf(w.catalog.Uses, uses)
	return func(u UnitID) bool { return units.Kind[u] == city.UnitPremises && slices.Contains(codes, units.Use[u]) }
}

func codesOf[T any](registry catalog.Registry[T], ids []string) (codes []uint16) {
	for _, id := range ids {
		codes = append(codes, uint16(codeOf(registry, id)))
	}
	return codes
}

// learnPlaces lists the places nearest to points drawn ever more widely around a tile.
func learnPlaces(known []uint32, places *finder, tile geom.Tile, rangeM int, random *seeded.Stream) {
	for i := range known {
		spread := int(geom.TileSize)/3 + rangeM*int(geom.Metre)*i/len(known)
		known[i] = noVenue
		if index, ok := places.nearest(scatter(tile.Box().Centre(), spread, random), anywhere); ok {
			known[i] = places.openings[index].id
		}
	}
}

// scatter draws a point around p, with a standard deviation in centimetres.
func scatter(p geom.Point, spread int, random *seeded.Stream) geom.Point {
	return p.Add(geom.Pt(geom.Cm(random.Normal(0, spread)), geom.Cm(random.Normal(0, spread))))
}
