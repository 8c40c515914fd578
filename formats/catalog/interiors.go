package catalog

// InteriorRules say how buildings are laid out and furnished.
type InteriorRules struct{}
