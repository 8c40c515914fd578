package pack

import (
	"reflect"
	"strings"

	"citygen/formats/catalog"
)

// Schema is a JSON Schema, draft 7.
type Schema = map[string]any

// Schemas returns, by file name, the schemas with which editors complete and check a pack's files.
// They accept patches, so they leave required fields and references to Load.
func Schemas() map[string]Schema {
	fields := packFields(reflect.TypeFor[catalog.Catalog]())
	description := schemaOf(reflect.TypeFor[manifest](), rules{})
	requires := description["properties"].(Schema)["requires"].(Schema)
	requires["type"], requires["items"] = []string{"object", "array"}, Schema{"type": "string"}

	schemas := map[string]Schema{
		"pack.schema.json":         description,
		"content.schema.json":      structSchema(fields),
		"localization.schema.json": localizationSchema(fields),
	}
	for _, schema := range schemas {
		schema[schemaKey] = "http://json-schema.org/draft-07/schema#"
		schema["allowTrailingCommas"] = true
		schema["properties"].(Schema)[schemaKey] = Schema{"type": "string"}
	}
	return schemas
}

func localizationSchema(fields []field) Schema {
	registries := Schema{}
	for _, f := range fields {
		if f.labelled {
			registries[f.name] = Schema{"description": f.doc}
		}
	}
	labels := Schema{
		"description":       "Labels by registry, then by id.",
		"type":              "object",
		"properties":        registries,
		"patternProperties": Schema{"": schemaOf(reflect.TypeFor[map[string]string](), rules{})},
	}
	return Schema{
		"type":                 "object",
		"properties":           Schema{labelsKey: labels},
		"additionalProperties": schemaOf(reflect.TypeFor[catalog.PackText](), rules{}),
	}
}

// schemaOf allows null everywhere, since null removes a value.
func schemaOf(t reflect.Type, r rules) Schema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem(), r)
	}
	switch kindOf(t) {
	case text:
		return textSchema(r)
	case boolean:
		return Schema{"type": orNull("boolean")}
	case number:
		const exactMax = 1<<53 - 1 // Editors read numbers as doubles.
		low, high := r.bounds(t)
		return Schema{"type": orNull("integer"), "minimum": max(low, -exactMax), "maximum": min(high, exactMax)}
	case list:
		return Schema{"type": orNull("array"), "items": schemaOf(t.Elem(), r)}
	}
	if t.Kind() == reflect.Struct {
		return structSchema(fieldsOf(t))
	}
	_, valueRules := r.split(t)
	return Schema{"type": orNull("object"), "additionalProperties": schemaOf(t.Elem(), valueRules)}
}

func textSchema(r rules) Schema {
	if r.enum == "" {
		return Schema{"type": orNull("string")}
	}
	var values []any
	for value := range strings.SplitSeq(r.enum, ",") {
		values = append(values, value)
	}
	return Schema{"enum": append(values, nil)}
}

func structSchema(fields []field) Schema {
	properties := Schema{}
	for _, f := range fields {
		schema := schemaOf(f.typ, f.rules)
		schema["description"] = f.description()
		properties[f.name] = schema
		if schema["items"] != nil || schema["additionalProperties"] != nil {
			properties[patchPrefix+f.name] = Schema{"description": "Changes " + f.name + " instead of replacing it."}
		}
	}
	return Schema{"type": orNull("object"), "properties": properties, "additionalProperties": false}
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
