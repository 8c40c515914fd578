package pack

import (
	"encoding/json"
	"reflect"
	"strings"

	"citygen/formats/catalog"
)

// schema is a JSON Schema, draft 7.
type schema = map[string]any

// Schemas returns the files with which editors complete and check a pack's. They accept patches,
// so they leave required fields and references to Load.
func Schemas() Files {
	fields := packFields(reflect.TypeFor[catalog.Catalog]())
	description := schemaOf(reflect.TypeFor[manifest](), rules{})
	requires := description["properties"].(schema)["requires"].(schema)
	requires["type"], requires["items"] = []string{"object", "array"}, schema{"type": "string"}

	schemas := map[string]schema{
		"pack.schema.json":         description,
		"content.schema.json":      structSchema(fields),
		"localization.schema.json": localizationSchema(fields),
	}
	files := Files{}
	for name, whole := range schemas {
		whole[schemaKey] = "http://json-schema.org/draft-07/schema#"
		whole["allowTrailingCommas"] = true
		whole["properties"].(schema)[schemaKey] = schema{"type": "string"}
		text, _ := json.MarshalIndent(whole, "", "  ") // It holds only maps, lists, strings and integers.
		files[name] = append(text, '\n')
	}
	return files
}

func localizationSchema(fields []field) schema {
	registries := schema{}
	for _, f := range fields {
		if f.labelled {
			registries[f.name] = schema{"description": f.doc}
		}
	}
	labels := schema{
		"description":       "Labels by registry, then by id.",
		"type":              "object",
		"properties":        registries,
		"patternProperties": schema{"": schemaOf(reflect.TypeFor[map[string]string](), rules{})},
	}
	return schema{
		"type":                 "object",
		"properties":           schema{labelsKey: labels},
		"additionalProperties": schemaOf(reflect.TypeFor[catalog.PackText](), rules{}),
	}
}

// schemaOf allows null everywhere, since null removes a value.
func schemaOf(t reflect.Type, r rules) schema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem(), r)
	}
	switch kindOf(t) {
	case text:
		return textSchema(r)
	case boolean:
		return schema{"type": orNull("boolean")}
	case number:
		const exactMax = 1<<53 - 1 // Editors read numbers as doubles.
		low, high := r.bounds(t)
		return schema{"type": orNull("integer"), "minimum": max(low, -exactMax), "maximum": min(high, exactMax)}
	case list:
		return schema{"type": orNull("array"), "items": schemaOf(t.Elem(), r)}
	}
	if t.Kind() == reflect.Struct {
		return structSchema(fieldsOf(t))
	}
	_, valueRules := r.split(t)
	return schema{"type": orNull("object"), "additionalProperties": schemaOf(t.Elem(), valueRules)}
}

func textSchema(r rules) schema {
	if r.enum == "" {
		return schema{"type": orNull("string")}
	}
	var values []any
	for value := range strings.SplitSeq(r.enum, ",") {
		values = append(values, value)
	}
	return schema{"enum": append(values, nil)}
}

func structSchema(fields []field) schema {
	properties := schema{}
	for _, f := range fields {
		property := schemaOf(f.typ, f.rules)
		property["description"] = f.description()
		properties[f.name] = property
		if property["items"] != nil || property["additionalProperties"] != nil {
			properties[patchPrefix+f.name] = schema{"description": "Changes " + f.name + " instead of replacing it."}
		}
	}
	return schema{"type": orNull("object"), "properties": properties, "additionalProperties": false}
}

func (f field) description() string {
	description := f.doc
	if f.rules.ref != "" {
		description += " Uses ids from " + f.rules.ref + "."
	}
	if f.optional {
		description += " Optional."
	}
	return strings.TrimSpace(description)
}

func orNull(name string) []string { return []string{name, "null"} }
