// Package simulator is the world: residents who live in a city, driven by a calendar of events.
//
// The state at a game time depends only on the city, the packs, the seed and the population. It
// does not depend on who watches, on the number of workers, or on the steps in which time advances.
// The package has no sockets, files or wall clock.
package simulator

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/internal/parallel"
	"citygen/internal/walking"
	"citygen/simulator/store"
)

// ResidentsMax bounds a world's population.
const ResidentsMax = 20_000_000

// ErrNoHomes is why a city cannot have residents.
var ErrNoHomes = errors.New("the city has no home that anyone can walk from")

// Options say what world to make. The zero value fills the town's beds, with seed 0.
type Options struct {
	Residents int // May far exceed the beds; 0 means as many as there are.
	Seed      uint64
	Catalog   *catalog.Catalog // By default, the city's own.
	Workers   int              // By default, one per CPU. It never changes the result.
	// Stopwatch, if set, is read to time each system. It never changes the result.
	Stopwatch func() time.Duration
}

// World is a city with its residents. One goroutine owns it.
type World struct {
	seed    uint64
	workers int
	town    *town
	rules   *rules

	store  store.Store
	clock  store.Column[clock]
	people store.Column[person]
	lives  store.Column[life]

	calendar calendar
	batch    batch
	feed     feed
	systems  systems
}

// clock is the one row of state that belongs to nobody.
type clock struct {
	now    Time
	events int64
	trips  int64
}

// New populates a city, at Monday 00:00. The city must stay open until the world is closed.
func New(c *city.City, opts Options) (*World, error) {
	w, err := newEmpty(c, opts)
	if err != nil {
		return nil, err
	}
	w.populate()
	w.fillCalendar(0)
	w.openWindow(0)
	return w, nil
}

func newEmpty(c *city.City, opts Options) (_ *World, err error) {
	if opts.Residents < 0 || opts.Residents > ResidentsMax {
		return nil, fmt.Errorf("%d residents; a world holds from 1 to %d", opts.Residents, ResidentsMax)
	}
	if opts.Catalog == nil {
		if opts.Catalog, err = city.ReadCatalog(c); err != nil {
			return nil, err
		}
	}
	w := &World{seed: opts.Seed, workers: parallel.Workers(opts.Workers), rules: compileRules(opts.Catalog), systems: newSystems(opts.Stopwatch)}
	if w.town, err = openTown(c); err != nil {
		return nil, err
	}
	if w.town.beds == 0 {
		return nil, fmt.Errorf("%s: %w", c.Dir, ErrNoHomes)
	}
	if opts.Residents == 0 {
		opts.Residents = min(w.town.beds, ResidentsMax)
	}
	var errs [3]error
	w.clock, errs[0] = store.Add[clock](&w.store, "clock", 1)
	w.people, errs[1] = store.Add[person](&w.store, "people", opts.Residents)
	w.lives, errs[2] = store.Add[life](&w.store, "lives", opts.Residents)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close frees the world's memory.
func (w *World) Close() error { return w.store.Close() }

// Now returns the game time. Every event up to and including it has happened.
func (w *World) Now() Time { return w.clock.At(0).now }

// Residents returns the population.
func (w *World) Residents() int { return w.people.Len() }

// Events returns the number of events so far.
func (w *World) Events() int64 { return w.clock.At(0).events }

// Trips returns the number of outdoor trips completed so far.
func (w *World) Trips() int64 { return w.clock.At(0).trips }

// Walking returns the network on which trips are made.
func (w *World) Walking() *walking.Network { return w.town.walking }

// Places returns the table that a PlaceID is a row of.
func (w *World) Places() *city.PlaceRows { return w.town.places }

// Leg returns what a resident is doing now.
func (w *World) Leg(who ResidentID) Leg { return w.legOf(w.lives.At(int(who))) }

// Hash returns a digest of the whole state.
func (w *World) Hash() string {
	hash := sha256.New()
	hash.Write([]byte(w.store.Hash()))
	_ = binary.Write(hash, binary.LittleEndian, w.batch.pending()) // Turns have a fixed size, and a hash takes every write.
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
