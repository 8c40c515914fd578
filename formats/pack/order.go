package pack

import (
	"slices"
	"strings"

	"citygen/formats/catalog"
)

// order returns the packs that still need applying after those loaded. It keeps the user's order,
// but moves a pack's dependencies to just before it.
func (f *findings) order(loaded []catalog.Pack, packs []*source) []*source {
	packs = f.distinct(packs)
	f.checkRequirements(loaded, packs)

	var ordered []*source
	var visit func(pack *source, chain []string)
	visit = func(pack *source, chain []string) {
		if slices.Contains(ordered, pack) {
			return
		}
		chain = append(chain, pack.ID)
		for _, other := range packs {
			need := pack.manifest.member("requires").member(other.ID)
			if need == nil {
				continue
			}
			if start := slices.Index(chain, other.ID); start >= 0 {
				f.fail(DependencyCycle, need.at, "%s requires %s; drop one of these requirements", strings.Join(chain[start:], " requires "), other.ID)
				continue
			}
			visit(other, chain)
		}
		ordered = append(ordered, pack)
	}
	for _, pack := range packs {
		visit(pack, nil)
	}
	return slices.DeleteFunc(ordered, func(pack *source) bool { return slices.Contains(loaded, pack.Pack) })
}

// distinct drops a pack that is given twice, and refuses two different packs with one id.
func (f *findings) distinct(packs []*source) []*source {
	var kept []*source
	for _, pack := range packs {
		i := slices.IndexFunc(kept, func(other *source) bool { return other.ID == pack.ID })
		if i < 0 {
			kept = append(kept, pack)
		} else if kept[i].Pack != pack.Pack {
			f.fail(DuplicatePack, pack.manifest.at, `the id %q is taken by %v; rename the folder or set "id" in pack.jsonc`, pack.ID, kept[i].at)
		}
	}
	return kept
}

func (f *findings) checkRequirements(loaded []catalog.Pack, packs []*source) {
	versions := map[string]string{}
	for _, pack := range loaded {
		versions[pack.ID] = pack.Version
	}
	for _, pack := range packs {
		versions[pack.ID] = pack.Version
	}
	for _, pack := range packs {
		requires := pack.manifest.member("requires")
		for _, id := range requires.keys() {
			need := requires.members[id]
			if have, ok := versions[id]; !ok {
				f.fail(MissingDependency, need.at, "%s requires the pack %.60q; add its folder to the list of packs", pack.ID, id)
			} else if wanted := requirement(need.literal); !wanted.allows(have) {
				f.fail(OldDependency, need.at, "%s requires %s %s or later, but has %s; update it", pack.ID, id, wanted.lowest(), have)
			}
		}
	}
}
