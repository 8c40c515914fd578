// Package pack reads folders of JSONC into a catalog, and stores a catalog as canonical JSON.
//
// It knows the catalog only through its struct tags:
//
//	json:"name"       the key; required unless marked omitempty
//	doc:"..."         the description that editors show
//	min:"0" max:"9"   the range of an integer, or of each integer in a list or map
//	enum:"a,b"        the allowed strings; on a map that holds no strings, the allowed keys
//	ref:"uses"        like enum, with the ids of that top-level registry
//	keyref:"uses"     the keys of a map are ids of that registry
//	labelled:"true"   every entry of this top-level registry should have a label
//	scope:"run"       the field may change after a city is built
//
// A type may also implement Validate() error, or both encoding.TextUnmarshaler and TextMarshaler.
package pack

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"citygen/formats/catalog"
	"citygen/schemas"
)

// CoreID is the id of the embedded pack.
const CoreID = "core"

// Folder is the files of one pack.
type Folder struct {
	Path  string // Shown in problems. Its last element is the pack's id, unless pack.jsonc gives one.
	Files fs.FS
}

// Core returns the catalog of the core pack alone. It is shared: never change it.
func Core() *catalog.Catalog { return core() }

var core = sync.OnceValue(func() *catalog.Catalog {
	c, _, err := LoadFS()
	if err != nil {
		panic("the embedded core pack is invalid:\n" + err.Error())
	}
	return c
})

// Load merges core and the packs in dirs, and returns any warnings. Its error is a Problems.
func Load(dirs ...string) (*catalog.Catalog, []Problem, error) { return LoadFS(onDisk(dirs)...) }

// LoadFS is Load for packs that need not be on disk.
func LoadFS(folders ...Folder) (*catalog.Catalog, []Problem, error) {
	files, err := fs.Sub(schemas.Files, CoreID)
	if err != nil {
		return nil, nil, err
	}
	return load[catalog.Catalog](append([]Folder{{CoreID, files}}, folders...))
}

// Extend applies further packs to a city's catalog, which it leaves unchanged. It skips packs that
// base already holds, and refuses those that change a build-time field.
func Extend(base *catalog.Catalog, dirs ...string) (*catalog.Catalog, []Problem, error) {
	if len(dirs) == 0 {
		return base, nil, nil
	}
	return extend(base, onDisk(dirs))
}

// Encode returns the canonical JSON of c: equal catalogs give equal bytes.
func Encode(c *catalog.Catalog) ([]byte, error) { return encode(c) }

// Decode reads what Encode wrote in any release, and validates it as it would a pack.
func Decode(data []byte) (*catalog.Catalog, error) { return decodeStored(data, Core) }

func onDisk(dirs []string) []Folder {
	folders := make([]Folder, len(dirs))
	for i, dir := range dirs {
		path := filepath.Clean(dir)
		if name := filepath.Base(path); name == "." || name == ".." {
			if absolute, err := filepath.Abs(path); err == nil {
				path = absolute
			}
		}
		folders[i] = Folder{path, os.DirFS(dir)}
	}
	return folders
}
