package catalog

// FurnishRules say what is put in the streets.
type FurnishRules struct{}
