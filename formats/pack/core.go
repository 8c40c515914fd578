// Package pack reads folders of JSONC into a catalog.
package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"

	"github.com/tailscale/hujson"

	"citygen/formats/catalog"
	"citygen/schemas"
)

// Core returns the catalog of the core pack alone. It is shared: never change it.
var Core = sync.OnceValue(func() *catalog.Catalog {
	c := new(catalog.Catalog)
	names, _ := fs.Glob(schemas.Files, "core/*.jsonc")
	for _, name := range names {
		if name == "core/pack.jsonc" {
			continue
		}
		text, _ := schemas.Files.ReadFile(name)
		text, err := hujson.Standardize(text)
		if err == nil {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(c)
		}
		if err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
	}
	return c
})
