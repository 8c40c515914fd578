package testkit

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite golden files")

// Golden compares text with a file in testdata, and shows the first line that differs.
func Golden(tb testing.TB, name, got string) {
	tb.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	gotLines, wantLines := strings.Split(got+"(the end)", "\n"), strings.Split(string(want)+"(the end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			tb.Fatalf("%s:%d differs:\n got %s\nwant %s\nIf that is meant, run the test with -update, and say why in the commit.", path, i+1, gotLines[i], wantLines[i])
		}
	}
}
