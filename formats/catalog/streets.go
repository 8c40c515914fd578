package catalog

// StreetRules say what OSM tags mean for roads and ground.
type StreetRules struct{}
