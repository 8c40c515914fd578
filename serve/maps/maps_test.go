package maps

import (
	"os"
	"path/filepath"
	"testing"

	"citygen/formats/pack"
	"citygen/pipeline"
)

const house = `<osm version="0.6">
<node id="1" lat="47" lon="9"/><node id="2" lat="47" lon="9.0002"/><node id="3" lat="47.0001" lon="9.0002"/>
<node id="4" lat="46.9999" lon="9"/><node id="5" lat="46.9999" lon="9.001"/>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="building" v="house"/></way>
<way id="2"><nd ref="4"/><nd ref="5"/><tag k="highway" v="residential"/></way>
</osm>`

func TestCityIsReusedUntilItsMapChanges(t *testing.T) {
	data, input := t.TempDir(), filepath.Join(t.TempDir(), "hamlet.osm")
	build := func(text string) (dir string, built bool) {
		if err := os.WriteFile(input, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		dir, err := Build(t.Context(), input, data, pack.Core(), func(pipeline.Progress) { built = true })
		if err != nil {
			t.Fatal(err)
		}
		return dir, built
	}
	first, _ := build(house)
	if again, built := build(house); again != first || built {
		t.Errorf("the same map gave %s after %s, built %v", again, first, built)
	}
	if edited, built := build(house + "\n"); edited == first || !built {
		t.Errorf("an edited map gave %s after %s, built %v", edited, first, built)
	}
}
