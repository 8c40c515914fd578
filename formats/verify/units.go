package verify

import (
	"errors"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/formats/interior"
	"citygen/internal/geom"
	"citygen/internal/indoors"
	"citygen/internal/parallel"
)

// ruleReach is broken by a slot that cannot be walked to in the distance that the tables give.
const ruleReach = "reach"

// unitAudit is what the checks of units share.
type unitAudit struct {
	*audit
	units   *city.UnitRows
	slots   *city.SlotRows
	unitsOf map[int64][]int // By building.
	objects []catalog.ObjectType
}

// checkUnits compares the tables of units and slots with the interiors, and walks from every indoor slot to the street.
func checkUnits(a *audit) error {
	units, unitsErr := city.Units.Read(a.city)
	slots, slotsErr := city.Slots.Read(a.city)
	if err := errors.Join(unitsErr, slotsErr); err != nil {
		return err
	}
	inside, err := indoors.Open(a.city)
	if err != nil {
		a.fail(ruleReference, city.Units.Path(), "%v", err)
		return nil
	}
	u := &unitAudit{audit: a, units: units, slots: slots, unitsOf: map[int64][]int{}}
	for _, id := range a.catalog.Objects.IDs() {
		u.objects = append(u.objects, a.catalog.Objects[id])
	}
	for i := range units.Layout {
		u.checkUnit(row{audit: a, path: city.Units.Path(), index: i})
	}
	tiles := city.Buildings.Tiles(a.city, geom.Around(geom.Point{}, 2*geom.Reach))
	return parallel.Try(a.ctx, 0, len(tiles), func(_, i int) error {
		finder := inside.NewFinder()
		defer finder.Close()
		return u.checkTile(tiles[i], finder)
	})
}

func (u *unitAudit) checkUnit(r row) {
	i, uses := r.index, len(u.catalog.Uses)
	layout, kind, id := u.units.Layout[i], u.units.Kind[i], u.units.Building[i]
	for s := layout.FirstSlot + 1; s < layout.FirstSlot+layout.Slots; s++ {
		if u.slots.Layout[s].Kind < u.slots.Layout[s-1].Kind {
			r.fail(ruleValue, "has slot %d out of the order of kinds", s)
		}
	}
	switch b, exists := u.buildings[id]; {
	case kind > city.UnitOutdoors:
		r.fail(ruleValue, "is of kind %d", kind)
	case kind == city.UnitOutdoors:
		uses = len(u.objects)
	case !exists || b.tile != geom.TileOf(u.units.At[i]):
		r.fail(ruleReference, "is in building %d, which its tile does not have", id)
	default:
		u.unitsOf[id] = append(u.unitsOf[id], i)
	}
	if int(u.units.Use[i]) >= uses {
		r.fail(ruleCatalog, "has use number %d, of %d", u.units.Use[i], uses)
	}
}

func (u *unitAudit) checkTile(tile geom.Tile, finder *indoors.Finder) error {
	rows, release, err := city.Interiors.Open(u.city, tile)
	if err != nil {
		return err
	}
	defer release()
	var in interior.Interior
	for i, id := range rows.Building {
		// A building that no street leads to has no units. An interior that cannot be read is reported elsewhere.
		if len(u.unitsOf[id]) > 0 && rows.Read(i, u.catalog, &in) == nil {
			u.checkSlots(&in, finder)
		}
	}
	return nil
}

// furnished is a slot as an interior has it.
type furnished struct {
	floor int
	at    geom.Point
	kind  catalog.SlotKind
}

// checkSlots requires the tables to list each slot of an interior once.
func (u *unitAudit) checkSlots(in *interior.Interior, finder *indoors.Finder) {
	unlisted, path := u.slotsOf(in), []indoors.Waypoint(nil)
	for _, unit := range u.unitsOf[in.Building] {
		layout := u.units.Layout[unit]
		for id := layout.FirstSlot; id < layout.FirstSlot+layout.Slots; id++ {
			r, slot := row{audit: u.audit, path: city.Slots.Path(), index: int(id)}, u.slots.Layout[id]
			place, err := finder.Place(id)
			key := furnished{place.Floor, place.At, slot.Kind}
			if err != nil || unlisted[key] == 0 {
				r.fail(ruleReference, "is not on any furniture of building %d", in.Building)
				continue
			}
			unlisted[key]--
			if path, err = finder.ToStreet(path[:0], indoors.End{Slot: id}); err != nil {
				r.fail(ruleReach, "has no way to the street: %v", err)
			} else if cost := path[len(path)-1].Cost; cost > layout.FromStreet(slot) {
				r.fail(ruleReach, "is %d cm from the street, but the tables say %d", cost, layout.FromStreet(slot))
			}
		}
	}
	for slot, count := range unlisted {
		if count > 0 {
			u.fail(ruleReach, city.Slots.Path(), "building %d has a slot on floor %d at %v that no unit lists", in.Building, slot.floor, slot.at)
		}
	}
}

func (u *unitAudit) slotsOf(in *interior.Interior) map[furnished]int {
	slots := map[furnished]int{}
	for i := range in.Plans {
		plan := &in.Plans[i]
		for _, piece := range plan.Furniture {
			for _, slot := range u.objects[piece.Type].Slots {
				key := furnished{at: in.Frame.ToCity(piece.Place(slot.XCM, slot.YCM)), kind: slot.Code()}
				for key.floor = plan.FloorFrom; key.floor <= plan.FloorTo; key.floor++ {
					slots[key]++
				}
			}
		}
	}
	return slots
}
