package pack

import (
	"maps"
	"reflect"
	"slices"

	"citygen/formats/catalog"
)

// labelsKey holds a localization file's labels. Its other keys are pack ids.
const labelsKey = "labels"

// localize adds the packs' text to p, and warns of labels that are missing or name nothing.
func (f *findings) localize(p *catalog.Provenance, packs []*source, tree *node, fields []field) {
	if p.Localization == nil {
		p.Localization = map[string]catalog.Localization{}
	}
	for _, pack := range packs {
		for _, language := range slices.Sorted(maps.Keys(pack.texts)) {
			file, texts := f.combine(pack.texts[language], pack.at, 2), p.Localization[language]
			f.addPackTexts(&texts, file, p.Packs)
			f.addLabels(&texts, file.member(labelsKey), tree, fields)
			p.Localization[language] = texts
		}
	}
	if len(p.Localization) == 0 {
		p.Localization = nil
	}
	for _, registry := range fields {
		if registry.labelled {
			f.warnUnlabelled(p, registry.name, tree.member(registry.name))
		}
	}
}

func (f *findings) addPackTexts(texts *catalog.Localization, file *node, loaded []catalog.Pack) {
	for _, id := range file.keys() {
		if id == labelsKey {
			continue
		}
		if !slices.ContainsFunc(loaded, func(pack catalog.Pack) bool { return pack.ID == id }) {
			at := file.members[id].at
			f.warn(UnusedLabel, at, "%.60q is not a loaded pack; this pack's title goes under %q, and labels under %q", id, at.pack.ID, labelsKey)
			continue
		}
		var packText catalog.PackText
		decoder{findings: f}.decode(file.members[id], reflect.ValueOf(&packText).Elem(), rules{}, id)
		put(&texts.Packs, id, packText)
	}
}

func (f *findings) addLabels(texts *catalog.Localization, given, tree *node, fields []field) {
	if given == nil {
		return
	}
	f.refuseUnknown(given, fields, labelsKey)
	var labels map[string]map[string]string
	decoder{findings: f}.decode(given, reflect.ValueOf(&labels).Elem(), rules{}, labelsKey)
	for _, name := range given.keys() {
		registry, named := tree.member(name), texts.Labels[name]
		for _, id := range given.members[name].keys() {
			if registry.member(id) != nil {
				put(&named, id, labels[name][id])
				put(&texts.Labels, name, named)
			} else if registry == nil || registry.removedAt[id] == (place{}) {
				f.warn(UnusedLabel, given.members[name].members[id].at, "%s is not defined%s", within(name, id), f.hintKey(id, registry))
			}
		}
	}
}

// warnUnlabelled expects each entry in English, and in every language of the pack that defines it.
func (f *findings) warnUnlabelled(p *catalog.Provenance, name string, registry *node) {
	for _, id := range registry.keys() {
		entry := registry.members[id]
		if entry.at.pack == nil {
			continue
		}
		for _, language := range slices.Compact(slices.Sorted(slices.Values(entry.at.pack.languages()))) {
			if p.Localization[language].Labels[name][id] == "" {
				f.warn(MissingLabel, entry.at, "%s has no label; add one to %s/%s.jsonc", within(name, id), localizationsFolder, language)
			}
		}
	}
}

func (s *source) languages() []string {
	return slices.AppendSeq([]string{catalog.English}, maps.Keys(s.texts))
}

// put makes the map when it is first needed, so that an empty one stays nil, as it is once stored.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
