package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

const (
	variablePrefix = "CITYGEN_"
	configVariable = variablePrefix + "CONFIG"
)

// Field describes one setting.
type Field struct {
	Key     string
	Flag    string // Without dashes; "" if it has none.
	Doc     string
	Default string // As JSON.
	Range   string
	Kind    reflect.Kind

	index  int
	isPath bool
}

// Fields lists the settings in the order of their declaration.
func Fields() []Field {
	defaults := Defaults()
	var fields []Field
	for declared := range reflect.TypeFor[Settings]().Fields() {
		tag := declared.Tag.Get
		key, _, _ := strings.Cut(tag("json"), ",")
		f := Field{
			Key: key, Flag: strings.TrimPrefix(cmp.Or(tag("flag"), strings.ReplaceAll(key, "_", "-")), "-"), Doc: tag("doc"),
			Range: strings.ReplaceAll(tag("enum"), ",", ", "), Kind: declared.Type.Kind(), index: declared.Index[0], isPath: tag("path") != "",
		}
		if f.Kind == reflect.Pointer {
			f.Kind = declared.Type.Elem().Kind()
		}
		if tag("min") != "" {
			f.Range = tag("min") + " to " + tag("max")
		}
		f.Default = f.text(&defaults)
		fields = append(fields, f)
	}
	return fields
}

// Variable returns the name of the setting in the environment.
func (f Field) Variable() string { return variablePrefix + strings.ToUpper(f.Key) }

func (f Field) flagText() string {
	if f.Flag == "" {
		return ""
	}
	return "--" + f.Flag
}

func (f Field) of(s *Settings) reflect.Value { return reflect.ValueOf(s).Elem().Field(f.index) }

func (f Field) text(s *Settings) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f.of(s).Interface()) // Settings hold only what JSON can.
	return strings.TrimSpace(text.String())
}

// split returns the values in a variable: for a list, those between commas.
func (f Field) split(text string) []string {
	if f.Kind != reflect.Slice {
		return []string{text}
	}
	items := strings.Split(strings.Trim(text, ", "), ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// MarshalJSON gives every setting, empty ones too.
func (s Settings) MarshalJSON() ([]byte, error) {
	var members []string
	for _, f := range Fields() {
		members = append(members, fmt.Sprintf("%q:%s", f.Key, f.text(&s)))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
