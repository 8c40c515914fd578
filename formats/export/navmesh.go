package export

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/paulmach/orb"

	"citygen/internal/geom"
	"citygen/internal/outdoors"
)

var navmesh = Layer{
	name:    "navmesh",
	columns: []arrow.Field{int64Column("building_id"), int32Column("floor_from"), int32Column("floor_to")},
	read:    emitOutdoorMeshes,
}

// emitOutdoorMeshes gives each cell its level as its floor.
func emitOutdoorMeshes(s *source) error {
	return outdoors.EachCell(s.city, s.box, func(level int8, outline geom.Ring) error {
		ring := make(orb.Ring, 0, len(outline)+1)
		for _, p := range append(outline, outline[0]) {
			ring = append(ring, orb.Point{p.X.Metres(), p.Y.Metres()})
		}
		if err := s.emit(orb.Polygon{ring}, nil, int32(level), int32(level)); err != nil {
			return err
		}
		return s.ctx.Err()
	})
}
