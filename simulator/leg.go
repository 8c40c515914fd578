package simulator

import "citygen/internal/walking"

// ResidentID numbers a world's residents from 0.
type ResidentID uint32

// PlaceID is a row of the city's places.
type PlaceID uint32

// Phase is what a resident is doing with their feet. Going to another place runs through all
// four in turn; going to another room of the same place skips Leaving and Travelling.
type Phase uint8

const (
	// Staying is at rest in a place.
	Staying Phase = iota
	// Leaving is indoors, on the way to the street.
	Leaving
	// Travelling is outdoors, between two entrances.
	Travelling
	// Arriving is indoors, on the way to where they will stay.
	Arriving
)

// Leg is one stretch of a resident's life. Their position is a function of it and the time:
// a traveller covers the cost of the best path from FromNode to ToNode at an even rate.
type Leg struct {
	Phase            Phase
	Start, End       Time    // A stay may be cut short; any other leg ends at End.
	From, To         PlaceID // The same, unless Travelling.
	FromNode, ToNode walking.Node
}

// Change says that a resident began a leg, at its Start. By the leg's phase they have arrived,
// departed, left a place or entered one.
type Change struct {
	Resident ResidentID
	Leg      Leg
}
