package pack

import (
	"bytes"
	"reflect"
	"regexp"
	"testing"
)

func TestCoreLoadsWithEveryLabel(t *testing.T) {
	_, warnings, err := Load()
	if err != nil || len(warnings) > 0 {
		t.Fatalf("errors:\n%v\nwarnings:\n%v", err, Problems(warnings))
	}
}

func TestCoreSurvivesStorage(t *testing.T) {
	stored, err := Encode(Core())
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(decoded, Core()) {
		t.Error("the decoded catalog differs from the one stored")
	}
	if again, _ := Encode(decoded); !bytes.Equal(again, stored) {
		t.Error("encoding the decoded catalog gave other bytes")
	}
}

func BenchmarkLoadCore(b *testing.B) {
	for b.Loop() {
		if _, _, err := Load(); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheStartersExamplesAreSound(t *testing.T) {
	files, err := Starter(`my "pack"`)
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile(`(?m)^  // ("\w+":)`).ReplaceAllString(string(files["content.jsonc"]), "$1")
	c, warnings, err := LoadFS(folder("mine", "pack.jsonc", string(files["pack.jsonc"]), "content.jsonc", examples))
	if err != nil || len(warnings) > 0 || len(c.Overrides) != 1 || c.Packs[1].ID != `my "pack"` {
		t.Errorf("got %v, %v", warnings, err)
	}
}
