package cities

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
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

// Recipe names all that decides a build's result.
type Recipe string

// RecipeOf hashes ingredients, which must encode as JSON, with this binary's generator and format.
func RecipeOf(ingredients ...any) Recipe {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(append(ingredients, pipeline.GeneratorVersion, city.FormatVersion)); err != nil {
		panic(err)
	}
	return Recipe(hex.EncodeToString(hash.Sum(nil)[:16]))
}

func (r Recipe) note() string { return string(r) + ".recipe" }

// Recall returns the digest of the city that a recipe gave, if that is still in the catalog.
func (c *Catalog) Recall(recipe Recipe) (digest string, ok bool) {
	noted, _ := c.store.Note(recipe.note()) // Without the note, the city is built again.
	info, err := c.Find(string(noted))
	return info.Digest, err == nil
}

// Workshop gives work a folder in the scratch space, and removes what is left of it afterwards.
func (c *Catalog) Workshop(work func(dir string) error) error {
	dir, err := os.MkdirTemp(c.scratch, "city-")
	if err != nil {
		return err
	}
	return errors.Join(work(dir), os.RemoveAll(dir))
}

// Adopt adds a requested city that was built in a Workshop, if it matches its checksums and fits.
func (c *Catalog) Adopt(ctx context.Context, dir string, recipe Recipe) (digest string, err error) {
	if digest, err = c.take(ctx, dir, c.CheckSpace); err != nil {
		return "", err
	}
	return digest, c.store.SetNote(recipe.note(), []byte(digest))
}

func anySize(int64) error { return nil }

// take moves a city in, unless a sound one with its digest is there already.
func (c *Catalog) take(ctx context.Context, dir string, checkSpace func(bytes int64) error) (string, error) {
	manifest, err := checked(ctx, dir)
	if err != nil {
		return "", err
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	if c.holdsSound(ctx, manifest.Digest) {
		return manifest.Digest, nil
	}
	if err := checkSpace(manifest.Bytes()); err != nil {
		return "", err
	}
	if err := c.store.Put(ctx, manifest.Digest, dir); err != nil {
		return "", err
	}
	if c.copies == nil { // A remote lists it by itself.
		c.replace(manifest.Digest, &entry{Info: infoOf(manifest)})
	}
	return manifest.Digest, nil
}

func checked(ctx context.Context, dir string) (*city.Manifest, error) {
	manifest, err := city.ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	problems, err := city.CheckFiles(ctx, dir, manifest, false)
	if len(problems) > 0 {
		return nil, fmt.Errorf("the city is damaged: %s is %s: %s; build it again", problems[0].Path, problems[0].Rule, problems[0].Detail)
	}
	return manifest, err
}

func (c *Catalog) holdsSound(ctx context.Context, digest string) bool {
	held, release, err := c.Acquire(digest)
	if err != nil {
		return false
	}
	defer release()
	_, err = checked(ctx, held.Dir)
	return err == nil
}

// Import adds a city's folder, or builds an OSM file with packs, whatever the quota. It does
// neither if the catalog holds the result, and mends the catalog's copy if that is damaged.
func (c *Catalog) Import(ctx context.Context, path string, packs *catalog.Catalog, progress func(pipeline.Progress)) (digest string, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("%s does not exist; name a city's folder or an OSM file", path)
	case err == nil && !info.IsDir():
		return c.importMap(ctx, pipeline.Options{Input: path, Catalog: packs, Progress: progress})
	}
	original, err := city.Open(path)
	if err != nil {
		return "", err
	}
	defer original.Close()
	if c.holdsSound(ctx, original.Digest) {
		return original.Digest, nil
	}
	return original.Digest, c.Workshop(func(dir string) error {
		dir = filepath.Join(dir, "city")
		if err := copyCity(ctx, original, dir); err != nil {
			return err
		}
		if _, err := c.take(ctx, dir, anySize); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}

// importMap builds unless this very program has already done so from the same bytes and packs.
func (c *Catalog) importMap(ctx context.Context, opts pipeline.Options) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if err := errors.Join(readInto(hash, program), readInto(hash, opts.Input)); err != nil {
		return "", err
	}
	recipe := RecipeOf(hash.Sum(nil), opts.Catalog.Packs)
	digest, known := c.Recall(recipe)
	if known && c.holdsSound(ctx, digest) {
		return digest, nil
	}
	err = c.Workshop(func(dir string) (err error) {
		opts.Output = filepath.Join(dir, "city")
		if _, err = pipeline.Build(ctx, opts); err == nil {
			digest, err = c.take(ctx, opts.Output, anySize)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return digest, c.store.SetNote(recipe.note(), []byte(digest))
}

func readInto(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
