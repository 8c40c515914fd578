package catalog

import (
	"cmp"
	"strings"
)

// English is the language that every label falls back to.
const English = "en"

// Provenance says which packs made a catalog, and what they call things.
type Provenance struct {
	Packs        []Pack                  `json:"packs,omitempty"`        // In load order.
	Localization map[string]Localization `json:"localization,omitempty"` // By lower-case language tag.
}

// Pack identifies one loaded pack.
type Pack struct {
	ID      string `json:"id"`
	Version string `json:"version"`
	Digest  string `json:"digest"` // SHA-256 of the content, ignoring comments, layout and file names.
}

// Localization is the text of one language.
type Localization struct {
	Packs  map[string]PackText          `json:"packs,omitempty"`  // By pack id.
	Labels map[string]map[string]string `json:"labels,omitempty"` // By registry, then id.
}

// PackText presents a pack to people.
type PackText struct {
	Title       string `json:"title" doc:"The name of the pack."`
	Description string `json:"description,omitempty" doc:"What the pack adds or changes."`
}

// Label names an entry of a registry, such as Label("ru-RU", "uses", "school").
// It falls back to the language without its region, then to English, then to the id.
func (p *Provenance) Label(language, registry, id string) string {
	texts := p.fallbacks(language)
	return cmp.Or(texts[0].Labels[registry][id], texts[1].Labels[registry][id], texts[2].Labels[registry][id], id)
}

// PackText presents a pack, falling back as Label does.
func (p *Provenance) PackText(language, id string) PackText {
	texts := p.fallbacks(language)
	return cmp.Or(texts[0].Packs[id], texts[1].Packs[id], texts[2].Packs[id], PackText{Title: id})
}

func (p *Provenance) fallbacks(language string) [3]Localization {
	language = LanguageKey(language)
	base, _, _ := strings.Cut(language, "-")
	return [3]Localization{p.Localization[language], p.Localization[base], p.Localization[English]}
}

// LanguageKey spells a language tag as Localization does: "pt_BR" gives "pt-br".
func LanguageKey(tag string) string { return strings.ToLower(strings.ReplaceAll(tag, "_", "-")) }
