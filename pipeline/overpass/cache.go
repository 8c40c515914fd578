package overpass

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"citygen/pipeline/read"
)

const cacheAgeMax = 24 * time.Hour

// ErrNothingThere is a complete answer that holds no way.
var ErrNothingThere = errors.New("the server has no streets or buildings there; check that the box is west,south,east,north and that the server covers it")

// cache is a folder of complete answers, each named for its server and query.
type cache struct{ dir string }

var cacheFileName = regexp.MustCompile(`^overpass-([0-9a-f]{32}\.osm|\d+\.part)$`)

// openCache also removes the cache's own files that are too old.
func openCache(dir string) (cache, error) {
	if dir == "" {
		userDir, err := os.UserCacheDir()
		if err != nil {
			return cache{}, err
		}
		dir = filepath.Join(userDir, "citygen", "overpass")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return cache{}, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// The extra hour lets another build finish with a file that it found fresh.
		path := filepath.Join(dir, entry.Name())
		if cacheFileName.MatchString(entry.Name()) && !isYounger(path, cacheAgeMax+time.Hour) {
			_ = os.Remove(path) // One that stays is never used.
		}
	}
	return cache{dir}, err
}

func (c cache) path(server, query string) string {
	sum := sha256.Sum256([]byte(server + "\n" + query))
	return filepath.Join(c.dir, fmt.Sprintf("overpass-%x.osm", sum[:16]))
}

func isFresh(path string) bool { return isYounger(path, cacheAgeMax) }

func isYounger(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < age
}

// fill puts what fetch writes at path, but only if it is a whole map.
func (c cache) fill(ctx context.Context, path string, fetch func(context.Context, io.Writer) error) error {
	part, err := os.CreateTemp(c.dir, "overpass-*.part")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	defer part.Close()
	if err := fetch(ctx, part); err != nil {
		return err
	}
	m, err := read.From(ctx, part, read.Options{})
	if err != nil {
		return err
	}
	if len(m.Ways) == 0 {
		return ErrNothingThere
	}
	if err := errors.Join(part.Sync(), part.Close()); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}
