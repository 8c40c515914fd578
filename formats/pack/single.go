package pack

import (
	"reflect"

	"citygen/formats/catalog"
)

// DecodeFile reads one JSONC file into a struct, by the same tags and with the same messages as a
// pack's files. Fields that the file leaves out keep their values. Its error is a Problems.
func DecodeFile[T any](name string, data []byte, into *T) error {
	f := new(findings)
	if tree := f.parse(data, place{file: name}); f.failures == 0 {
		decoder{findings: f, tree: tree}.decode(tree, reflect.ValueOf(into).Elem(), rules{}, "")
	}
	return f.err()
}

// Identify tells which pack a folder holds, and the ids of those that it requires.
func Identify(dir string) (_ catalog.Pack, requires []string, _ error) {
	f := new(findings)
	pack := f.read(onDisk([]string{dir})[0])
	return pack.Pack, pack.manifest.member("requires").keys(), f.err()
}
