package zone

import (
	"citygen/formats/interior"
	"citygen/internal/geom"
	"citygen/internal/polygon"
)

// Cutter makes rings in one reused block of memory. They last until Reset.
type Cutter struct{ points []geom.Point }

// Reset gives up every ring made so far.
func (c *Cutter) Reset() { c.points = c.points[:0] }

// Cut splits ring by the chord that runs up and down through p, unless p is not inside.
func (c *Cutter) Cut(ring geom.Ring, p geom.Point, view interior.Turn) (left, right geom.Ring, ok bool) {
	if !Inside(ring, p) {
		return nil, nil, false
	}
	up, i := Ray(ring, p, view)
	down, j := Ray(ring, p, view+2)
	if i < 0 || j < 0 || i == j {
		return nil, nil, false
	}
	top, bottom := p.Add(view.Apply(geom.Pt(0, up))), p.Add(view.Apply(geom.Pt(0, -down)))
	left, right = c.side(ring, bottom, top, i, j), c.side(ring, top, bottom, j, i)
	return left, right, len(left) >= 3 && len(right) >= 3
}

// side returns the ring that runs from a to b, and on along ring from edge i to edge j.
func (c *Cutter) side(ring geom.Ring, a, b geom.Point, i, j int) geom.Ring {
	start := len(c.points)
	c.points = append(c.points, a, b)
	c.walk(ring, i, j)
	return c.close(start)
}

// walk appends the points after edge i, up to the start of edge j.
func (c *Cutter) walk(ring geom.Ring, i, j int) {
	if i < j {
		c.points = append(c.points, ring[i+1:j+1]...)
	} else {
		c.points = append(append(c.points, ring[i+1:]...), ring[:j+1]...)
	}
}

// close makes a ring of the points from start on, without those that are no corner.
func (c *Cutter) close(start int) geom.Ring {
	ring := c.points[start:start]
	for _, p := range c.points[start:] {
		for len(ring) >= 2 && geom.Orient(ring[len(ring)-2], ring[len(ring)-1], p) == 0 {
			ring = ring[:len(ring)-1]
		}
		ring = append(ring, p)
	}
	for n := len(ring); n >= 3; n = len(ring) {
		if geom.Orient(ring[n-2], ring[n-1], ring[0]) == 0 {
			ring = ring[:n-1]
		} else if geom.Orient(ring[n-1], ring[0], ring[1]) == 0 {
			ring = ring[1:]
		} else {
			break
		}
	}
	return ring[:len(ring):len(ring)]
}

// Join removes the wall between two rings, unless it is shorter than least or they would enclose something.
func (c *Cutter) Join(a, b geom.Ring, least geom.Cm) (geom.Ring, bool) {
	_, length, i, j := contact(a, b)
	if length < least {
		return nil, false
	}
	start := len(c.points)
	c.walk(a, i, i)
	c.walk(b, j, j)
	joined := c.close(start)
	return joined, len(joined) >= 3 && polygon.Simple(joined)
}
