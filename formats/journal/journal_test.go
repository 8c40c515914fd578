package journal

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyJournal(t *rapid.T) *Journal {
	j := &Journal{Header: &Header{Format: FormatVersion, City: "c", Seed: rapid.Uint64().Draw(t, "seed"), Residents: 9}}
	for i := range rapid.IntRange(0, 5).Draw(t, "commands") {
		j.Mark.Time += rapid.Int64Range(0, 2).Draw(t, "gap")
		player := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{sumKey + `"0"}`, "}\n//"})).Draw(t, "player")
		j.Commands = append(j.Commands, Command{Kind: KindSuggest, Time: j.Mark.Time, Sequence: uint64(i + 1), Player: player, Resident: new(uint32(i)), Activity: "snack", Line: i + 2})
	}
	return j
}

func TestAJournalCutAnywhereKeepsItsWholeLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j := anyJournal(t)
		file := j.Encode()
		if got, err := Read(bytes.NewReader(file)); err != nil || !reflect.DeepEqual(got, j) {
			t.Fatalf("read back %+v, %v from %s", got, err, file)
		}
		cut := rapid.IntRange(bytes.IndexByte(file, '\n'), len(file)-1).Draw(t, "cut")
		whole := min(bytes.Count(file[:cut+1], []byte("\n"))-1, len(j.Commands))
		if got, err := Read(bytes.NewReader(file[:cut])); err != nil || len(got.Commands) != whole {
			t.Fatalf("read %+v, %v from %s", got, err, file[:cut])
		}
	})
}

func TestSalvageNeverMisreadsAFlippedBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j := anyJournal(t)
		file := j.Encode()
		file[rapid.IntRange(0, len(file)-2).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		got, damaged, err := Salvage(file)
		if err != nil || damaged == 0 || len(got.Commands) < len(j.Commands)-2 {
			t.Fatalf("salvaged %+v with %d damaged, %v", got, damaged, err)
		}
		for _, c := range got.Commands {
			if c.Line = int(c.Sequence) + 1; !reflect.DeepEqual(c, j.Commands[c.Sequence-1]) {
				t.Fatalf("misread %+v", c)
			}
		}
	})
}

func TestTypedFiles(t *testing.T) {
	const typed = "\ufeff# A day\r\n\r\n" +
		`{"at": "tuesday 5:30 pm", "kind": "suggest", "resident": 3, "activity": "c"},` + "\r\n" +
		`  {"at": "8:00", "kind": "suggest", "resident": 0, "activity": "a",} // first` + "\r\n" +
		`{"time_ms": 28800000, "kind": "suggest", "resident": 2, "activity": "b"}`
	want := []Command{
		{Kind: KindSuggest, Time: 8 * 3600_000, Resident: new(uint32(0)), Activity: "a", Line: 4},
		{Kind: KindSuggest, Time: 8 * 3600_000, Resident: new(uint32(2)), Activity: "b", Line: 5},
		{Kind: KindSuggest, Time: 41*3600_000 + 1800_000, Resident: new(uint32(3)), Activity: "c", Line: 3},
	}
	if j, err := Read(strings.NewReader(typed)); err != nil || !reflect.DeepEqual(j.Commands, want) {
		t.Errorf("read %+v, %v", j, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	written := string((&Journal{Header: &Header{Format: 1}, Commands: []Command{{Kind: KindSuggest, Time: 5}}}).Encode())
	for file, want := range map[string]string{
		"\n" + `{"at": "08:00", "residnet": 1}`:    `line 2: unknown field "residnet"`,
		`{"at": "25:00"}`:                          `"at" is "25:00"`,
		`{"at": "08:00", "time_ms": 1}`:            `either "at" or "time_ms"`,
		`{"time_ms": -1}`:                          `"time_ms" is -1`,
		`{"at": "08:00", "resident": "7"}`:         `"resident" is a string`,
		`{"at": "08:00", "kind": "sugg`:            "one whole JSON object",
		`[{"at": "08:00"}]`:                        "one command a line",
		strings.Repeat("x", lineBytesMax+1):        "line 1 has over",
		strings.Replace(written, ":5,", ":6,", 1):  "line 2: its checksum differs",
		strings.Replace(written, "\"}\n", "\n", 1): "line 1",
		written + written:                          "a second journal",
	} {
		if _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %s", file, err, want)
		}
	}
	if _, _, err := Salvage((&Journal{Header: &Header{Format: FormatVersion + 1}}).Encode()); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("a newer journal gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(example))
	f.Add((&Journal{Header: &Header{Format: 1}, Commands: []Command{{Kind: KindSuggest, Time: 5}}}).Encode())
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _, _ = Salvage(file)
		j, err := Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		for _, c := range j.Commands {
			if c.Time < 0 || c.Time > j.End() {
				t.Fatalf("%+v is outside its journal", c)
			}
		}
	})
}
