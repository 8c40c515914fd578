package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"citygen/internal/wholefile"
	"citygen/serve/cities"
	"citygen/serve/jobs"
	"citygen/serve/saves"
)

// storage is where a server keeps everything.
type storage struct {
	cities  cities.Folder
	rooms   saves.Storage
	jobs    jobs.Store
	scratch string // A local folder, empty at the start.
	close   func() error
}

// openData takes a data folder for this server alone, and clears away what a crash left there.
func openData(dir string) (_ storage, err error) {
	if err := checkOwn(dir); err != nil {
		return storage{}, err
	}
	lock := flock.New(filepath.Join(dir, lockName))
	if locked, err := lock.TryLock(); err != nil {
		return storage{}, err
	} else if !locked {
		return storage{}, fmt.Errorf("another server is using %s; stop it, or choose another folder with --data", dir)
	}
	s := storage{jobs: jobs.Folder(filepath.Join(dir, "jobs")), scratch: filepath.Join(dir, scratchName), close: lock.Close}
	if err = errors.Join(os.RemoveAll(s.scratch), os.Mkdir(s.scratch, 0o777), removeDrafts(dir)); err == nil {
		s.cities, err = cities.OpenFolder(dir, s.scratch)
	}
	if err == nil {
		s.rooms, err = saves.OpenFolder(filepath.Join(dir, "rooms"))
	}
	if err != nil {
		return storage{}, errors.Join(err, lock.Close())
	}
	return s, nil
}

// removeDrafts clears what package wholefile was writing when a server was killed.
func removeDrafts(dir string) (err error) {
	for _, folder := range []string{"jobs", "cities", "cache"} {
		drafts, _ := fs.Glob(os.DirFS(dir), folder+"/"+wholefile.DraftPrefix+"*") // It fails only on a bad pattern.
		for _, draft := range drafts {
			err = errors.Join(err, os.Remove(filepath.Join(dir, draft)))
		}
	}
	return err
}

const lockName, scratchName = "citygen.lock", "scratch"

// checkOwn makes the folder, and refuses one whose scratch, which is about to be emptied, is not a server's.
func checkOwn(dir string) error {
	_, noLock := os.Stat(filepath.Join(dir, lockName))
	if held, _ := os.ReadDir(filepath.Join(dir, scratchName)); noLock != nil && len(held) > 0 {
		return fmt.Errorf("%s has a folder %q that no server made; choose a folder of its own with --data", dir, scratchName)
	}
	return os.MkdirAll(dir, 0o777)
}
