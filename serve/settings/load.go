package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"citygen/formats/pack"
)

// fileBytesMax is far above a file that sets everything, with comments.
const fileBytesMax = 1 << 20

// Sources say where settings come from. Each overrides those before it.
type Sources struct {
	File        string              // JSONC; by default $CITYGEN_CONFIG, or none.
	Environment []string            // As from os.Environ. An empty variable counts as unset.
	Flags       map[string][]string // The values given, by key.
}

// Loaded is the settings in force.
type Loaded struct {
	Settings
	From     map[string]string // The file, variable or flag that set a key.
	Warnings []string
}

// Load applies the sources to the defaults. Its error names the file and line, variable or flag.
func Load(sources Sources) (*Loaded, error) {
	l, variables := &Loaded{Settings: Defaults(), From: map[string]string{}}, map[string]string{}
	for _, entry := range sources.Environment {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, variablePrefix) && strings.TrimSpace(value) != "" {
			variables[name] = strings.TrimSpace(value)
		}
	}
	var problems []error
	if file := cmp.Or(sources.File, variables[configVariable]); file != "" {
		problems = append(problems, l.readFile(file))
	}
	delete(variables, configVariable)
	for _, f := range Fields() {
		if value, set := variables[f.Variable()]; set {
			problems = append(problems, l.set(f, f.Variable(), f.split(value)))
			delete(variables, f.Variable())
		}
		if values := sources.Flags[f.Key]; len(values) > 0 {
			problems = append(problems, l.set(f, cmp.Or(f.flagText(), "the command line"), values))
		}
	}
	for name := range variables { // Not refused, since orchestrators add variables named after the service.
		l.Warnings = append(l.Warnings, name+" is not a setting, and is ignored")
	}
	slices.Sort(l.Warnings)
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return l, l.checkTogether()
}

func (l *Loaded) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, fileBytesMax+1))
	if err != nil {
		return err
	} else if len(content) > fileBytesMax {
		return fmt.Errorf("%s is larger than %d bytes; name a file of settings", path, fileBytesMax)
	}
	if err := pack.DecodeFile(path, content, &l.Settings); err != nil {
		return err
	}
	defaults, given := Defaults(), Settings{}
	_ = pack.DecodeFile(path, content, &given) // It shows the keys that repeat their defaults.
	for _, f := range Fields() {
		if value := f.of(&l.Settings); !f.of(&given).IsZero() || !reflect.DeepEqual(value.Interface(), f.of(&defaults).Interface()) {
			l.From[f.Key] = path
			if f.isPath {
				anchor(value, filepath.Dir(path))
			}
		}
	}
	return nil
}

// anchor makes a path, or a list of them, relative to a folder.
func anchor(value reflect.Value, folder string) {
	if value.Kind() == reflect.Slice {
		for _, item := range value.Seq2() {
			anchor(item, folder)
		}
	} else if path := value.String(); path != "" && !filepath.IsAbs(path) {
		value.SetString(filepath.Join(folder, path))
	}
}

var wholeNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)$`)

// set gives a key the values of a variable or flag. They go through the file's reader, so that the
// same rules hold wherever a value comes from.
func (l *Loaded) set(f Field, source string, values []string) error {
	last := values[len(values)-1]
	var value any = last
	switch truth, err := strconv.ParseBool(last); {
	case f.Kind == reflect.Slice && !f.isPath && last == "":
		value = []string{}
	case f.Kind == reflect.Slice:
		value = values
	case f.Kind == reflect.Bool && err == nil:
		value = truth
	case (f.Kind == reflect.Int || f.Kind == reflect.Uint64) && wholeNumber.MatchString(last):
		value = json.Number(last)
	}
	document, err := json.Marshal(map[string]any{f.Key: value})
	if err == nil {
		err = pack.DecodeFile(source, document, &l.Settings)
	}
	if problems, ok := errors.AsType[pack.Problems](err); ok {
		return fmt.Errorf("%s: %s", source, problems[0].Message)
	}
	l.From[f.Key] = source
	return err
}

// Print lists every setting, and where it came from.
func (l *Loaded) Print(out io.Writer) {
	for _, f := range Fields() {
		fmt.Fprintf(out, "%-28s %-24s (%s)\n", f.Key, f.text(&l.Settings), cmp.Or(l.From[f.Key], "default"))
	}
}
