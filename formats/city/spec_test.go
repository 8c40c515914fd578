package city

import (
	"fmt"
	"maps"
	"os"
	"path"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"

	"citygen/formats/table"
)

var (
	quotedName = regexp.MustCompile("`(\\w+)`")
	columnRow  = regexp.MustCompile("(?m)^\\| (`.*?`) \\| (\\S+) \\|")
)

// specifiedColumns returns the type of each column that docs/format.md gives, by layer or table.
func specifiedColumns(t *testing.T) map[string]map[string]string {
	text, err := os.ReadFile("../../docs/format.md")
	must(t, err)
	files := map[string]map[string]string{}
	for _, section := range strings.Split(string(text), "\n### ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		columns := map[string]string{}
		for _, row := range columnRow.FindAllStringSubmatch(body, -1) {
			for _, name := range quotedName.FindAllStringSubmatch(row[1], -1) {
				columns[name[1]] = row[2]
			}
		}
		for _, name := range quotedName.FindAllStringSubmatch(heading, -1) {
			files[name[1]] = columns
		}
	}
	return files
}

func typeName(kind arrow.DataType) string {
	switch kind := kind.(type) {
	case *arrow.ListType:
		return "list<" + typeName(kind.Elem()) + ">"
	case *arrow.FixedSizeListType:
		return fmt.Sprintf("%s[%d]", typeName(kind.Elem()), kind.Len())
	}
	return kind.Name()
}

func TestTheSpecificationHasEveryColumn(t *testing.T) {
	specified := specifiedColumns(t)
	for file, rows := range rowTypes {
		name, columns := strings.TrimSuffix(path.Base(file), extension), map[string]string{}
		for _, field := range table.Record(reflect.New(rows).Interface(), "null").Schema().Fields() {
			columns[field.Name] = typeName(field.Type)
		}
		if !maps.Equal(columns, specified[name]) {
			t.Errorf("%s has\n%v, but docs/format.md gives\n%v", name, columns, specified[name])
		}
		delete(specified, name)
	}
	if len(specified) > 0 {
		t.Errorf("docs/format.md gives files that no city has: %v", specified)
	}
}
