package gtfs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Day is a date, counted from Monday 1 January 1900. Earlier and later dates than a feed could mean are drawn in.
type Day int32

const dayMax = 7*15_700 - 1 // Late in the year 2200.

var firstDay = time.Date(1900, time.January, 1, 0, 0, 0, 0, time.UTC)

func dayOf(date time.Time) Day {
	return Day(min(max((date.Unix()-firstDay.Unix())/secondsADay, 0), dayMax))
}

func (d Day) String() string { return firstDay.AddDate(0, 0, int(d)).Format(time.DateOnly) }

// Monday returns the first day of d's week.
func (d Day) Monday() Day { return d - d%7 }

// ParseDay reads YYYY-MM-DD.
func ParseDay(text string) (Day, error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date such as 2024-01-31", text)
	}
	return dayOf(date), nil
}

// service is the days on which some trips run.
type service struct {
	weekdays    [7]bool
	first, last Day
	exceptions  map[Day]bool // Whether it runs.
	line        int          // Of the first trip that names it, until a calendar does.
}

func (s *service) usually(day Day) bool { return s.first <= day && day <= s.last && s.weekdays[day%7] }

// RunsOn reports whether a trip is part of a day's service.
func (t *Trip) RunsOn(day Day) bool {
	if runs, excepted := t.service.exceptions[day]; excepted {
		return runs
	}
	return t.service.usually(day)
}

func (r *reader) readCalendars(ctx context.Context) error {
	if r.files["calendar.txt"] == nil && r.files["calendar_dates.txt"] == nil {
		return fmt.Errorf("%w: it has neither calendar.txt nor calendar_dates.txt", ErrBadFeed)
	}
	if err := cmp.Or(r.readWeekdays(ctx), r.readExceptions(ctx)); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(r.services)) {
		if line := r.services[id].line; line != 0 {
			r.note(codeBadRow, "trips.txt", line, fmt.Sprintf("service_id is %.40q, which is in no calendar, so its trips never run", id))
		}
	}
	if !slices.ContainsFunc(r.tripsByDay(), func(count int) bool { return count > 0 }) {
		return r.unusable("no trip that calls in the map runs on any day of calendar.txt or calendar_dates.txt")
	}
	return nil
}

func (r *reader) readWeekdays(ctx context.Context) error {
	weekdays := []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
	return r.each(ctx, "calendar.txt", optional, append([]string{"service_id", "start_date", "end_date"}, weekdays...), func(t *table) func() error {
		id, start, end := t.column("service_id"), t.column("start_date"), t.column("end_date")
		return func() error {
			s := r.services[id.text()]
			if s == nil {
				return nil
			}
			first, firstErr := start.date()
			last, lastErr := end.date()
			err, row := cmp.Or(firstErr, lastErr), service{first: first, last: last}
			for day, name := range weekdays {
				runs, dayErr := t.column(name).whole(1)
				row.weekdays[day], err = runs == 1, cmp.Or(err, dayErr)
			}
			if err != nil { // To leave it out would cancel every trip of its days.
				return fatal(err, "trips in the map depend on this row")
			}
			*s = row
			return nil
		}
	})
}

func (r *reader) readExceptions(ctx context.Context) error {
	const added, removed = 1, 2
	return r.each(ctx, "calendar_dates.txt", optional, []string{"service_id", "date", "exception_type"}, func(t *table) func() error {
		id, date, kind := t.column("service_id"), t.column("date"), t.column("exception_type")
		return func() error {
			s := r.services[id.text()]
			if s == nil {
				return nil
			}
			s.line = 0
			day, err := date.date()
			if err != nil {
				return err
			}
			change, _ := kind.whole(removed)
			if change == 0 {
				return kind.fault("1 or 2")
			}
			if s.exceptions == nil {
				s.exceptions = map[Day]bool{}
			}
			s.exceptions[day] = change == added
			return t.keep(RowsKeptMax)
		}
	})
}

// tripsByDay counts the runs of every day.
func (f *Feed) tripsByDay() []int {
	runs := map[*service]int{}
	for _, trip := range f.Trips {
		runs[trip.service] += len(trip.Starts)
	}
	counts := make([]int, dayMax+1+7) // At first, the changes from the same day of the week before.
	for s, count := range runs {
		for day := s.first; day <= min(s.first+6, s.last); day++ {
			if s.usually(day) {
				counts[day] += count
				counts[day+(s.last-day)/7*7+7] -= count
			}
		}
	}
	for day := 7; day < len(counts); day++ {
		counts[day] += counts[day-7]
	}
	for s, count := range runs {
		for day, isOn := range s.exceptions {
			if isOn && !s.usually(day) {
				counts[day] += count
			} else if !isOn && s.usually(day) {
				counts[day] -= count
			}
		}
	}
	return counts[:dayMax+1]
}

// week is the runs of each of its days.
type week [7]int

func (w week) total() (sum int) {
	for _, count := range w {
		sum += count
	}
	return sum
}

// BusiestWeek returns the Monday of the busiest ordinary week in which all the feeds run, the first if
// several are alike. A week is ordinary if another has as many runs on each day, so it has no holiday
// or special event. If none is, all are.
func BusiestWeek(feeds []*Feed) (Day, error) {
	weeks, idle := make([]week, (dayMax+1)/7), make([]bool, (dayMax+1)/7)
	for _, f := range feeds {
		counts := f.tripsByDay()
		for i := range weeks {
			own := week(counts[7*i:])
			idle[i] = idle[i] || own.total() == 0
			for day, count := range own {
				weeks[i][day] += count
			}
		}
	}
	alike := map[week]int{}
	for _, w := range weeks {
		alike[w]++
	}
	best := -1
	for i, w := range weeks {
		if !idle[i] && (best < 0 || cmp.Or(cmp.Compare(min(alike[w], 2), min(alike[weeks[best]], 2)), cmp.Compare(w.total(), weeks[best].total())) > 0) {
			best = i
		}
	}
	if best < 0 {
		spans := ""
		for _, f := range feeds {
			spans += "; " + f.describeDays()
		}
		return 0, fmt.Errorf("%w: there is no week in which all the feeds run%s", ErrMissesWeek, spans)
	}
	return Day(7 * best), nil
}

// CheckWeek returns an error unless the feed runs in the week that begins on a Monday.
func (f *Feed) CheckWeek(monday Day) error {
	if week(f.tripsByDay()[monday:]).total() == 0 {
		return fmt.Errorf("%w of Monday %v: %s; choose another with --week", ErrMissesWeek, monday, f.describeDays())
	}
	return nil
}

func (f *Feed) describeDays() string {
	counts := f.tripsByDay()
	first := slices.IndexFunc(counts, func(count int) bool { return count > 0 })
	last := len(counts) - 1
	for counts[last] == 0 {
		last--
	}
	return fmt.Sprintf("%s runs in the map from %v to %v", f.Name, Day(first), Day(last))
}
