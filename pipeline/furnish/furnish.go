// Package furnish puts lamps, benches, trees and the like in the streets, by the rules of the packs.
package furnish

import "citygen/internal/geom"

// Furniture is the objects of each tile. It may be read concurrently.
type Furniture map[geom.Tile][]Object
