package pipeline_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
)

// The fingerprint goes from the general to the particular, so its first changed line says the most.
func TestGoldenFingerprintOfTheSample(t *testing.T) {
	c := testcity.Open(t)
	var text strings.Builder
	fmt.Fprintf(&text, "buildings %d\nhomes %d\nbeds %d\njobs %d\n", c.Summary.Buildings, c.Summary.Homes, c.Summary.Beds, c.Summary.Jobs)
	for _, code := range slices.Sorted(maps.Keys(c.Summary.Warnings)) {
		fmt.Fprintf(&text, "warning %s %d\n", code, c.Summary.Warnings[code])
	}
	for _, file := range c.Files {
		fmt.Fprintf(&text, "%s %d %.8s\n", file.Path, file.Rows, file.SHA256)
	}
	fmt.Fprintf(&text, "digest %s\n", c.Digest)
	testkit.Golden(t, "sample.golden", text.String())
}
