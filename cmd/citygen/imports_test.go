package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"citygen/internal/testkit"
)

// Data flows one way: pipeline, formats, simulator, serve.
var forbiddenImports = map[string][]string{
	"citygen/formats":   {"citygen/pipeline", "citygen/simulator", "citygen/serve", "citygen/schemas/wire"},
	"citygen/internal":  {"citygen/pipeline", "citygen/simulator", "citygen/serve", "citygen/schemas/wire"},
	"citygen/pipeline":  {"citygen/simulator", "citygen/serve", "citygen/schemas/wire"},
	"citygen/simulator": {"citygen/pipeline", "citygen/serve", "citygen/schemas/wire", "google.golang.org/protobuf", "net", "os"},
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func TestImportDirection(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testkit.Root(t)
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), "citygen/simulator ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		for root, forbidden := range forbiddenImports {
			if !within(paths[0], root) || within(paths[0], "citygen/internal/testkit") {
				continue
			}
			for _, imported := range paths[1:] {
				if slices.ContainsFunc(forbidden, func(f string) bool { return within(imported, f) }) {
					t.Errorf("%s imports %s", paths[0], imported)
				}
			}
		}
	}
}
