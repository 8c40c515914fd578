package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	lineBytesMax = 64 << 10
	commandsMax  = 1 << 20
	example      = `{"at": "Mon 08:00", "kind": "suggest", "resident": 17, "activity": "snack"}`
)

var errDamaged = errors.New(`its checksum differs, so it is damaged; if you edited it, delete its "crc"`)

// Read reads a typed file or a room's journal, whose last line may have been cut off by a crash.
func Read(in io.Reader) (*Journal, error) {
	lines := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), lineBytesMax)
	j := new(Journal)
	for number, last := 1, false; !last; number++ {
		line, err := lines.ReadSlice('\n')
		switch last = errors.Is(err, io.EOF); {
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, fmt.Errorf("line %d has over %d bytes; write one command a line, such as %s", number, lineBytesMax, example)
		case err != nil && !last:
			return nil, err
		}
		torn := last && j.Header != nil && !json.Valid(line)
		if err := j.add(bytes.TrimSpace(line), number); err != nil && !torn {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	slices.SortStableFunc(j.Commands, func(a, b Command) int { return cmp.Compare(a.Time, b.Time) })
	return j, nil
}

// Salvage reads every line of a room's journal that matches its checksum, and counts the others.
// It fails only if the journal is from a newer citygen.
func Salvage(content []byte) (j *Journal, damaged int, err error) {
	j, number := new(Journal), 0
	for line := range bytes.Lines(content) {
		number++
		if line = bytes.TrimSpace(line); !bytes.Contains(line, []byte(sumKey)) {
			damaged++
		} else if err := j.add(line, number); errors.Is(err, ErrNewerFormat) {
			return nil, 0, err
		} else if err != nil {
			damaged++
		}
	}
	return j, damaged, nil
}

func (j *Journal) add(line []byte, number int) error {
	if len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
		return nil
	}
	if sum := bytes.LastIndex(line, []byte(sumKey)); sum >= 0 && string(line[sum:]) != lineEnd(line[:sum]) {
		return errDamaged
	}
	var which struct{ Kind string }
	line, err := hujson.Standardize(append(bytes.Clone(bytes.TrimSuffix(line, []byte(","))), '\n'))
	if err != nil || json.Unmarshal(line, &which) != nil {
		return fmt.Errorf("it is not one whole JSON object; write one command a line, such as %s", example)
	}
	switch which.Kind {
	case kindHeader:
		return j.addHeader(line)
	case kindMark:
		return json.Unmarshal(line, &j.Mark)
	}
	if len(j.Commands) >= commandsMax {
		return fmt.Errorf("a file may hold %d commands", commandsMax)
	}
	command, err := parseCommand(line)
	if command.Line = number; err == nil {
		j.Commands = append(j.Commands, command)
	}
	return err
}

func (j *Journal) addHeader(line []byte) error {
	var header Header
	err := json.Unmarshal(line, &header)
	switch {
	case header.Format > FormatVersion:
		return fmt.Errorf("%w: it has version %d, and this citygen reads up to version %d; upgrade citygen", ErrNewerFormat, header.Format, FormatVersion)
	case err != nil:
		return err
	case j.Header != nil:
		return errors.New("a second journal begins here; give one at a time")
	}
	j.Header = &header
	return nil
}
