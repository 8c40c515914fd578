package pack

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestPacksReplacePatchAndRemove(t *testing.T) {
	c := mustLoad(t,
		folder("one", "a.jsonc", `{"things": {"+bed": {"width_cm": 100, "place": null, "+rooms": ["hall", "bedroom"]}, "lamp": null}}`),
		folder("two", "a.jsonc", `{"things": {"+bed": {"width_cm": 140}}, "rooms": {"bedroom": {}}, "day": {"wake": 6}}`))
	want := thing{WidthCM: 140, Rooms: []string{"bedroom", "hall"}}
	if !reflect.DeepEqual(c.Things["bed"], want) || len(c.Things) != 1 || c.Rooms["bedroom"].Counts != nil || c.Day != (day{6, 23}) {
		t.Errorf("got %+v %+v", c.Shapes, c.Habits)
	}
}

func TestBadContentIsRefusedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		`"thing": {}`:                                    `mod/a.jsonc:2:...did you mean "things"...[unknown_field]`,
		`"packs": []`:                                    `:2:...[unknown_field]`,
		`"things": {"+bed": {"width": 1}}`:               `:2:...did you mean "width_cm"...[unknown_field]`,
		`"things": {"bed": {"place": "wall"}}`:           `:2:...things.bed.width_cm...put +...[missing_field]`,
		`"things": {"+bed": {"width_cm": "9"}}`:          `:2:...[wrong_type]`,
		`"things": {"+bed": {"width_cm": 1.5}}`:          `:2:...whole number...[wrong_type]`,
		`"things": {"+bed": {"width_cm": 501}}`:          `:2:...1 to 500...[out_of_range]`,
		`"things": {"+bed": {"colour": [0, 0, 256]}}`:    `:2:...colour[2]...0 to 255...[out_of_range]`,
		`"things": {"+bed": {"colour": [0]}}`:            `:2:...needs 3...[bad_value]`,
		`"things": {"+bed": {"place": "Wall"}}`:          `:2:..."wall"...[bad_enum]`,
		`"things": {"+bed": {"rooms": ["hal"]}}`:         `:2:..."hall"...[dangling_ref]`,
		`"rooms": {"hall": {"counts": {"sofa": 1}}}`:     `:2:...[dangling_ref]`,
		`"things": {"bed": null}`:                        `mod/a.jsonc:2:...base/rooms.jsonc:1...[dangling_ref]`,
		`"things": {"+bad": {}}`:                         `:2:..."bed"...[bad_patch]`,
		`"things": {"+bed": {"+width_cm": 5}}`:           `:2:...[bad_patch]`,
		`"things": {"x": {"width_cm": 1, "+rooms": []}}`: `:2:...[bad_patch]`,
		`"things": {"+bed": {"tags": {"a": []}}}`:        `:2:...no values...[bad_value]`,
		`"day": {"wake": 23}`:                            `mod/a.jsonc:2:...before sleep...[bad_value]`,
		`"day": {"wake": 1, "wake": 2}`:                  `:2:...[duplicate_key]`,
		`"overrides": {"w123": {}}`:                      `:2:...way/123...[bad_value]`,
		`"overrides": {"way/1": {}, "way/01": {}}`:       `:2:...[duplicate_key]`,
		`"day": {"wake" 1}`:                              `:2:...[bad_syntax]`,
		"\u00a0":                                         `:2:...no-break...[bad_syntax]`,
		"// caf\xe9":                                     `:2:...UTF-8...[bad_encoding]`,
		`"day": ` + strings.Repeat("[", 1<<20):           `:2:...[over_limit]`,
		strings.Repeat(" ", packBytesMax):                `16 MiB...[over_limit]`,
	} {
		t.Run(want, func(t *testing.T) { expect(t, refusals(loadTown(mod("{\n"+line+"\n}"))), want) })
	}
}

func TestEveryProblemIsListedAtOnce(t *testing.T) {
	pack := folder("mod",
		"a.jsonc", "{\"things\": {\"x\": {\n\"width_cm\": 0,\n\"place\": 1}}}",
		"b.jsonc", `{"things": {"x": {"width_cm": 1}}}`)
	expect(t, refusals(loadTown(pack)), "a.jsonc:2:...[out_of_range]", "a.jsonc:3:...[wrong_type]", "b.jsonc:1:...a.jsonc:1...[duplicate_key]")
}

func needing(id, requires string) Folder {
	return folder(id, "pack.jsonc", `{"requires": `+requires+`}`)
}

func TestOrderIsTheUsersWithDependenciesFirst(t *testing.T) {
	d := needing("d", `{"base": ">=1.2"}`)
	var ids []string
	for _, pack := range mustLoad(t, needing("z", `[]`), needing("y", `["a", "d"]`), needing("m", `{}`), d, needing("a", `[]`), d).Packs {
		ids = append(ids, pack.ID)
	}
	if want := []string{"base", "z", "d", "a", "y", "m"}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
}

func TestBadPackListsAreRefused(t *testing.T) {
	var crowd []string
	for i := range entriesMax {
		crowd = append(crowd, fmt.Sprint(i), "")
	}
	for want, folders := range map[string][]Folder{
		`a/pack.jsonc:1:..."b"...[missing_dependency]`: {needing("a", `["b"]`)},
		"1.10...1.2.0...[old_dependency]":              {needing("a", `{"base": "1.10"}`)},
		"a requires b requires a...[dependency_cycle]": {needing("a", `["b"]`), needing("b", `["a"]`)},
		"[duplicate_pack]":                             {folder("other", "pack.jsonc", `{"id": "base"}`)},
		"no .jsonc...[not_a_pack]":                     {folder("a", "README.md", "")},
		"own folder...[not_a_pack]":                    {folder("all", "a/pack.jsonc", "{}")},
		"[unreadable]":                                 onDisk([]string{t.TempDir() + "/absent"}),
		"[over_limit]":                                 {folder("a", crowd...)},
	} {
		t.Run(want, func(t *testing.T) { expect(t, refusals(loadTown(folders...)), want) })
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameCatalog(t *testing.T) {
	const clean = "{\n\"day\": {\"wake\": 5}\n}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := mustLoad(t, mod(clean))
	for name, pack := range map[string]Folder{
		"BOM":       mod("\uFEFF" + clean),
		"UTF-16":    mod(utf16),
		"CRLF":      mod(strings.ReplaceAll(clean, "\n", "\r\n")),
		"CR":        mod("// [\r" + clean),
		"loose":     mod(`{"$schema": "x", /* " */ "day": {"wake": 5.0,},} // end`),
		"extension": folder("mod", "sub/A.JSON", clean),
		"clutter":   folder("mod", "a.jsonc", clean, "a.jsonc~", "!", "a.jsonc.bak", "!", "._a.jsonc", "!", ".git/a.json", "!"),
	} {
		if got := mustLoad(t, pack); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if other := mustLoad(t, mod(`{"day": {"wake": 6}}`)); other.Packs[1].Digest == want.Packs[1].Digest {
		t.Error("different content has the same digest")
	}
}

func TestLabelsFallBackAndWarn(t *testing.T) {
	c, warnings, err := loadTown(folder("mod",
		"a.jsonc", `{"things": {"sofa": {"width_cm": 200}}}`,
		"b.jsonc.txt", "",
		"c.jsonc", "// later",
		"localizations/RU.jsonc", `{"mod": {"title": "Мод"}, "labels": {"things": {"sofa": "Диван", "lump": "Лампа"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, warnings, "things.sofa...en.jsonc...[missing_label]", "[ignored_file]", "defines nothing", `"lamp"...[unused_label]`)
	got := []string{c.Label("ru-RU", "things", "sofa"), c.Label("ru", "things", "lamp"), c.Label("en", "things", "sofa"),
		c.PackText("ru", "mod").Title, c.PackText("ru", "base").Title}
	if want := []string{"Диван", "Lamp", "sofa", "Мод", "Base"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Whatever a pack holds, it is refused with a place, or else it gives a catalog that survives storage.
func TestAnyPackIsRefusedOrStorable(t *testing.T) {
	keys := []string{"things", "rooms", "day", "labels", "base", "requires", "bed", "+bed", "lamp", "+hall", "width_cm", "+rooms", "hours", "wake", ""}
	var value func(t *rapid.T, depth int) string
	value = func(t *rapid.T, depth int) string {
		if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 4 {
			return rapid.SampledFrom([]string{"{}", "5", "null", `"hall"`, "[]", `["hall"]`, "[null]", "true", "1e99"}).Draw(t, "value")
		}
		return fmt.Sprintf("{%q: %s}", rapid.SampledFrom(keys).Draw(t, "key"), value(t, depth-1))
	}
	built := mustLoad(t)
	rapid.Check(t, func(t *rapid.T) {
		pack := folder("mod", rapid.SampledFrom([]string{"a.jsonc", "pack.jsonc", "localizations/en.jsonc"}).Draw(t, "file"), value(t, 4))
		for _, problem := range append(refusals(extend(built, []Folder{pack})), refusals(loadTown(pack))...) {
			if problem.File == "" {
				t.Fatalf("no place: %v", problem)
			}
		}
		if c, _, err := loadTown(pack); err == nil {
			stored, _ := encode(c)
			if decoded, err := decodeStored[town](stored, nil); !reflect.DeepEqual(decoded, c) {
				t.Fatalf("%s gave %+v, %v", stored, decoded, err)
			}
		}
	})
}
