package pack

import (
	"maps"
	"reflect"
	"slices"

	"citygen/formats/catalog"
)

// The functions here take any struct that embeds catalog.Provenance as the catalog.

func load[T any](folders []Folder) (*T, []Problem, error) {
	f := new(findings)
	c := resolve[T](f, newObject(place{}), catalog.Provenance{}, folders)
	return outcome(f, c)
}

func extend[T any](base *T, folders []Folder) (*T, []Problem, error) {
	stored, err := encode(base)
	if err != nil {
		return nil, nil, err
	}
	f := new(findings)
	tree := f.parse(stored, storedPlace)
	c := resolve[T](f, tree, *provenanceOf(base), folders)
	if f.failures == 0 {
		f.refuseBuildChanges(base, c, tree)
	}
	return outcome(f, c)
}

func outcome[T any](f *findings, c *T) (*T, []Problem, error) {
	if f.failures > 0 {
		c = nil
	}
	return c, inFileOrder(f.warnings), f.err()
}

func provenanceOf(c any) *catalog.Provenance {
	return reflect.ValueOf(c).Elem().FieldByName("Provenance").Addr().Interface().(*catalog.Provenance)
}

// resolve applies packs to tree, which holds what the packs of earlier gave.
func resolve[T any](f *findings, tree *node, earlier catalog.Provenance, folders []Folder) *T {
	packs := make([]*source, len(folders))
	for i, folder := range folders {
		packs[i] = f.read(folder)
	}
	packs = f.order(earlier.Packs, packs)
	if f.failures > 0 && slices.ContainsFunc(f.errors, hidesContent) {
		return nil // Checking the rest would report references to what could not be read.
	}

	fields := packFields(reflect.TypeFor[T]())
	loaded := slices.Clone(earlier.Packs)
	for _, pack := range packs {
		content := f.combine(pack.content, pack.at, 1)
		f.refuseUnknown(content, fields, "")
		f.apply(tree, content)
		loaded = append(loaded, pack.Pack)
	}
	c := new(T)
	decoder{findings: f, tree: tree}.decode(tree, reflect.ValueOf(c).Elem(), rules{}, "")

	// Decoding made a copy of the earlier localization, so this leaves the base catalog alone.
	provenance := provenanceOf(c)
	provenance.Packs = loaded
	f.localize(provenance, packs, tree, fields)
	return c
}

func hidesContent(p Problem) bool {
	return slices.Contains([]Code{Unreadable, NotAPack, OverLimit, BadEncoding, BadSyntax, MissingDependency, DependencyCycle}, p.Code)
}

// packFields returns the top-level keys that a pack may write.
func packFields(t reflect.Type) []field {
	return slices.DeleteFunc(slices.Clone(fieldsOf(t)), func(f field) bool { return f.scope == scopeLoader })
}

func (f *findings) refuseBuildChanges(base, extended any, tree *node) {
	before := plainStruct(reflect.ValueOf(base).Elem(), scopeRun)
	after := plainStruct(reflect.ValueOf(extended).Elem(), scopeRun)
	for _, top := range packFields(reflect.TypeOf(base).Elem()) {
		f.refuseChange(before[top.name], after[top.name], tree, top.name, "", tree.lastChanged())
	}
}

// refuseChange reports each place where the member key of parent differs from what it was.
func (f *findings) refuseChange(before, after any, parent *node, key, path string, blamed place) {
	if reflect.DeepEqual(before, after) {
		return
	}
	n, path := parent.member(key), within(path, key)
	if n != nil && n.lastChanged().pack != nil {
		blamed = n.lastChanged()
	} else if at, removed := parent.removedAt[key]; removed {
		blamed = at
	}
	old, wasObject := before.(map[string]any)
	changed, isObject := after.(map[string]any)
	if !wasObject || !isObject {
		f.fail(BuildTimeChange, blamed, "the pack %q changes %s, which shapes the city; build the city again with this pack", blamed.pack.ID, path)
		return
	}
	both := maps.Clone(old)
	maps.Copy(both, changed)
	for _, member := range slices.Sorted(maps.Keys(both)) {
		f.refuseChange(old[member], changed[member], n, member, path, blamed)
	}
}
