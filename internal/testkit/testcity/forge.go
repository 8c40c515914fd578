package testcity

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"citygen/formats/city"
	"citygen/formats/table"
)

// Hamlet is a map of two houses and a shop on a street, beside a park. The shop has a tile to itself.
const Hamlet = `<osm version="0.6">
<node id="1" lon="10.0002" lat="50.0010"/><node id="2" lon="10.0060" lat="50.0010"/>
<node id="11" lon="10.0005" lat="50.0011"/><node id="12" lon="10.0007" lat="50.0011"/><node id="13" lon="10.0007" lat="50.0012"/><node id="14" lon="10.0005" lat="50.0012"/>
<node id="21" lon="10.0015" lat="50.0011"/><node id="22" lon="10.0017" lat="50.0011"/><node id="23" lon="10.0017" lat="50.0012"/><node id="24" lon="10.0015" lat="50.0012"/>
<node id="31" lon="10.0050" lat="50.0011"/><node id="32" lon="10.0053" lat="50.0011"/><node id="33" lon="10.0053" lat="50.0013"/><node id="34" lon="10.0050" lat="50.0013"/>
<node id="41" lon="10.0005" lat="50.0002"/><node id="42" lon="10.0020" lat="50.0002"/><node id="43" lon="10.0020" lat="50.0008"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/><tag k="name" v="Long Lane"/></way>
<way id="10"><nd ref="11"/><nd ref="12"/><nd ref="13"/><nd ref="14"/><nd ref="11"/><tag k="building" v="house"/><tag k="name" v="Café &quot;Süd&quot; \ &lt;b&gt;"/></way>
<way id="20"><nd ref="21"/><nd ref="24"/><nd ref="23"/><nd ref="22"/><nd ref="21"/><tag k="building" v="house"/></way>
<way id="30"><nd ref="31"/><nd ref="32"/><nd ref="33"/><nd ref="34"/><nd ref="31"/><tag k="building" v="retail"/></way>
<way id="40"><nd ref="41"/><nd ref="42"/><nd ref="43"/><nd ref="41"/><tag k="leisure" v="park"/></way>
</osm>`

// Copy returns the folder of a copy of a city, for a test to damage.
func Copy(tb testing.TB, dir string) string {
	tb.Helper()
	copied := filepath.Join(tb.TempDir(), "copy")
	must(tb, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// ForgeManifest changes a city's manifest, and gives it the digest to match.
func ForgeManifest(tb testing.TB, dir string, change func(*city.Manifest)) {
	tb.Helper()
	m, err := city.ReadManifest(dir)
	must(tb, err)
	change(m)
	m.Digest = m.ComputeDigest()
	text, err := json.Marshal(m)
	must(tb, err)
	must(tb, os.WriteFile(filepath.Join(dir, city.ManifestPath), text, 0o600))
}

// ForgeFile adds or replaces a file of a city, and makes the manifest agree.
func ForgeFile(tb testing.TB, dir, path string, rows int, content []byte) {
	tb.Helper()
	must(tb, os.WriteFile(filepath.Join(dir, path), content, 0o600))
	ForgeManifest(tb, dir, func(m *city.Manifest) {
		file, _ := m.File(path)
		sum := sha256.Sum256(content)
		file.Path, file.Rows, file.Size, file.SHA256 = path, rows, int64(len(content)), hex.EncodeToString(sum[:])
		m.Files = append(slices.DeleteFunc(m.Files, func(f city.File) bool { return f.Path == path }), file)
		slices.SortFunc(m.Files, func(a, b city.File) int { return strings.Compare(a.Path, b.Path) })
	})
}

// ForgeRows changes the rows of a tile or a table, and makes the manifest agree.
func ForgeRows[Rows any](tb testing.TB, dir, path string, change func(*Rows)) {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(dir, path))
	must(tb, err)
	var rows Rows
	_, err = table.Decode(content, &rows)
	must(tb, err)
	change(&rows)
	var forged bytes.Buffer
	record := table.Record(&rows, "null")
	must(tb, table.Encode(&forged, record))
	ForgeFile(tb, dir, path, int(record.NumRows()), forged.Bytes())
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
