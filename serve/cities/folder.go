package cities

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"citygen/formats/city"
	"citygen/internal/parallel"
	"citygen/internal/wholefile"
)

// syncsAtOnce lets the file system merge the commits of a city's many small files.
const syncsAtOnce = 16

// Store keeps cities by digest, and small notes by name. The catalog never calls it for one digest
// from two goroutines.
type Store interface {
	// Dir returns a local folder that holds a city.
	Dir(digest string) (string, error)
	// Put takes over a folder in the scratch space, in place of any city with that digest.
	Put(ctx context.Context, digest, dir string) error
	Delete(digest string) error
	Notes
}

// Notes are small, and can be made again.
type Notes interface {
	// Note returns fs.ErrNotExist for a name that was never set.
	Note(name string) ([]byte, error)
	SetNote(name string, content []byte) error
	DeleteNote(name string) error
}

// Folder is a Store on plain files. A city appears and disappears by one rename.
type Folder struct{ cities, notes, scratch string }

// OpenFolder keeps cities under data. scratch must be on the same file system.
func OpenFolder(data, scratch string) (Folder, error) {
	f := Folder{filepath.Join(data, "cities"), filepath.Join(data, "cache"), scratch}
	return f, errors.Join(os.MkdirAll(f.cities, 0o777), os.MkdirAll(f.notes, 0o777))
}

// Digests lists the cities.
func (f Folder) Digests() (digests []string, _ error) {
	entries, err := os.ReadDir(f.cities)
	for _, entry := range entries {
		digests = append(digests, entry.Name())
	}
	return digests, err
}

// Dir implements Store.
func (f Folder) Dir(digest string) (string, error) { return filepath.Join(f.cities, digest), nil }

// Put implements Store. It syncs the files first, since saves will depend on them.
func (f Folder) Put(ctx context.Context, digest, dir string) error {
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err == nil {
		err = parallel.Try(ctx, syncsAtOnce, len(paths), func(_, i int) error { return syncFile(paths[i]) })
	}
	if err == nil {
		err = f.Delete(digest)
	}
	if err != nil {
		return err
	}
	return os.Rename(dir, filepath.Join(f.cities, digest))
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Delete implements Store.
func (f Folder) Delete(digest string) error {
	bin, err := os.MkdirTemp(f.scratch, "deleted-")
	if err != nil {
		return err
	}
	return errors.Join(ignoreAbsent(os.Rename(filepath.Join(f.cities, digest), filepath.Join(bin, digest))), os.RemoveAll(bin))
}

// Note implements Store.
func (f Folder) Note(name string) ([]byte, error) { return os.ReadFile(filepath.Join(f.notes, name)) }

// SetNote implements Store.
func (f Folder) SetNote(name string, content []byte) error {
	return wholefile.Write(filepath.Join(f.notes, name), func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// DeleteNote implements Store.
func (f Folder) DeleteNote(name string) error {
	return ignoreAbsent(os.Remove(filepath.Join(f.notes, name)))
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// copyCity copies a city's manifest and the files that it lists. Hard links would be cheaper, but
// writing over the original in place would then alter the server's city under its rooms.
func copyCity(ctx context.Context, from *city.City, to string) error {
	root, err := os.OpenRoot(from.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	files := append([]city.File{{Path: city.ManifestPath}}, from.Files...)
	return parallel.Try(ctx, 0, len(files), func(_, i int) error {
		if err := copyFile(root, files[i].Path, filepath.Join(to, files[i].Path)); err != nil {
			return fmt.Errorf("copying %s: %w", from.Dir, err)
		}
		return nil
	})
}

func copyFile(root *os.Root, path, to string) error {
	in, err := root.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	return writeFile(to, in)
}

func writeFile(to string, in io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
