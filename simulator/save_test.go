package simulator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"citygen/internal/testkit/testcity"
	"citygen/simulator"
)

// The specification is frozen, so this fails when a row's struct is changed or a field renamed.
func TestColumnsAreThoseOfTheSpecification(t *testing.T) {
	specification, err := os.ReadFile("../docs/save-format.md")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, testcity.FromXML(t, village), simulator.Options{})
	defer w.Close()
	saving, err := w.BeginSave()
	if err != nil {
		t.Fatal(err)
	}
	defer saving.Close()
	for _, column := range saving.Header.Columns {
		var fields []string
		for _, field := range column.Fields {
			fields = append(fields, field.String())
		}
		if row := fmt.Sprintf("| `%s` | `%s` |", column.Name, strings.Join(fields, ", ")); !strings.Contains(string(specification), row) {
			t.Errorf("docs/save-format.md lacks %s", row)
		}
	}
}
