package catalog

// BuildingRules say what OSM tags mean for buildings.
type BuildingRules struct{}
