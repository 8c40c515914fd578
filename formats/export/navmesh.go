package export

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/paulmach/orb"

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
			return emitCell(s, outline, nil, int32(level), int32(level))
		})
		if err != nil {
			return err
		}
		return indoors.EachCell(s.city, s.box, func(c indoors.Cell) error {
			return emitCell(s, c.Ring, c.Building, int32(c.FloorFrom), int32(c.FloorTo))
		})
	},
}

func emitCell(s *source, outline geom.Ring, values ...any) error {
	ring := make(orb.Ring, len(outline)+1)
	for i := range ring {
		p := outline[i%len(outline)]
		ring[i] = orb.Point{p.X.Metres(), p.Y.Metres()}
	}
	if err := s.emit(orb.Polygon{ring}, values...); err != nil {
		return err
	}
	return s.ctx.Err()
}
