package hours

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// TextMax is the longest text that Parse reads, in bytes. OSM allows 255 characters.
const TextMax = 1024

const (
	dayMinutes     = 24 * 60
	openEndMinutes = 5 * 60 // How long "17:00+" lasts.
	monthDays      = 32     // A date is month × monthDays + day.
)

// seasons are the dates tried in turn: the middle of May, August, November and February.
var seasons = [...]int{4*monthDays + 16, 7*monthDays + 16, 10*monthDays + 16, monthDays + 16}

// Parse reads opening hours such as "Mo-Fr 08:00-12:00,13:00-18:00; Sa 9-12", forgiving the
// usual slips of spacing, case and punctuation.
func Parse(text string) (Week, error) {
	if len(text) > TextMax {
		return Week{}, fmt.Errorf("opening hours of %d bytes are over the limit of %d", len(text), TextMax)
	}
	rules, err := parseRules(text)
	if err != nil {
		return Week{}, fmt.Errorf("opening hours %q: %w; write them like \"Mo-Fr 09:00-18:00; Sa 10:00-14:00\"", text, err)
	}
	for _, date := range seasons {
		if week := weekOn(date, rules); week != (Week{}) {
			return week, nil
		}
	}
	return Week{}, nil
}

// span runs from one minute or date to another.
type span struct{ from, to int }

type rule struct {
	dates     []span
	days      uint8 // A bit for each weekday.
	namesDays bool
	times     []span
	off       bool
	adds      bool // To the earlier rules for its days, instead of replacing them.
}

// parser consumes tokens from the front.
type parser []token

func (p parser) peek(ahead int) kind {
	if ahead < len(p) {
		return p[ahead].kind
	}
	return end
}

func (p *parser) take(wanted kind) (value int, ok bool) {
	if p.peek(0) != wanted {
		return 0, false
	}
	value, *p = (*p)[0].value, (*p)[1:]
	return value, true
}

func (p *parser) skip(wanted kind) bool { _, ok := p.take(wanted); return ok }

func parseRules(text string) ([]rule, error) {
	tokens, unknown := tokenise(text)
	if unknown != "" {
		return nil, fmt.Errorf("%q is not a day or a time", unknown)
	}
	var rules []rule
	for p, adds := parser(tokens), false; len(p) > 0; {
		before, r := len(p), rule{adds: adds}
		p.selectors(&r)
		var ok bool
		if adds, ok = p.times(&r); !ok {
			return nil, errors.New("a time has no end, or is past the next day")
		}
		r.off = p.skip(off)
		if adds = p.skip(comma) || adds; p.skip(semicolon) {
			adds = false
		}
		if len(p) == before {
			return nil, errors.New("a range has no start")
		}
		if r.off || len(r.times) > 0 {
			rules = append(rules, r)
		}
	}
	if !slices.ContainsFunc(rules, func(r rule) bool { return len(r.times) > 0 || !r.namesDays && len(r.dates) == 0 }) {
		return nil, errors.New("no times are given")
	}
	return rules, nil
}

func (p *parser) selectors(r *rule) {
	for {
		switch {
		case p.peek(0) == number && p.peek(1) == month: // A year.
			p.skip(number)
		case p.peek(0) == month:
			r.dates = append(r.dates, p.dates())
		case p.peek(0) == weekday:
			r.days, r.namesDays = r.days|p.days(), true
		case p.skip(holiday):
			r.namesDays = true
		case !p.skip(comma):
			return
		}
	}
}

func (p *parser) days() (days uint8) {
	day, _ := p.take(weekday)
	last := day
	if p.peek(1) == weekday && p.skip(dash) {
		last, _ = p.take(weekday)
	}
	for ; day != last; day = (day + 1) % 7 {
		days |= 1 << day
	}
	return days | 1<<last
}

func (p *parser) dates() span {
	inMonth, _ := p.take(month)
	day, hasDay := p.take(number)
	from := inMonth*monthDays + day
	if p.skip(dash) {
		if p.peek(1) == month {
			p.skip(number)
		}
		if last, ok := p.take(month); ok {
			inMonth = last
		}
		day, hasDay = p.take(number)
	}
	if !hasDay {
		day = monthDays - 1
	}
	return span{from, inMonth*monthDays + day}
}

// times reads a list of times, and reports whether a comma ends it.
func (p *parser) times(r *rule) (trailingComma, ok bool) {
	for p.peek(1) != month || p.peek(0) == clock {
		from, found := p.minute()
		if !found {
			break
		}
		to, ranged := from+openEndMinutes, p.skip(dash)
		if last, found := p.minute(); found {
			to = last
		}
		if to <= from {
			to += dayMinutes
		}
		if openEnded := p.skip(plus); !ranged && !openEnded || from > dayMinutes || to > 2*dayMinutes {
			return false, false
		}
		r.times, trailingComma = append(r.times, span{from, to}), p.skip(comma)
	}
	return trailingComma, true
}

// minute reads "8:30", "8" or "0830".
func (p *parser) minute() (int, bool) {
	value, ok := p.take(number)
	switch {
	case !ok:
		return p.take(clock)
	case value < 100:
		return value * 60, true
	}
	return value/100*60 + value%100, true
}

func (r *rule) holdsOn(date int) bool {
	return len(r.dates) == 0 || slices.ContainsFunc(r.dates, func(s span) bool {
		if s.from > s.to { // Over the new year.
			return date >= s.from || date <= s.to
		}
		return s.to-s.from >= 7 && s.from <= date && date <= s.to
	})
}

func weekOn(date int, rules []rule) (week Week) {
	for day := range 7 {
		var open [2 * daySteps]bool // A day's hours may run through the next.
		for _, r := range rules {
			if r.holdsOn(date) && (!r.namesDays || r.days>>day&1 != 0) {
				r.apply(open[:])
			}
		}
		for step, isOpen := range open {
			if isOpen {
				week.set((day*daySteps + step) % weekSteps)
			}
		}
	}
	return week
}

func (r *rule) apply(open []bool) {
	const minutes = int(Step / time.Minute)
	if len(r.times) == 0 || !r.off && !r.adds {
		clear(open)
	}
	for _, s := range r.times {
		for step := (s.from + minutes/2) / minutes; step < (s.to+minutes/2)/minutes; step++ {
			open[step] = !r.off
		}
	}
}
