package simulator

import (
	"fmt"
	"slices"
	"time"

	"citygen/simulator/store"
)

// System is work that a program adds to a world. To keep the world repeatable, it keeps its
// state in columns from AddColumn and decides from nothing but the world.
type System struct {
	Name string
	// Every is a multiple of Window. Run is called at each multiple of it, before that moment's events.
	Every Time
	Run   func(*World)
}

// SystemTime is the wall time that a system has taken in all.
type SystemTime struct {
	Name  string
	Spent time.Duration
}

// The world's own systems, which run after the added ones. Traffic runs beside planning.
const (
	incidentSystem = iota
	trafficSystem
	calendarSystem
	planSystem
	actSystem
	ownSystems
)

type systems struct {
	added     []System
	times     []SystemTime // The world's own, then the added.
	stopwatch func() time.Duration
	mark      time.Duration
}

func newSystems(stopwatch func() time.Duration) systems {
	if stopwatch == nil {
		stopwatch = func() time.Duration { return 0 }
	}
	return systems{stopwatch: stopwatch, times: []SystemTime{
		incidentSystem: {Name: "incidents"}, trafficSystem: {Name: "traffic"}, calendarSystem: {Name: "calendar"}, planSystem: {Name: "plan"}, actSystem: {Name: "act"},
	}}
}

// AddSystem has a system run after those added before it.
func (w *World) AddSystem(s System) error {
	if s.Every <= 0 || s.Every%Window != 0 {
		return fmt.Errorf("system %q runs every %d ms, which is not a multiple of the %d ms window", s.Name, s.Every, Window)
	}
	if slices.ContainsFunc(w.systems.times, func(t SystemTime) bool { return t.Name == s.Name }) {
		return fmt.Errorf("system %q exists already", s.Name)
	}
	w.systems.added = append(w.systems.added, s)
	w.systems.times = append(w.systems.times, SystemTime{Name: s.Name})
	return nil
}

// AddColumn gives each resident a row, zero at first, that is hashed and saved with the world.
func AddColumn[Row any](w *World, name string) (store.Column[Row], error) {
	return store.Add[Row](&w.store, name, w.Residents())
}

// SystemTimes returns what each system has cost, by Options.Stopwatch.
func (w *World) SystemTimes() []SystemTime { return slices.Clone(w.systems.times) }

func (s *systems) runAdded(w *World) {
	for i, system := range s.added {
		if w.Now()%system.Every == 0 {
			s.begin()
			system.Run(w)
			s.end(ownSystems + i)
		}
	}
}

func (s *systems) begin() { s.mark = s.stopwatch() }

// end charges a system with the time since the last begin or end.
func (s *systems) end(system int) {
	now := s.stopwatch()
	s.times[system].Spent += now - s.mark
	s.mark = now
}

// within charges a system with some work, and takes that off the time that is running.
func (s *systems) within(system int, work func()) {
	began := s.stopwatch()
	work()
	spent := s.stopwatch() - began
	s.times[system].Spent += spent
	s.mark += spent
}
