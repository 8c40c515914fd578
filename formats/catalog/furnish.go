package catalog

import "fmt"

// FurnishRules say what is put in the streets.
type FurnishRules struct {
	MappedObjects Registry[MappedObject] `json:"mapped_objects" keyref:"objects" doc:"The OSM nodes that are street objects, by type."`
	Placements    Registry[Placement]    `json:"placements" doc:"The rules that generate street objects."`
	Furnishing    StreetFurnishing       `json:"furnishing" doc:"The numbers that apply to every placement."`
}

// MappedObject selects the nodes of one type.
type MappedObject struct {
	Tags []TagMatch  `json:"tags" doc:"The nodes of this type; any one match is enough."`
	With []Companion `json:"with,omitempty" doc:"What is generated beside each, where it fits and has no like nearby."`
}

// StreetFurnishing holds what is common to all placements.
type StreetFurnishing struct {
	WalkFreeCM      int      `json:"walk_free_cm" min:"60" max:"1000" doc:"The least width that objects leave of a pavement or path."`
	WalkFreePercent int      `json:"walk_free_percent" min:"10" max:"100" doc:"The least share that objects leave of a pavement or path."`
	DoorFreeCM      int      `json:"door_free_cm" min:"50" max:"500" doc:"The ground kept free around a street door."`
	NudgeCM         int      `json:"nudge_cm" min:"0" max:"1000" doc:"How far a mapped object may be moved to clear a carriageway, a wall or a walk."`
	KeepClear       []string `json:"keep_clear" ref:"ground_kinds" doc:"Ground that only the placements that name it may use."`
	GardenKind      string   `json:"garden_kind" ref:"ground_kinds" doc:"The ground that is laid around homes."`
	GardenUses      []string `json:"garden_uses" ref:"uses" doc:"The buildings that have a garden."`
	GardenOver      []string `json:"garden_over" ref:"ground_kinds" doc:"The ground that a garden may cover, besides what is unmapped."`
	GardenCM        int      `json:"garden_cm" min:"0" max:"2000" doc:"How far a garden reaches from the walls."`
}

// The values of Placement.Where.
const (
	AlongKerbs   = "kerb"
	AlongWalks   = "walk"
	AlongShores  = "shore"
	AlongLines   = "line"
	AtStops      = "stops"
	Scattered    = "scatter"
	InRows       = "rows"
	InYards      = "yard"
	BesideDoors  = "door"
	AtFrontage   = "frontage"
	PavedOnly    = "paved"
	UnpavedOnly  = "unpaved"
	stopGapMinCM = 15000
)

// Placement proposes spots for objects. A spot that is not free, or fails a condition, is passed over.
type Placement struct {
	Types []string `json:"types" ref:"objects" doc:"What is placed: one of these, drawn by lot. List a type twice to double its share."`
	Order int      `json:"order" min:"0" max:"1000" doc:"Lower orders choose their spots first; ties go by id."`
	Where string   `json:"where" enum:"kerb,walk,shore,line,stops,scatter,rows,yard,door,frontage" doc:"Along kerbs, walking routes, shores or mapped lines; in pairs on bus roads; scattered or in rows over ground; around buildings, beside their doors or on the kerb before them."`

	Roads   []string   `json:"roads,omitempty" ref:"road_classes" doc:"Only beside these roads (kerb, walk, stops, frontage)."`
	Grounds []string   `json:"grounds,omitempty" ref:"ground_kinds" doc:"Only on this ground; scatter and rows need it."`
	Avoids  []string   `json:"avoids,omitempty" ref:"ground_kinds" doc:"Never on this ground."`
	Uses    []string   `json:"uses,omitempty" ref:"uses" doc:"The buildings, or for door the businesses, that it serves; yard, door and frontage need it."`
	Tags    []TagMatch `json:"tags,omitempty" doc:"The ways to follow; line needs it."`
	Paving  string     `json:"paving,omitempty" enum:"paved,unpaved" doc:"Only on paving, or only off it."`

	GapCM      int   `json:"gap_cm,omitempty" min:"100" max:"100000" doc:"The most distance between proposed spots; by default the first type's width and gap."`
	ApartM     int   `json:"apart_m,omitempty" min:"0" max:"250" doc:"Only this far from every object of its types, mapped ones included."`
	SetbacksCM []int `json:"setbacks_cm,omitempty" min:"-1000" max:"2000" doc:"Distances from the kerb, the side of the walk, the shore or the wall, tried in order."`
	Behind     bool  `json:"behind,omitempty" doc:"Whether setbacks from a kerb start behind the pavement."`
	Narrows    bool  `json:"narrows,omitempty" doc:"Whether it may take the edge of a pavement or path."`
	RoomCM     int   `json:"room_cm,omitempty" min:"0" max:"1000" doc:"Only this far from walls and water."`
	FreeCM     int   `json:"free_cm,omitempty" min:"0" max:"1000" doc:"Only this far from the objects placed before it."`
	BuiltM     int   `json:"built_m,omitempty" min:"0" max:"250" doc:"Only this near to a building."`
	WalkM      int   `json:"walk_m,omitempty" min:"0" max:"50" doc:"Only this near to a walking route."`
	Footfall   int   `json:"footfall,omitempty" min:"0" max:"7" doc:"The least level of footfall on the route that it follows, or on one within walk_m."`
	AreaM2     int   `json:"area_m2,omitempty" min:"0" max:"1000000" doc:"Only on areas, or by footprints, at least this large."`
	Percent    int   `json:"percent,omitempty" min:"1" max:"100" doc:"The share of lines, buildings or scattered spots that it takes; by default all."`
	Count      int   `json:"count,omitempty" min:"0" max:"200" doc:"The most objects for one building or door (by default one), or in the rows of one area (by default no limit)."`
	EveryM2    int   `json:"every_m2,omitempty" min:"0" max:"10000" doc:"One object for each such area of a building's floors, from one up to count."`

	With []Companion `json:"with,omitempty" doc:"What stands with each object, where it fits."`
}

// Companion is an object placed in the frame of another.
type Companion struct {
	Type    string `json:"type" ref:"objects" doc:"What is placed."`
	XCM     int    `json:"x_cm,omitempty" min:"-3000" max:"3000" doc:"Its centre, to the right of the other's."`
	YCM     int    `json:"y_cm,omitempty" min:"-3000" max:"3000" doc:"Its centre, towards the other's back."`
	TurnDeg int    `json:"turn_deg,omitempty" min:"0" max:"359" doc:"How far it is turned anticlockwise."`
	Percent int    `json:"percent,omitempty" min:"1" max:"100" doc:"The share of objects that get it; by default all."`
}

// Validate refuses a placement that could place nothing.
func (p Placement) Validate() error {
	var missing string
	switch {
	case len(p.Types) == 0:
		missing = `at least one of "types"`
	case (p.Where == Scattered || p.Where == InRows) && len(p.Grounds) == 0:
		missing = `"grounds"`
	case (p.Where == InYards || p.Where == BesideDoors || p.Where == AtFrontage) && len(p.Uses) == 0:
		missing = `"uses"`
	case p.Where == AlongLines && len(p.Tags) == 0:
		missing = `"tags"`
	case p.Where == AtStops && p.GapCM < stopGapMinCM:
		missing = fmt.Sprintf(`"gap_cm" of %d or more`, stopGapMinCM)
	case p.Footfall > 0 && p.Where != AlongWalks && p.WalkM == 0:
		missing = `"walk_m", the distance within which to look for its footfall`
	default:
		return nil
	}
	return fmt.Errorf("this %q placement needs %s", p.Where, missing)
}
