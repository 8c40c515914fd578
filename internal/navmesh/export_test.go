package navmesh

import "citygen/internal/geom"

// Openings returns each centimetre of the sides of m's tile that a cell lies along.
func (m *Mesh) Openings() (pieces []geom.Segment) {
	for i := range m.cells {
		for h := range headings {
			for s := m.cells[i].onSeam(h); s.low < s.high; s.low++ {
				span := m.seamSpan(h, side{s.low, s.low + 1})
				pieces = append(pieces, geom.Segment{A: span.Min, B: span.Max})
			}
		}
	}
	return pieces
}
