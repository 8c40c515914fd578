// Package samples holds a small real town, for the demo and for tests.
package samples

import _ "embed" // For Town.

// Town is Andorra la Vella as an OSM PBF file. © OpenStreetMap contributors, ODbL 1.0.
//
//go:embed andorra-la-vella.osm.pbf
var Town []byte
