package pack

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"
)

// manifest is pack.jsonc.
type manifest struct {
	ID       string                 `json:"id,omitempty" doc:"The pack's id; the folder's name by default."`
	Version  version                `json:"version,omitempty" doc:"The pack's version, such as 1.2.0."`
	Requires map[string]requirement `json:"requires,omitempty" doc:"Packs to load first, each with its lowest usable version or * for any."`
}

type version string

func (v version) Validate() error {
	if !semver.IsValid("v" + string(v)) {
		return fmt.Errorf(`%.60q is not a version; write one such as "1.2.0"`, v)
	}
	return nil
}

// requirement is "*", or a lowest version with or without ">=".
type requirement string

func (r requirement) lowest() version {
	return version(strings.TrimSpace(strings.TrimPrefix(string(r), ">=")))
}

func (r requirement) Validate() error {
	if r == "*" {
		return nil
	}
	return r.lowest().Validate()
}

func (r requirement) allows(have string) bool {
	return r == "*" || semver.Compare("v"+have, "v"+string(r.lowest())) >= 0
}

// readManifest sets the pack's id and version.
func (f *findings) readManifest(pack *source) {
	if pack.manifest == nil {
		pack.manifest = newObject(pack.at)
	}
	if requires := pack.manifest.member("requires"); requires != nil && requires.kind == list {
		pack.manifest.members["requires"] = f.anyVersionOf(requires)
	}
	var m manifest
	decoder{findings: f}.decode(pack.manifest, reflect.ValueOf(&m).Elem(), rules{}, "")
	pack.ID = cmp.Or(m.ID, filepath.Base(pack.at.file))
	pack.Version = cmp.Or(string(m.Version), "0.0.0")
	if !isID(pack.ID) || pack.ID == labelsKey {
		f.fail(BadValue, pack.manifest.at, `%.60q cannot be a pack's id; set another "id" in pack.jsonc`, pack.ID)
	}
}

// anyVersionOf expands ["a"] to {"a": "*"}.
func (f *findings) anyVersionOf(ids *node) *node {
	expanded := newObject(ids.at)
	for _, id := range ids.items {
		if id.kind != text {
			f.fail(WrongType, id.at, "requires lists %v; write a pack's id as %s", id, text)
			continue
		}
		expanded.members[id.literal] = &node{kind: text, literal: "*", at: id.at}
	}
	return expanded
}

func isID(id string) bool {
	return id != "" && len(id) <= idBytesMax && id == strings.TrimSpace(id) &&
		!strings.HasPrefix(id, patchPrefix) && !strings.ContainsFunc(id, unicode.IsControl)
}
