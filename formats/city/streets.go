package city

import "citygen/formats/table"

// Roads and Areas are cut at tile edges, so no length or area is counted twice.
var (
	Roads = newLayer[RoadRows]("roads")
	Areas = newLayer[AreaRows]("areas")
)

// RoadRows are centre lines.
type RoadRows struct {
	OSMID    []int64        `arrow:"osm_id"`
	Name     table.Strings  `arrow:"name"`
	Class    table.Strings  `arrow:"class"`
	Width    []float64      `arrow:"width_m"`
	Lanes    []int8         `arrow:"lanes"`
	Oneway   table.Bools    `arrow:"oneway"` // In the direction of the line.
	Speed    []int16        `arrow:"speed_kmh"`
	Level    []int8         `arrow:"level"` // 0 is the ground.
	Geometry table.Geometry `arrow:"geometry"`
}

// AreaRows are land, water and street surfaces, in the order in which to paint them.
type AreaRows struct {
	OSMType  table.Strings  `arrow:"osm_type"` // Empty, with id 0, for what was generated.
	OSMID    []int64        `arrow:"osm_id"`
	Kind     table.Strings  `arrow:"kind"`
	Level    []int8         `arrow:"level"`
	Geometry table.Geometry `arrow:"geometry"`
}
