package units

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/hours"
)

// Directory collects listings from any goroutine. The zero Directory is ready.
type Directory struct {
	mu    sync.Mutex
	pages []page
}

type page struct {
	tile geom.Tile
	Listing
}

// Put takes a copy of a listing, and empties it for reuse. A tile may have one for indoors and
// one for outdoors.
func (d *Directory) Put(tile geom.Tile, l *Listing) {
	if len(l.units) == 0 {
		return
	}
	kept := Listing{slices.Clone(l.units), slices.Clone(l.counts), city.SlotRows{Layout: slices.Clone(l.slots.Layout), Source: slices.Clone(l.slots.Source)}}
	*l = Listing{l.units[:0], l.counts[:0], city.SlotRows{Layout: l.slots.Layout[:0], Source: l.slots.Source[:0]}}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pages = append(d.pages, page{tile, kept})
}

// Write stores the tables of units, slots and schedules, and empties the directory.
func (d *Directory) Write(w *city.Writer) error {
	slices.SortFunc(d.pages, func(a, b page) int {
		return cmp.Or(a.tile.Compare(b.tile), cmp.Compare(a.units[0].Kind, b.units[0].Kind))
	})
	slotCount := 0
	for i := range d.pages {
		slotCount += len(d.pages[i].slots.Layout)
	}
	t := tables{scheduleOf: map[string]uint32{}, rowOf: map[hours.Week]uint32{}}
	t.slots = city.SlotRows{Layout: make([]city.SlotLayout, 0, slotCount), Source: make([]uint32, 0, slotCount)}
	for i := range d.pages {
		if err := t.add(&d.pages[i].Listing); err != nil {
			return err
		}
		d.pages[i] = page{}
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

func (t *tables) add(l *Listing) error {
	rows, first := &t.units, uint32(len(t.slots.Layout))
	for i, u := range l.units {
		schedule, err := t.schedule(cmp.Or(u.Hours, "24/7"))
		if err != nil {
			return fmt.Errorf("the hours %q of building %d: %w", u.Hours, u.Building, err)
		}
		rows.Layout = append(rows.Layout, city.UnitLayout{FirstSlot: first, Slots: l.counts[i], Node: u.Node, ToStreet: uint32(u.ToStreet)})
		rows.Building, rows.At, rows.Floor = append(rows.Building, u.Building), append(rows.At, u.At), append(rows.Floor, u.Floor)
		rows.Kind, rows.Use, rows.Schedule = append(rows.Kind, u.Kind), append(rows.Use, u.Use), append(rows.Schedule, schedule)
		rows.Name.Append(u.Name)
		first += l.counts[i]
	}
	t.slots.Layout, t.slots.Source = append(t.slots.Layout, l.slots.Layout...), append(t.slots.Source, l.slots.Source...)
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
