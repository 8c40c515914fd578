package travel

import "citygen/internal/geom"

// Stroll returns the taut way outdoors from a point to the free ground within a radius of another,
// or false if there is none nearby. The line lasts until the Finder's next call.
func (f *Finder) Stroll(from, near geom.Point, radius geom.Cm, level int8) (geom.Line, bool) {
	f.outside.Tidy()
	to, ok := f.outside.Stand(near, level, radius)
	if !ok {
		return nil, false
	}
	return f.outside.Walk(from, to, level)
}
