//go:build ignore

// This program writes the JSON Schemas of pack files from the catalog's structs.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"citygen/formats/pack"
)

func main() {
	for name, schema := range pack.Schemas() {
		text, err := json.MarshalIndent(schema, "", "  ")
		if err == nil {
			err = os.WriteFile(filepath.Join("pack", name), append(text, '\n'), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
