package catalog

// Provenance says which packs made a catalog.
type Provenance struct{}
