// Package versioned is the JSON of the small records that a server keeps, on disk or in NATS. Each
// begins with its format, so that no release takes a later one's record for damage.
package versioned

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Format is the newest that this binary reads, and the one that it writes.
const Format = 1

// ErrNewer marks a record of a later citygen. Whoever meets one leaves it as it is.
var ErrNewer = errors.New("newer format")

// Marshal encodes a struct that has at least one field, with the format as its first key.
func Marshal(record any) ([]byte, error) {
	encoded, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	return append(fmt.Appendf(nil, `{"format":%d,`, Format), encoded[1:]...), nil
}

// Unmarshal decodes what Marshal wrote. With ErrNewer, the record has the fields that could be read.
func Unmarshal(data []byte, record any) error {
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	err := json.Unmarshal(data, record)
	switch {
	case head.Format > Format:
		return fmt.Errorf("%w: it has version %d, and this citygen reads up to version %d; upgrade citygen", ErrNewer, head.Format, Format)
	case head.Format < 1:
		return errors.New("it names no format")
	}
	return err
}
