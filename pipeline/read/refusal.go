package read

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"

	"citygen/formats/report"
)

// The reasons for refusing a file. Errors wrap one of them, and add the detail and the remedy.
var (
	ErrEmpty    = errors.New("the file is empty")
	ErrCutOff   = errors.New("the file is cut off")
	ErrDamaged  = errors.New("the file is damaged")
	ErrNotOSM   = errors.New("this is not OpenStreetMap data")
	ErrHTML     = errors.New("this is an HTML page, not a map")
	ErrRemark   = errors.New("the Overpass server gave up before the map was complete")
	ErrChange   = errors.New("this is a change file, not a map")
	ErrHistory  = errors.New("this is a history file, with several versions of its objects")
	ErrO5M      = errors.New("this is an o5m file, which citygen does not read")
	ErrTooLarge = errors.New("the map is too large")
)

var (
	errUnknownForm = fmt.Errorf("%w; citygen reads OSM PBF, OSM XML and Overpass JSON, plain, .gz or .bz2", ErrNotOSM)
	errHTML        = fmt.Errorf("%w; the download probably failed, so open it in a browser to see why", ErrHTML)
)

var (
	codeOffEarth = report.Code{Name: "node_position_invalid", Action: report.Skipped,
		Meaning: "The node has no position, or one that is not on Earth."}
	codeHugeID = report.Code{Name: "object_id_too_large", Action: report.Skipped,
		Meaning: "The object's id, or that of one of its nodes, is beyond 2^42; osmium renumber mends this."}
	codeConflict = report.Code{Name: "object_copies_differ", Action: report.Repaired,
		Meaning: "The file gives the object two positions, node lists, member lists or values for a key; one was kept."}
	codeGarbled = report.Code{Name: "text_garbled", Action: report.Repaired,
		Meaning: "A tag has bytes that are not in the file's encoding, shown as U+FFFD; save the map as UTF-8."}
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{ErrDamaged}, args...)...)
}

// checkRemark refuses the remark that Overpass leaves in an answer it could not finish.
func checkRemark(remark string) error {
	if !strings.Contains(remark, "error") {
		return nil
	}
	return fmt.Errorf("%w: %.300q; download a smaller area, or try again later", ErrRemark, strings.TrimSpace(remark))
}

// advise adds the remedy to those errors whose remedy depends on the file's name and form.
func (s *source) advise(err error) error {
	path := shellWord(s.path)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w after %d bytes; download or export it again", ErrCutOff, s.size)
	case errors.Is(err, ErrChange):
		return fmt.Errorf("%w; apply it to the map it belongs to: osmium apply-changes MAP.osm.pbf %s -o updated.osm.pbf", err, path)
	case errors.Is(err, ErrHistory):
		return fmt.Errorf("%w; keep the latest with: osmium time-filter -F %s %s -o latest.osm.pbf", err, s.format, path)
	case errors.Is(err, ErrO5M):
		return fmt.Errorf("%w; convert it with: osmium cat -F %s %s -o converted.osm.pbf", err, s.format, path)
	case errors.Is(err, errFullLastBlock):
		return fmt.Errorf("%w; download it again or, if it is whole, convert it with: osmium cat -F %s %s -o converted.osm.gz", err, s.format, path)
	}
	return err
}

var plainWord = regexp.MustCompile(`^[\w./:+-]+$`)

// shellWord writes a path so that, pasted into this system's shell, it is one argument and no option.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
