package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for _, c := range []struct {
		text, want string
		failure    error
	}{{"first", "first", nil}, {"half", "first", io.ErrUnexpectedEOF}, {"second", "second", nil}} {
		err := Write(path, func(out io.Writer) error {
			_, _ = io.WriteString(out, c.text)
			return c.failure
		})
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); !errors.Is(err, c.failure) || string(got) != c.want || len(entries) != 1 {
			t.Errorf("writing %q gave %v, and left %q among %v", c.text, err, got, entries)
		}
	}
}

func TestAnErrorNamesTheFileAndNotItsDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	if err := Write(path, Bytes(nil)); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}
