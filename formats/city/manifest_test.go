package city

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadManifestsAreRefusedByName(t *testing.T) {
	const start = `{"format":"citygen-city","format_version":1,`
	for _, c := range []struct {
		text string
		want error
		says string
	}{
		{`{"seed":"a word","format":"citygen-city","format_version":42}`, ErrNewerFormat, "version 42"},
		{`{"format":"citygen-city"}`, ErrBadManifest, "version"},
		{`{"name":"app"}`, ErrNotCity, "format"},
		{start, ErrBadManifest, "JSON"},
		{start + `"bounds":[0,0,1e30,0]}`, ErrBadManifest, "bounds"},
		{start + `"files":[{"path":"../x"}]}`, ErrBadManifest, "../x"},
		{start + `"files":[{"path":"/x"}]}`, ErrBadManifest, "/x"},
		{start + `"files":[{"path":"x"},{"path":"x"}]}`, ErrBadManifest, "order"},
		{"\ufeff" + start + `"digest":"0"}`, ErrBadManifest, "digest"},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, ManifestPath), []byte(c.text), 0o600))
		if _, err := Open(dir); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %v naming %q", c.text, err, c.want, c.says)
		}
	}
}

func TestTheDigestCoversContentAndRecipeOnly(t *testing.T) {
	m := roadCity(t, 1).Manifest
	for _, c := range []struct {
		what    string
		change  func()
		matters bool
	}{
		{"name", func() { m.Name = "other" }, false},
		{"report", func() { m.Files[0].SHA256 = "0" }, false},
		{"seed", func() { m.Seed++ }, true},
		{"tile", func() { m.Files[1].SHA256 = "0" }, true},
		{"path", func() { m.Files[1].Path += "x" }, true},
	} {
		before := m.ComputeDigest()
		if c.change(); (m.ComputeDigest() != before) != c.matters {
			t.Errorf("whether the %s matters is not %v", c.what, c.matters)
		}
	}
}

func FuzzManifest(f *testing.F) {
	text, err := json.Marshal(roadCity(f, 2).Manifest)
	must(f, err)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := parseManifest(text)
		if err != nil {
			return
		}
		_, _, _ = m.Tiles(), m.Bytes(), m.Degrees()
		for _, file := range m.Files {
			if _, found := m.File(file.Path); !found || !filepath.IsLocal(file.Path) {
				t.Fatalf("%q was accepted, but is lost or leaves the city", file.Path)
			}
		}
		written, err := json.Marshal(m)
		must(t, err)
		if again, err := parseManifest(written); err != nil || again.ComputeDigest() != m.ComputeDigest() {
			t.Fatalf("rewriting changed the digest: %v", err)
		}
	})
}

// The lines are those of docs/format.md.
func TestTheDigestIsAsSpecified(t *testing.T) {
	const recipe = `"generator_version":"1","seed":7,"packs":["core"],"bbox":"1,2,3,4","driving_side":"left",` +
		`"crs":{"origin":[1.5,2],"proj":"+proj=tmerc"},"bounds":[-1.25,0,3,4],"tile_size_m":256`
	m, err := parseManifest([]byte(`{"format":"citygen-city","format_version":1,"later":true,` + recipe +
		`,"files":[{"path":"report.json","sha256":"aa"},{"path":"tables/x.arrow","sha256":"bb"}]}`))
	must(t, err)
	want := sha256.Sum256([]byte("citygen-city 1\n{" + recipe + "}\nbb  tables/x.arrow\n"))
	if got := m.ComputeDigest(); got != hex.EncodeToString(want[:]) {
		t.Errorf("got %s, want %x", got, want)
	}
}
