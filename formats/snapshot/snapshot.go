// Package snapshot is the file that a world is saved in: a header and a body, in checksummed
// blocks, so that it can be written and read as a stream. docs/saves.md is the specification.
package snapshot

import (
	"encoding/json"
	"errors"
	"hash/crc32"
)

// FormatVersion is the newest layout that this binary reads, and the one that it writes.
const FormatVersion = 1

const (
	magic = "CITYSAVE"
	// A block is its length and its checksum, then its bytes. An empty one ends the file.
	blockHeadBytes = 8
	blockBytesMax  = 16 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The causes of a failure to read a snapshot.
var (
	ErrDamaged     = errors.New("damaged snapshot")
	ErrNewerFormat = errors.New("newer snapshot format")
)

// Header says what world a snapshot holds.
type Header struct {
	SimulatorVersion int             `json:"simulator_version"`
	City             string          `json:"city"` // Its digest.
	Seed             uint64          `json:"seed"`
	Residents        int             `json:"residents"`
	Time             int64           `json:"time_ms"`
	Catalog          json.RawMessage `json:"catalog"` // The world's resolved packs.
	// Columns are what the body holds, one after another.
	Columns []Column `json:"columns"`
	// Owner belongs to whoever saved the world, such as a room.
	Owner json.RawMessage `json:"owner,omitempty"`
}

// Column describes a run of fixed-size rows.
type Column struct {
	Name    string `json:"name"`
	RowSize int    `json:"row_size"`
	Rows    int    `json:"rows"`
}
