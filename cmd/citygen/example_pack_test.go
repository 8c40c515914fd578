package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"citygen/formats/pack"
	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/pipeline"
)

func TestExamplePackChangesBehaviourAsItsReadmeSays(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "example-pack")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testkit.Root(t), "samples", "example-pack"))); err != nil {
		t.Fatal(err)
	}
	packs, _, err := pack.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	town := testcity.Build(t, pipeline.Options{Input: testcity.Sample(t), Catalog: packs})
	hours := func() map[string]float64 {
		var summary runSummary
		out, err := exec.CommandContext(t.Context(), "citygen", "simulate", town, "--pack", dir, "--residents", "4000", "--json").Output()
		if err != nil || json.Unmarshal(out, &summary) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return summary.Day.Hours
	}
	before, habits := hours(), filepath.Join(dir, "habits.jsonc")
	text, _ := os.ReadFile(habits)
	if err := os.WriteFile(habits, bytes.Replace(text, []byte("76"), []byte("38"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	after := hours()
	if lost := before["work"] - after["work"]; math.Abs(lost/before["work"]-0.5) > 0.05 || after["leisure"]-before["leisure"] < 0.8*lost {
		t.Errorf("hours went from %v to %v", before, after)
	}
}
