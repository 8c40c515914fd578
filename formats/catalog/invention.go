package catalog

import "errors"

// InventionRules shape the regions that are on no map. They have no effect on a built city.
type InventionRules struct {
	Invention      Invention               `json:"invention" doc:"The land, roads and history of an invented region."`
	InventedBlocks Registry[InventedBlock] `json:"invented_blocks" doc:"What may fill a block of an invented town."`
	InventedShops  Registry[InventedShop]  `json:"invented_shops" doc:"The businesses among an invented town's homes."`
}

// Invention holds the numbers of a region as a whole.
type Invention struct {
	LandPercent    int `json:"land_percent" min:"30" max:"60" doc:"The share of the map above the sea."`
	LakePerMille   int `json:"lake_per_mille" min:"0" max:"50" doc:"The share of the land under lakes, at most."`
	Territories    int `json:"territories" min:"1" max:"5" doc:"How many territories share the land."`
	BlockM2        int `json:"block_m2" min:"6000" max:"30000" doc:"Town blocks are divided until they are smaller than about this."`
	FieldM2        int `json:"field_m2" min:"6000" max:"100000" doc:"The same for fields."`
	CapitalPercent int `json:"capital_percent" min:"0" max:"90" doc:"The share of all residents that the capital gets on top of its own."`

	ClimbPercent    int `json:"climb_percent" min:"0" max:"1000" doc:"What each percent of slope adds to a route's cost."`
	BorderPercent   int `json:"border_percent" min:"100" max:"1000" doc:"The cost of a stretch that crosses a border, against open land."`
	ValleyPercent   int `json:"valley_percent" min:"10" max:"100" doc:"The cost of a stretch beside a river."`
	TownPercent     int `json:"town_percent" min:"10" max:"100" doc:"The cost of a stretch into or out of a settlement."`
	ReusePercent    int `json:"reuse_percent" min:"10" max:"100" doc:"The cost of an existing road."`
	SeaPercent      int `json:"sea_percent" min:"10" max:"100" doc:"The cost of a stretch at sea."`
	AvenueResidents int `json:"avenue_residents" min:"1000" max:"10000000" doc:"In a town of this size, main roads have four lanes; at eight times the size, primary roads have six."`

	Rounds           int `json:"rounds" min:"1" max:"100" doc:"The rounds of trade and growth."`
	Passes           int `json:"passes" min:"1" max:"20" doc:"How often in a round each settlement goes to market."`
	TariffPercent    int `json:"tariff_percent" min:"0" max:"500" doc:"What a border adds to a price."`
	PortCutPercent   int `json:"port_cut_percent" min:"0" max:"20" doc:"What each port on the way adds to a price, and keeps."`
	GrowthPercent    int `json:"growth_percent" min:"0" max:"5" doc:"The growth in a round of a settlement of average wealth."`
	DisasterPerMille int `json:"disaster_per_mille" min:"0" max:"1000" doc:"The chance in a round that a settlement loses a third of its people."`

	NameStarts  []string `json:"name_starts" doc:"The first halves of names."`
	PlaceEnds   []string `json:"place_ends" doc:"The second halves of names."`
	StreetWords []string `json:"street_words" doc:"What follows the name of a side street."`
	RoadWords   []string `json:"road_words" doc:"What follows the name of a main road."`
}

// Validate refuses rules from which no name can be made.
func (i Invention) Validate() error {
	if min(len(i.NameStarts), len(i.PlaceEnds), len(i.StreetWords), len(i.RoadWords)) == 0 {
		return errors.New("each list of name parts needs at least one entry")
	}
	return nil
}

// InventedBlock is a kind of block: homes, or something that a town needs in proportion to its size.
type InventedBlock struct {
	Role         string `json:"role" enum:"homes,amenity,farm" doc:"Homes fill whatever no amenity is due on; farms stand by country roads."`
	Priority     int    `json:"priority,omitempty" min:"0" max:"100" doc:"Of the kinds that apply, the highest is used."`
	TownMin      int    `json:"town_min,omitempty" min:"0" max:"10000000" doc:"The residents of the smallest town that has it."`
	TownMax      int    `json:"town_max,omitempty" min:"0" max:"10000000" doc:"The residents of the largest town that has it; by default there is no limit."`
	Trade        string `json:"trade,omitempty" enum:"farming,mining,port" doc:"Only settlements of this kind have it; a port has it on the shore."`
	OuterPercent int    `json:"outer_percent,omitempty" min:"0" max:"100" doc:"For homes, the share of the town that lives further out."`
	OuterMax     int    `json:"outer_max,omitempty" min:"0" max:"10000000" doc:"For homes, a cap on the residents that this share stands for."`
	InnerPercent int    `json:"inner_percent,omitempty" min:"0" max:"100" doc:"For an amenity, the share of the town that lives further in than the first."`
	M2Thousand   int    `json:"m2_per_thousand,omitempty" min:"0" max:"50000" doc:"For an amenity, its floor (or, with no buildings, its ground) for a thousand residents; by default a town has one."`

	Name   string            `json:"name,omitempty" doc:"What follows its invented name; by default it has none."`
	Ground map[string]string `json:"ground,omitempty" doc:"The tags of the whole block."`
	Yard   map[string]string `json:"yard,omitempty" doc:"The tags of the ground behind the buildings."`
	Paths  bool              `json:"paths,omitempty" doc:"Whether footpaths cross it."`

	Building map[string]string `json:"building,omitempty" doc:"The tags of its buildings; by default it has none."`
	Flats    bool              `json:"flats,omitempty" doc:"Whether homes are flats, rather than one household to a building."`
	CountMax int               `json:"count_max,omitempty" min:"0" max:"100" doc:"The most buildings in a block; by default, all that fit."`
	WidthM   int               `json:"width_m,omitempty" min:"0" max:"80" doc:"A building's usual frontage."`
	DepthM   int               `json:"depth_m,omitempty" min:"0" max:"60" doc:"A building's depth."`
	GapM     int               `json:"gap_m,omitempty" min:"0" max:"60" doc:"The room between buildings; by default they share walls."`
	SetbackM int               `json:"setback_m,omitempty" min:"0" max:"30" doc:"The room between buildings and the pavement."`
	Levels   int               `json:"levels,omitempty" min:"0" max:"30" doc:"The usual floors; by default those of the homes around."`
}

// Validate refuses buildings too small to enter, and homes without buildings.
func (b InventedBlock) Validate() error {
	switch {
	case len(b.Building) > 0 && min(b.WidthM, b.DepthM) < 5:
		return errors.New("a building needs a width_m and a depth_m of at least 5")
	case b.Role == "homes" && (len(b.Building) == 0 || b.Levels == 0):
		return errors.New("homes need a building and levels")
	}
	return nil
}

// InventedShop is a business that takes a house, or the ground floor of flats.
type InventedShop struct {
	Tags      map[string]string `json:"tags" doc:"Its tags."`
	Name      string            `json:"name" doc:"What follows its invented name."`
	Residents int               `json:"residents" min:"50" max:"1000000" doc:"There is one for this many residents, and one in any settlement of a quarter as many."`
}
