package city

// WalkKind says what a walking edge runs on.
type WalkKind uint8

// The kinds of walking edge.
const (
	WalkPavement WalkKind = iota
	WalkCrossing
	WalkPath
	WalkSteps
	WalkSharedStreet
	WalkPassage
	WalkGeneratedPath
)
