package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"

	"citygen/schemas"
)

// Files is the content of a folder, by paths with forward slashes.
type Files map[string][]byte

// CoreFiles returns the core pack as it was written, comments included.
func CoreFiles() (Files, error) { return embedded(CoreID) }

// Starter returns a small, sound pack with an id, whose files name the Schemas beside them.
func Starter(id string) (Files, error) {
	if !isID(id) || id == labelsKey || id == CoreID {
		return nil, fmt.Errorf("%.60q cannot be a pack's id; give the folder another name", id)
	}
	files, err := embedded("starter")
	quoted, _ := json.Marshal(id) // Every string can be written.
	for name, text := range files {
		files[name] = bytes.ReplaceAll(text, []byte(`"starter"`), quoted)
	}
	for name, text := range Schemas() {
		files["schemas/"+name] = text
	}
	return files, err
}

func embedded(folder string) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(schemas.Files, folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path[len(folder)+1:]], err = schemas.Files.ReadFile(path)
		}
		return err
	})
}
