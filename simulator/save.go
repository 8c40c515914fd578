package simulator

import (
	"errors"
	"fmt"
	"io"

	"citygen/formats/city"
	"citygen/formats/pack"
	"citygen/formats/snapshot"
	"citygen/simulator/store"
)

// ErrOtherCity refuses to resume a world anywhere but in its own city.
var ErrOtherCity = errors.New("the snapshot is of another city")

// Saving is a world as it was at one moment, read a piece at a time while it runs on. It costs
// only the old values of the rows that change before they are read.
type Saving struct {
	Header  *snapshot.Header
	pending []byte
	image   *store.Image
}

// pendingColumn describes the window's turns that have been planned, and are still to take effect.
func pendingColumn(turns int) snapshot.Column {
	column, err := store.Describe[turn]("pending", turns)
	if err != nil {
		panic(err) // A turn holds only integers.
	}
	return column
}

// BeginSave freezes the present state. The world's goroutine then calls Append until it is done,
// or Close. One save runs at a time.
func (w *World) BeginSave() (_ *Saving, err error) {
	if w.encodedCatalog == nil {
		if w.encodedCatalog, err = pack.Encode(w.catalog); err != nil {
			return nil, err
		}
	}
	image, err := w.store.Freeze()
	if err != nil {
		return nil, err
	}
	pending := w.pending()
	return &Saving{pending: store.Raw(pending), image: image, Header: &snapshot.Header{
		SimulatorVersion: Version, City: w.city, Seed: w.seed, Residents: w.Residents(), Time: int64(w.Now()), Catalog: w.encodedCatalog,
		Columns: append([]snapshot.Column{pendingColumn(len(pending))}, w.store.Shapes()...),
	}}, nil
}

// Append adds about size more bytes of the snapshot's body to dst, and reports whether they were the last.
func (s *Saving) Append(dst []byte, size int) (_ []byte, done bool) {
	dst, s.pending = append(dst, s.pending...), nil
	return s.image.Append(dst, size)
}

// Close abandons whatever has not been read.
func (s *Saving) Close() { s.image.Close() }

// Save writes a whole snapshot at once.
func (w *World) Save(out io.Writer) error {
	saving, err := w.BeginSave()
	if err != nil {
		return err
	}
	defer saving.Close()
	file, err := snapshot.NewWriter(out, saving.Header)
	if err != nil {
		return err
	}
	var piece []byte
	for done := false; !done; {
		piece, done = saving.Append(piece[:0], 1<<20)
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
	return file.Close()
}

// Resume makes the world that a snapshot holds. Its seed, population and packs are the snapshot's,
// whatever opts say.
func Resume(c *city.City, from *snapshot.Reader, opts Options) (_ *World, err error) {
	header := &from.Header
	switch {
	case header.City != c.Digest:
		return nil, fmt.Errorf("%w: it needs the city with digest %s, and %s has %s", ErrOtherCity, header.City, c.Dir, c.Digest)
	case header.SimulatorVersion > Version:
		return nil, fmt.Errorf("%w: it is from simulator version %d, and this is version %d; upgrade citygen", snapshot.ErrNewerFormat, header.SimulatorVersion, Version)
	case header.Residents < 1 || header.Residents > ResidentsMax || len(header.Columns) == 0:
		return nil, fmt.Errorf("%w: its header is impossible", snapshot.ErrDamaged)
	}
	opts.Seed, opts.Residents = header.Seed, header.Residents
	if opts.Catalog, err = pack.Decode(header.Catalog); err != nil {
		return nil, fmt.Errorf("%w: its packs: %w", snapshot.ErrDamaged, err)
	}
	t, err := openTown(c)
	if err != nil {
		return nil, err
	}
	w, err := newEmpty(c, t, opts)
	if err != nil {
		return nil, err
	}
	if err := w.load(from); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *World) load(from *snapshot.Reader) error {
	pending := from.Header.Columns[0]
	if pending.Name != "pending" || pending.Rows < 0 || pending.Rows > w.Residents() {
		return fmt.Errorf("%w: its first column is %d rows of %q", snapshot.ErrDamaged, pending.Rows, pending.Name)
	}
	if err := store.Matches(pending, pendingColumn(0)); err != nil {
		return err
	}
	w.batch.turns = make([]turn, pending.Rows)
	if err := store.Fill(store.Raw(w.batch.turns), from); err != nil {
		return err
	}
	if err := w.store.Load(from.Header.Columns[1:], from); err != nil {
		return err
	}
	if extra, err := io.Copy(io.Discard, from); err != nil {
		return err
	} else if extra > 0 {
		return fmt.Errorf("%w: it has %d bytes more than its columns", snapshot.ErrDamaged, extra)
	}
	w.batch.start = w.Now() - w.Now()%Window
	spaces, loads, err := w.audit()
	if err != nil {
		return fmt.Errorf("%w: %w", snapshot.ErrDamaged, err)
	}
	w.encodedCatalog, w.passengers.loads = from.Header.Catalog, loads
	w.indexCars()
	w.listIncidents()
	w.fillCalendar(w.batch.start + Window)
	w.later.Hold() // Whoever is waiting to see the world needs the CPUs first.
	w.findVacancies(spaces)
	w.prepare(w.batch.start)
	return nil
}
