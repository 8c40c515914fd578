package navmesh

import "citygen/internal/geom"

// Openings returns each centimetre of the sides of m's tile that a cell lies along.
func (m *Mesh) Openings() (pieces []geom.Segment) {
	for _, o := range m.openings {
		for at := o.low; at < o.high; at++ {
			span := m.seamSpan(o.heading, side{at, at + 1})
			pieces = append(pieces, geom.Segment{A: span.Min, B: span.Max})
		}
	}
	return pieces
}
