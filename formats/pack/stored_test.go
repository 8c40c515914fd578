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
	if decoded, err := decodeStored[town](stored); !reflect.DeepEqual(decoded, c) {
		t.Fatalf("got %+v, %v", decoded, err)
	}
	_, err = decodeStored[town](bytes.Replace(stored, []byte(`"width_cm":90`), []byte(`"width_cm":0`), 1))
	expect(t, refusals(nil, nil, err), "things.bed.width_cm...[out_of_range]")
}

func TestCatalogOfAnotherVersionSaysToRebuild(t *testing.T) {
	if _, err := Decode([]byte(`{}`)); err == nil || !strings.Contains(err.Error(), "build it again") {
		t.Errorf("got %v", err)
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
