// Package gtfs reads the part of a GTFS feed that concerns one map: the trips that call in it, and
// the days on which they run. It streams the files, so memory follows the map and not the feed.
package gtfs

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/formats/report"
	"citygen/geometry/geodesy"
	"citygen/geometry/geom"
	"citygen/internal/csvfile"
)

// The limits of one feed. Germany's has about 700,000 stops, and 40 million stop times in 2 GiB.
const (
	FileBytesMax = 16 << 30
	StopsMax     = 5_000_000
	// RowsKeptMax bounds the rows of any other file that concern the map.
	RowsKeptMax = 30_000_000
	// TripStopsMax bounds the stops of one trip.
	TripStopsMax = 2000
)

// The causes of a feed's refusal.
var (
	ErrBadFeed    = errors.New("not a usable GTFS feed")
	ErrMissesMap  = errors.New("the feed misses the map")
	ErrMissesWeek = errors.New("the feed misses the week")
)

var (
	codeBadRow      = report.Code{Name: "gtfs_row_unusable", Action: report.Skipped, Meaning: "A row of a feed has a value that cannot be read, or refers to something that the feed lacks."}
	codeRepairedRow = report.Code{Name: "gtfs_time_out_of_order", Action: report.Repaired, Meaning: "A trip's times run backwards. It is taken to pass midnight, or else to wait until the earlier time."}
)

// Map is what a feed is read for.
type Map struct {
	Projection geodesy.Projection
	Span       geom.Box
	Report     *report.Report
}

// Feed holds the trips that call in a map, whole, with all their stops.
type Feed struct {
	Name      string // Of its file or folder.
	Trips     []*Trip
	Transfers []Transfer

	services map[string]*service
}

// Stop is a platform or a kerb at which vehicles call, or the station that holds some.
type Stop struct {
	ID, Name  string
	Line      int // Of stops.txt.
	At        geom.Point
	Station   *Stop
	Entrances []geom.Point // Of a station.

	inMap bool
}

// Route is what passengers know as one line.
type Route struct {
	ID, ShortName, LongName string
	Type                    int
	Line                    int            // Of routes.txt.
	Colour                  catalog.Colour // 0 if none is given.
}

// Trip is one vehicle's way along a route, at one time of day or at several.
type Trip struct {
	ID, Headsign string
	Route        *Route
	Shape        *Shape // Nil if it has none.
	Calls        []Call // At least two. The first leaves at time 0.
	// Starts are the seconds after midnight at which it leaves its first stop. They may pass 24 hours.
	Starts []int32

	service *service
}

// Shape is the path that some trips follow.
type Shape struct {
	ID   string
	Line geom.Line
}

// Call is a trip's visit to a stop. Its times are seconds after the trip's start.
type Call struct {
	Stop               *Stop
	Arrival, Departure int32
	Rules              city.CallRules
}

// Transfer is a rule for changing between two stops or stations, as in city.Transfer.
type Transfer struct {
	From, To *Stop
	Seconds  int32
}

// reader is a feed being read.
type reader struct {
	Map
	*Feed
	files       map[string]func() (io.ReadCloser, error) // By name, in lower case.
	stops       map[string]*Stop
	trips       map[string]*Trip // Those that call in the map.
	firstBadRow string           // As the end of an error message.
}

// Read reads a zip file or a folder. The feed may lie in a folder within it.
func Read(ctx context.Context, name string, m Map) (*Feed, error) {
	feed, err := read(ctx, name, m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(name), err) // A server shows this to its visitors.
	}
	return feed, nil
}

func read(ctx context.Context, name string, m Map) (*Feed, error) {
	files, closeFiles, err := open(name)
	if err != nil {
		return nil, err
	}
	defer closeFiles()
	r := &reader{Map: m, Feed: &Feed{Name: filepath.Base(name), services: map[string]*service{}}, stops: map[string]*Stop{}, trips: map[string]*Trip{}}
	if r.files, err = findFiles(files); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{r.readStops, r.findTrips, r.readTrips, r.readStopTimes, r.readFrequencies, r.readCalendars, r.readShapes, r.readTransfers} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.Feed, nil
}

// Check reports whether a file or a folder looks like a feed, without reading its rows.
func Check(name string) error {
	files, closeFiles, err := open(name)
	if err == nil {
		defer closeFiles()
		_, err = findFiles(files)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func open(name string) (_ fs.FS, closeFiles func(), _ error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	if info.IsDir() {
		return os.DirFS(name), func() {}, nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: it is neither a folder nor a whole zip file (%w)", ErrBadFeed, err)
	}
	return archive, func() { _ = archive.Close() }, nil
}

// findFiles lists the folder that holds stop_times.txt, which is at most four below the top.
func findFiles(all fs.FS) (map[string]func() (io.ReadCloser, error), error) {
	for _, pattern := range []string{"*", "*/*", "*/*/*", "*/*/*/*", "*/*/*/*/*"} {
		names, _ := fs.Glob(all, pattern) // The pattern is sound.
		var folders []string
		for _, name := range names {
			if strings.EqualFold(path.Base(name), "stop_times.txt") {
				folders = append(folders, path.Dir(name))
			}
		}
		if len(folders) > 1 {
			return nil, fmt.Errorf("%w: it holds several feeds, in %s and %s; give each on its own", ErrBadFeed, folders[0], folders[1])
		}
		files := map[string]func() (io.ReadCloser, error){}
		for _, name := range names {
			if len(folders) == 1 && path.Dir(name) == folders[0] {
				files[strings.ToLower(path.Base(name))] = func() (io.ReadCloser, error) { return openWithin(all, name) }
			}
		}
		if len(files) > 0 {
			return files, nil
		}
	}
	return nil, fmt.Errorf("%w: it has no stop_times.txt", ErrBadFeed)
}

// openWithin relies on package zip to refuse a file that is longer than it says.
func openWithin(all fs.FS, name string) (io.ReadCloser, error) {
	info, err := fs.Stat(all, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > FileBytesMax || info.Size() < 0:
		return nil, fmt.Errorf("it is larger than the limit of %d GiB", FileBytesMax>>30)
	}
	return all.Open(name)
}

// table is a file being read, at one of its rows.
type table struct {
	*csvfile.Reader
	feed *reader
	name string
	kept int
}

// rowFault is why one row is passed over. Any other error ends the reading.
type rowFault string

func (f rowFault) Error() string { return string(f) }

// fatal makes a rowFault end the reading after all, for a reason.
func fatal(fault error, reason string) error { return errors.New(fault.Error() + ", and " + reason) }

func faultf(format string, values ...any) error { return rowFault(fmt.Sprintf(format, values...)) }

// Whether a feed must have a file.
const required, optional = true, false

// each opens a file, gives it to begin, and calls what that returns for each row.
func (r *reader) each(ctx context.Context, name string, needed bool, columns []string, begin func(*table) func() error) error {
	if r.files[name] == nil && !needed {
		return nil
	}
	err := r.scan(ctx, name, columns, begin)
	if err == nil || ctx.Err() != nil || !needed && errors.Is(err, csvfile.ErrEmpty) {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %s: %w", ErrBadFeed, name, err)
}

func (r *reader) scan(ctx context.Context, name string, columns []string, begin func(*table) func() error) error {
	if r.files[name] == nil {
		return errors.New("the feed lacks this file")
	}
	file, err := r.files[name]()
	if err != nil {
		return err
	}
	defer file.Close()
	t := &table{feed: r, name: name}
	if t.Reader, err = csvfile.New(file, columns...); err != nil {
		return err
	}
	const rowsALook = 1 << 14
	for rows, visit := 1, begin(t); t.Next(); rows++ {
		if rows%rowsALook == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := visit(); err != nil {
			fault, ofRow := errors.AsType[rowFault](err)
			if !ofRow {
				return fmt.Errorf("line %d: %w", t.Line(), err)
			}
			r.note(codeBadRow, name, t.Line(), string(fault))
		}
	}
	return t.Err()
}

// keep counts a row that stays in memory.
func (t *table) keep(limit int) error {
	if t.kept++; t.kept > limit {
		return fmt.Errorf("more rows than the limit of %d would be kept; cut the feed down, or build a smaller area", limit)
	}
	return nil
}

func (r *reader) note(code report.Code, file string, line int, reason string) {
	if r.Report.AddRow(code, r.Row(file, line, reason)); code == codeBadRow && r.firstBadRow == "" {
		r.firstBadRow = "; the first bad row is " + r.Row(file, line, reason).String()
	}
}

// Row names a line of one of the feed's files, for the report.
func (f *Feed) Row(file string, line int, reason string) report.Row {
	return report.Row{File: f.Name + "/" + file, Line: line, Reason: reason}
}
