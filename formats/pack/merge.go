package pack

// patchPrefix before a key changes the earlier value instead of replacing it.
const patchPrefix = "+"

// combine joins a pack's files, which may share a top-level object but not a member of it.
func (f *findings) combine(files []*node, at place, sharedDepth int) *node {
	whole := newObject(at)
	for _, file := range files {
		f.join(whole, file, sharedDepth)
	}
	return whole
}

func (f *findings) join(whole, part *node, sharedDepth int) {
	for _, key := range part.keys() {
		first, next := whole.members[key], part.members[key]
		switch {
		case first == nil:
			whole.members[key] = next
		case sharedDepth > 0 && first.kind == object && next.kind == object:
			f.join(first, next, sharedDepth-1)
		default:
			f.fail(DuplicateKey, next.at, "%.60q is already given at %v; keep one", key, first.at)
		}
	}
}

// apply merges a pack into the catalog's tree. Top-level objects are always patched,
// so that a pack adds to a registry and does not replace it.
func (f *findings) apply(tree, pack *node) {
	for key, value := range pack.members {
		if value.kind == object {
			value.isPatch = true
			if tree.members[key] == nil {
				tree.members[key] = newObject(value.at)
			}
		}
	}
	f.patch(tree, pack, "")
}

func (f *findings) patch(target, changes *node, path string) {
	target.patchedAt = changes.at
	for _, key := range changes.keys() {
		old, change := target.members[key], changes.members[key]
		switch {
		case change.kind == null:
			f.remove(target, key, change.at, path)
		case !change.isPatch:
			change.replaces = old != nil
			target.members[key] = change
		case old == nil && change.kind == list: // An optional list starts empty.
			change.isPatch = false
			target.members[key] = change
		case old == nil:
			f.fail(BadPatch, change.at, "no earlier pack defines %s, so it cannot be patched%s", within(path, key), f.hintKey(key, target))
		case old.kind == object && change.kind == object:
			f.patch(old, change, within(path, key))
		case old.kind == list && change.kind == list:
			appendMissing(old, change)
		default:
			f.fail(BadPatch, change.at, "%s is %v and cannot be patched with %v; drop the %s to replace it", within(path, key), old, change, patchPrefix)
		}
	}
}

// appendMissing skips items that target has, so that a pack can be applied again after an edit.
func appendMissing(target, more *node) {
	held := map[string]bool{}
	for _, item := range target.items {
		held[string(item.appendContent(nil))] = true
	}
	for _, item := range more.items {
		if !held[string(item.appendContent(nil))] {
			target.items = append(target.items, item)
		}
	}
	target.patchedAt = more.at
}

func (f *findings) remove(target *node, key string, at place, path string) {
	if target.members[key] == nil {
		f.warn(NothingToRemove, at, "no earlier pack defines %s", within(path, key))
		return
	}
	delete(target.members, key)
	if target.removedAt == nil {
		target.removedAt = map[string]place{}
	}
	target.removedAt[key] = at
}

// within extends a dotted path, for messages.
func within(path, key string) string {
	if len(key) > idBytesMax {
		key = key[:idBytesMax] + "..."
	}
	if path == "" {
		return key
	}
	return path + "." + key
}
