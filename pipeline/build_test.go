package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"citygen/formats/city"
	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
	"citygen/pipeline"
)

func manifestOf(t *testing.T, opts pipeline.Options) *city.Manifest {
	t.Helper()
	return testcity.OpenDir(t, testcity.Build(t, opts)).Manifest
}

func TestDigestFollowsContentAndSeedOnly(t *testing.T) {
	sample := testcity.Sample(t)
	want := manifestOf(t, pipeline.Options{Input: sample, Workers: 1}).Digest
	if got := manifestOf(t, pipeline.Options{Input: sample, Workers: 5, Name: "other"}).Digest; got != want {
		t.Errorf("five workers and a name gave %s, not %s", got, want)
	}
	for seed := range uint64(2) {
		if got := manifestOf(t, pipeline.Options{Input: writeXML(t, readSample(t), seed)}).Digest; got != want {
			t.Errorf("shuffled XML gave %s, not %s", got, want)
		}
	}
	if manifestOf(t, pipeline.Options{Input: sample, Seed: 1}).Digest == want {
		t.Error("another seed gave the same digest")
	}
}

func TestEveryFormOfARealMapGivesOneDigest(t *testing.T) {
	want := manifestOf(t, pipeline.Options{Input: testkit.RealMap(t, "cities/balzers.osm.pbf")}).Digest
	for _, form := range []string{"-nondense.osm.pbf", "-raw.osm.pbf", "-lz4.osm.pbf", "-zstd.osm.pbf", "-locations-on-ways.osm.pbf", ".osm.gz", ".osm.bz2"} {
		if got := manifestOf(t, pipeline.Options{Input: testkit.RealMap(t, "forms/balzers"+form)}).Digest; got != want {
			t.Errorf("balzers%s gave %s, not %s", form, got, want)
		}
	}
}

func TestInterruptionAtAnyStageLeavesTheOldCityAndNoLitter(t *testing.T) {
	var stages []string
	dir := testcity.Build(t, pipeline.Options{Input: testcity.Sample(t), Progress: func(p pipeline.Progress) {
		if len(stages) == 0 || stages[len(stages)-1] != p.Stage {
			stages = append(stages, p.Stage)
		}
	}})
	old := testcity.OpenDir(t, dir).Manifest
	for _, stage := range stages {
		ctx, interrupt := context.WithCancel(t.Context())
		_, err := pipeline.Build(ctx, pipeline.Options{Input: testcity.Sample(t), Output: dir, Replace: true, Seed: 9, Progress: func(p pipeline.Progress) {
			if p.Stage == stage {
				interrupt()
			}
		}})
		interrupt()
		problems, checkErr := city.CheckFiles(t.Context(), dir, old, false)
		beside, _ := os.ReadDir(filepath.Dir(dir))
		if !errors.Is(err, context.Canceled) || checkErr != nil || len(problems) > 0 || len(beside) != 1 {
			t.Errorf("%s: build %v, check %v %v, folder holds %v", stage, err, checkErr, problems, beside)
		}
	}
}

func TestNameOf(t *testing.T) {
	for input, want := range map[string]string{"maps/st.gallen.osm.pbf": "st.gallen", "A.OSM.GZ": "A", "town": "town", ".osm": ".osm"} {
		if got := pipeline.NameOf(input); got != want {
			t.Errorf("%s: %q, want %q", input, got, want)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, name := range []string{"sample", "invented", "liechtenstein", "metro"} {
		b.Run(name, func(b *testing.B) {
			opts := pipeline.Options{Input: testcity.Sample(b), Output: filepath.Join(b.TempDir(), "city"), Replace: true}
			if name == "invented" {
				opts.Input = testcity.InventedMap(b, 1_000_000)
			} else if name != "sample" {
				opts.Input = testkit.RealMap(b, "cities/"+name+".osm.pbf")
			}
			for b.Loop() {
				if _, err := pipeline.Build(b.Context(), opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
