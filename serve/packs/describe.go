package packs

import (
	"citygen/formats/catalog"
	"citygen/formats/pack"
)

// Info is an entry of /api/packs.
type Info struct {
	ID          string                       `json:"id"`
	Version     string                       `json:"version"`
	Title       string                       `json:"title"`
	Description string                       `json:"description"`
	Requires    []string                     `json:"requires"`
	Required    bool                         `json:"required"`
	ShapesCity  bool                         `json:"shapes_city"`
	Labels      map[string]map[string]string `json:"labels"` // By registry, then id.
}

// Describe presents the packs in a language, in load order.
func (o *Offer) Describe(language string) []Info {
	infos := make([]Info, len(o.entries))
	for i, e := range o.entries {
		text := e.with.PackText(language, e.ID)
		infos[i] = Info{e.ID, e.Version, text.Title, text.Description, e.requires, e.ID == pack.CoreID, e.shapesCity, newLabels(e.base, e.with, language)}
	}
	return infos
}

// newLabels returns the labels that read differently after a pack than before it.
func newLabels(before, after *catalog.Catalog, language string) map[string]map[string]string {
	labels := map[string]map[string]string{}
	for _, texts := range after.Localization {
		for registry, ids := range texts.Labels {
			for id := range ids {
				label := after.Label(language, registry, id)
				if label == before.Label(language, registry, id) {
					continue
				}
				if labels[registry] == nil {
					labels[registry] = map[string]string{}
				}
				labels[registry][id] = label
			}
		}
	}
	return labels
}
