package export

import (
	"github.com/apache/arrow/go/v17/arrow"

	"citygen/formats/table"
	"citygen/internal/geom"
	"citygen/internal/indoors"
	"citygen/internal/outdoors"
)

// navmesh has the outdoor cells, whose floor is their level, and then the indoor ones.
var navmesh = Layer{
	name:    "navmesh",
	columns: []arrow.Field{int64Column("building_id"), int32Column("floor_from"), int32Column("floor_to")},
	read: func(s *source) error {
		err := outdoors.EachCell(s.city, s.box, func(level int8, outline geom.Ring) error {
			return s.emit(table.Polygon, geom.Polygon{outline}, nil, int32(level), int32(level))
		})
		if err != nil {
			return err
		}
		return indoors.EachCell(s.city, s.box, func(c indoors.Cell) error {
			return s.emit(table.Polygon, geom.Polygon{c.Ring}, c.Building, int32(c.FloorFrom), int32(c.FloorTo))
		})
	},
}
