// Package maps turns the OSM files named to a server into cities in its data folder.
package maps

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/pipeline"
)

// Build returns the folder of a map's city. It builds one unless this very program has already
// done so from the same bytes and packs. Each result has a folder of its own, so a city that
// another server is using is never replaced.
func Build(ctx context.Context, input, dataDir string, packs *catalog.Catalog, progress func(pipeline.Progress)) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	key := sha256.New()
	if err := errors.Join(copyFile(key, program), copyFile(key, input), json.NewEncoder(key).Encode(packs.Packs)); err != nil {
		return "", err
	}
	dir := filepath.Join(dataDir, "cities", fmt.Sprintf("%.50s-%.6x", pipeline.NameOf(input), key.Sum(nil)))
	if _, err := city.ReadManifest(dir); err == nil {
		return dir, nil
	}
	_, err = pipeline.Build(ctx, pipeline.Options{Input: input, Output: dir, Catalog: packs, Progress: progress})
	return dir, err
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
