//go:build ignore

// This program writes the JSON Schemas of pack files from the catalog's structs.
package main

import (
	"log"
	"os"
	"path/filepath"

	"citygen/formats/pack"
)

func main() {
	for name, text := range pack.Schemas() {
		if err := os.WriteFile(filepath.Join("pack", name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
