package catalog

// LifeRules say how residents behave.
type LifeRules struct{}
