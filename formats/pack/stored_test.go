package pack

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

func TestStoredCatalogIsValidated(t *testing.T) {
	c := mustLoad(t, mod(`{"overrides": {"way/-5": {"shop": ""}}, "things": {"+bed": {"hours": {"wake": 0, "sleep": 1}}}}`))
	stored, err := encode(c)
	if err != nil {
		t.Fatal(err)
	}
	if decoded, err := decodeStored[town](stored, nil); !reflect.DeepEqual(decoded, c) {
		t.Fatalf("got %+v, %v", decoded, err)
	}
	_, err = decodeStored[town](bytes.Replace(stored, []byte(`"width_cm":90`), []byte(`"width_cm":0`), 1), nil)
	expect(t, refusals(nil, nil, err), "things.bed.width_cm...[out_of_range]")
}

func TestCatalogsOfOtherReleasesOpen(t *testing.T) {
	built := mustLoad(t, mod(`{"day": {"wake": 5}, "things": {"+bed": {"place": null, "width_cm": 80}, "lamp": null}}`))
	today := mustLoad(t, mod(`{"day": {"sleep": 22}}`))
	encoded, err := encode(built)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		what, old, new string
		want           day
	}{
		{"a setting that it lacks", `"sleep":23,`, ``, day{5, 22}},
		{"a group that it lacks", `"day":{"sleep":23,"wake":5},`, ``, day{7, 22}},
		{"a later group", `"day":{`, `"night":{"owls":1},"day":{`, day{5, 23}},
		{"a later field of an entry", `"width_cm":80`, `"width_cm":80,"springs":9`, day{5, 23}},
	} {
		if !bytes.Contains(encoded, []byte(c.old)) {
			t.Fatalf("%s is not in %s", c.old, encoded)
		}
		want := *built
		want.Day = c.want
		got, err := decodeStored(bytes.Replace(encoded, []byte(c.old), []byte(c.new), 1), func() *town { return today })
		if !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: got %+v, %v", c.what, got, err)
		}
	}
	if _, err := Decode([]byte(`{}`)); err == nil || !strings.Contains(err.Error(), "no packs") {
		t.Errorf("an empty catalog gave %v", err)
	}
}

func TestExtendEqualsLoadingTogether(t *testing.T) {
	built := mod(`{"things": {"+bed": {"+rooms": ["hall"]}}}`)
	habits := folder("habits",
		"pack.jsonc", `{"requires": ["mod"]}`,
		"a.jsonc", `{"day": {"wake": 5}, "things": {"+bed": {"use_s": 9, "width_cm": 90}}}`,
		"localizations/en.jsonc", `{"labels": {"things": {"bed": "Cot"}}}`)
	city := mustLoad(t, built)
	got, _, err := extend(city, []Folder{built, habits})
	if !reflect.DeepEqual(got, mustLoad(t, built, habits)) {
		t.Errorf("got %+v, %v", got, err)
	}
	if !reflect.DeepEqual(city, mustLoad(t, built)) {
		t.Error("the base catalog changed")
	}
}

func TestExtendRefusesBuildTimeChangesByName(t *testing.T) {
	for content, path := range map[string]string{
		`{"things": {"+bed": {"width_cm": 91}}}`: "things.bed.width_cm",
		`{"things": {"+bed": {"place": null}}}`:  "things.bed.place",
		`{"things": {"lamp": null}}`:             "things.lamp",
		`{"rooms": {"attic": {}}}`:               "rooms.attic",
		`{"overrides": {"way/1": {"a": "b"}}}`:   "overrides",
	} {
		innocent := folder("innocent", "a.jsonc", `{"things": {"+bed": {"use_s": 1}}}`)
		expect(t, refusals(extend(mustLoad(t), []Folder{mod(content), innocent})), `mod/a.jsonc:1:..."mod" changes `+path+"...[build_time_change]")
	}
}
