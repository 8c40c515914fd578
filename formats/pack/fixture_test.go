package pack

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"citygen/formats/catalog"
)

type town struct {
	catalog.Provenance `scope:"loader"`
	Shapes             `scope:"build"`
	Habits             `scope:"run"`
	Overrides          catalog.TagOverrides `json:"overrides,omitempty"`
}

type Shapes struct {
	Rooms  catalog.Registry[room]  `json:"rooms"`
	Things catalog.Registry[thing] `json:"things" labelled:"true"`
}

type Habits struct {
	Day day `json:"day"`
}

type room struct {
	Counts map[string]uint8 `json:"counts,omitempty" ref:"things" max:"9"`
}

type thing struct {
	WidthCM int              `json:"width_cm" min:"1" max:"500"`
	Place   string           `json:"place,omitempty" enum:"wall,middle"`
	Rooms   []string         `json:"rooms,omitempty" ref:"rooms"`
	Tags    catalog.TagMatch `json:"tags,omitempty"`
	UseS    int              `json:"use_s,omitempty" scope:"run"`
	Hours   *day             `json:"hours,omitempty"`
	Colour  [3]uint8         `json:"colour,omitempty"`
}

type day struct {
	Wake  int `json:"wake"`
	Sleep int `json:"sleep"`
}

func (d day) Validate() error {
	if d.Wake >= d.Sleep {
		return errors.New("wake must come before sleep")
	}
	return nil
}

// folder takes file names, each followed by its content.
func folder(path string, files ...string) Folder {
	tree := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		tree[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return Folder{path, tree}
}

func mod(content string) Folder { return folder("mod", "a.jsonc", content) }

var base = folder("base",
	"pack.jsonc", `{"version": "1.2.0"}`,
	"rooms.jsonc", `{"rooms": {"hall": {}, "bedroom": {"counts": {"bed": 1}}}, "day": {"wake": 7, "sleep": 23}}`,
	"things.jsonc", `{"things": {"bed": {"width_cm": 90, "place": "wall", "rooms": ["bedroom"]}, "lamp": {"width_cm": 30}}}`,
	"localizations/en.jsonc", `{"base": {"title": "Base"}, "labels": {"things": {"bed": "Bed"}}}`,
	"localizations/en/more.jsonc", `{"labels": {"things": {"lamp": "Lamp"}}}`,
)

func loadTown(folders ...Folder) (*town, []Problem, error) {
	return load[town](append([]Folder{base}, folders...))
}

func mustLoad(t *testing.T, folders ...Folder) *town {
	t.Helper()
	c, _, err := loadTown(folders...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// expect checks that there is one problem for each pattern, in order. A pattern's parts are joined by "...".
func expect(t *testing.T, problems []Problem, patterns ...string) {
	t.Helper()
	if len(problems) != len(patterns) {
		t.Fatalf("want %q, got:\n%v", patterns, Problems(problems))
	}
	for i, pattern := range patterns {
		for part := range strings.SplitSeq(pattern, "...") {
			if got := strings.ReplaceAll(problems[i].String(), `\`, "/"); !strings.Contains(got, part) {
				t.Errorf("want %q in: %s", part, got)
			}
		}
	}
}

func refusals(_ *town, _ []Problem, err error) []Problem {
	problems, _ := errors.AsType[Problems](err)
	return problems
}
