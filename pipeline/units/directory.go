package units

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"unsafe"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/hours"
)

// Directory collects listings from any goroutine.
type Directory struct {
	// Scratch holds the slots until they are written, so that a large city's are in memory only once.
	Scratch *os.File

	mu    sync.Mutex
	pages []page
	size  int64 // Of Scratch.
	err   error
}

type page struct {
	tile   geom.Tile
	units  []Unit
	counts []uint32
	slots  int
	offset int64 // In Scratch, of their layouts, which their sources follow.
}

// Put takes a copy of a listing, and empties it for reuse. A tile may have one for indoors and
// one for outdoors. Any error is returned by Write.
func (d *Directory) Put(tile geom.Tile, l *Listing) {
	if len(l.units) == 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pages = append(d.pages, page{tile, slices.Clone(l.units), slices.Clone(l.counts), len(l.slots.Layout), d.size})
	for _, column := range columnsFrom(&l.slots, 0) {
		written, err := d.Scratch.WriteAt(column, d.size)
		d.size, d.err = d.size+int64(written), cmp.Or(d.err, err)
	}
	*l = Listing{l.units[:0], l.counts[:0], city.SlotRows{Layout: l.slots.Layout[:0], Source: l.slots.Source[:0]}, l.starts}
}

// columnsFrom returns the memory of the rows from first on.
func columnsFrom(rows *city.SlotRows, first int) [2][]byte {
	return [...][]byte{bytesOf(rows.Layout[first:]), bytesOf(rows.Source[first:])}
}

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// Write stores the tables of units, slots and schedules, and empties the directory.
func (d *Directory) Write(w *city.Writer) error {
	if d.err != nil {
		return d.err
	}
	slices.SortFunc(d.pages, func(a, b page) int {
		return cmp.Or(a.tile.Compare(b.tile), cmp.Compare(a.units[0].Kind, b.units[0].Kind))
	})
	unitCount, slotCount := 0, 0
	for _, p := range d.pages {
		unitCount, slotCount = unitCount+len(p.units), slotCount+p.slots
	}
	t := newTables(unitCount, slotCount)
	for i := range d.pages {
		if err := errors.Join(t.addUnits(&d.pages[i]), t.addSlots(&d.pages[i], d.Scratch)); err != nil {
			return err
		}
	}
	d.pages = nil
	return errors.Join(city.Units.Write(w, &t.units), city.Slots.Write(w, &t.slots), city.Schedules.Write(w, &t.schedules))
}

type tables struct {
	units      city.UnitRows
	slots      city.SlotRows
	schedules  city.ScheduleRows
	scheduleOf map[string]uint32
	rowOf      map[hours.Week]uint32
}

func newTables(units, slots int) *tables {
	return &tables{
		units: city.UnitRows{
			Layout: make([]city.UnitLayout, 0, units), Building: make([]int64, 0, units),
			At: make([]geom.Point, 0, units), Schedule: make([]uint32, 0, units),
		},
		slots:      city.SlotRows{Layout: make([]city.SlotLayout, 0, slots), Source: make([]uint32, 0, slots)},
		scheduleOf: map[string]uint32{}, rowOf: map[hours.Week]uint32{},
	}
}

func (t *tables) addSlots(p *page, scratch *os.File) error {
	first, offset := len(t.slots.Layout), p.offset
	t.slots = city.SlotRows{Layout: t.slots.Layout[:first+p.slots], Source: t.slots.Source[:first+p.slots]}
	for _, column := range columnsFrom(&t.slots, first) {
		if _, err := scratch.ReadAt(column, offset); err != nil {
			return err
		}
		offset += int64(len(column))
	}
	return nil
}

// addUnits comes before addSlots.
func (t *tables) addUnits(p *page) error {
	rows, first := &t.units, uint32(len(t.slots.Layout))
	for i, u := range p.units {
		schedule, err := t.schedule(cmp.Or(u.Hours, "24/7"))
		if err != nil {
			return fmt.Errorf("the hours %q of building %d: %w", u.Hours, u.Building, err)
		}
		rows.Layout = append(rows.Layout, city.UnitLayout{FirstSlot: first, Slots: p.counts[i], Node: u.Node, ToStreet: uint32(u.ToStreet)})
		rows.Building, rows.At, rows.Floor = append(rows.Building, u.Building), append(rows.At, u.At), append(rows.Floor, u.Floor)
		rows.Kind, rows.Use, rows.Schedule = append(rows.Kind, u.Kind), append(rows.Use, u.Use), append(rows.Schedule, schedule)
		rows.Name.Append(u.Name)
		first += p.counts[i]
	}
	return nil
}

// schedule returns the row for opening hours. Hours that mean the same share one.
func (t *tables) schedule(text string) (uint32, error) {
	if row, known := t.scheduleOf[text]; known {
		return row, nil
	}
	week, err := hours.Parse(text)
	if err != nil {
		return 0, err
	}
	if _, known := t.rowOf[week]; !known {
		t.rowOf[week], t.schedules.Week = uint32(len(t.schedules.Week)), append(t.schedules.Week, week)
	}
	t.scheduleOf[text] = t.rowOf[week]
	return t.rowOf[week], nil
}
