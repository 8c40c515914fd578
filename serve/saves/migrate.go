package saves

import (
	"errors"
	"fmt"
	"io"

	"citygen/formats/journal"
	"citygen/formats/snapshot"
)

// This file is the one place for migrations. Every room.json and snapshot that a server reads
// passes through it. A migration converts in memory and leaves the file as it is; the room's next
// save is in the present format. So far each format has had one version.

// specFormat is the version of room.json.
const specFormat = 1

var errNewerSpec = errors.New("newer room format")

// IsNewer reports whether a room cannot be opened because a later citygen saved it.
func IsNewer(err error) bool {
	return errors.Is(err, errNewerSpec) || errors.Is(err, snapshot.ErrNewerFormat) || errors.Is(err, journal.ErrNewerFormat)
}

// migrateSpec brings a room's description up to the present format.
func migrateSpec(spec *Spec) error {
	if spec.Format > specFormat {
		return fmt.Errorf("%w: it has version %d, and this citygen reads up to version %d; upgrade citygen", errNewerSpec, spec.Format, specFormat)
	}
	return nil
}

// migrateSnapshot opens a snapshot as one with the present simulator's columns.
func migrateSnapshot(stored io.Reader) (*snapshot.Reader, error) { return snapshot.NewReader(stored) }
