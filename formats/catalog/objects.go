package catalog

// ObjectRules hold the object types, for indoors and out.
type ObjectRules struct{}
