package stream

// Shown returns how many entities the client holds.
func (v *Viewer) Shown() int { return v.shown }
