package traffic

import (
	"slices"

	"citygen/formats/gametime"
	"citygen/geometry/geom"
	"citygen/navigation/roadgraph"
)

// junctionSpan is the longest link that lies within one junction, such as that across a divided road.
const junctionSpan = 25 * geom.Metre

// signalGroups returns the links that lead up to each set of lights. Junctions that short links join have one set.
func (l *layout) signalGroups() (groups [][]roadgraph.Link) {
	links, leaders := &l.network.Links, map[uint32]uint32{}
	for link, junction := range links.To {
		if links.Signal.At(link) {
			leaders[junction] = junction
		}
	}
	leaderOf := func(junction uint32) uint32 {
		for leaders[junction] != junction {
			leaders[junction], junction = leaders[leaders[junction]], leaders[junction]
		}
		return junction
	}
	isWithin := func(link int) bool {
		_, fromLights := leaders[links.From[link]]
		_, toLights := leaders[links.To[link]]
		return fromLights && toLights && links.Length[link] <= junctionSpan
	}
	for link := range links.To {
		if isWithin(link) {
			leaders[leaderOf(links.From[link])] = leaderOf(links.To[link])
		}
	}
	numbers := map[uint32]int{}
	for link, junction := range links.To {
		if links.Signal.At(link) && !isWithin(link) && len(links.Line.At(link)) >= 2 {
			number, known := numbers[leaderOf(junction)]
			if !known {
				number, numbers[leaderOf(junction)], groups = len(groups), len(groups), append(groups, nil)
			}
			groups[number] = append(groups[number], roadgraph.Link(link))
		}
	}
	return groups
}

// shareGreen gives a phase to each road that meets at some lights, with both its directions, the main
// road first. Their shares of the cycle follow their lanes and their classes.
func (l *layout) shareGreen(lit []roadgraph.Link, ranks []int) {
	const phasesMax = 3
	type phase struct {
		heading geom.Point
		weight  int
		links   []roadgraph.Link
	}
	weightOf := func(link roadgraph.Link) int {
		return (1 + int(l.shapes[link].lanes)) * (2 + max(len(l.rules.Priority)-ranks[link], 0))
	}
	slices.SortStableFunc(lit, func(a, b roadgraph.Link) int { return weightOf(b) - weightOf(a) })
	var phases []phase
	total := 0
	for _, link := range lit {
		line := l.network.Line(link)
		behind, _ := line.At(max(l.shapes[link].length-junctionSpan, 0))
		heading := line[len(line)-1].Sub(behind)
		i := slices.IndexFunc(phases, func(p phase) bool { return geom.Abs(p.heading.Cross(heading)) < geom.Abs(p.heading.Dot(heading)) })
		if i < 0 && len(phases) < phasesMax {
			phases, total = append(phases, phase{heading: heading, weight: weightOf(link)}), total+weightOf(link)
		}
		if i < 0 {
			i = len(phases) - 1
		}
		phases[i].links = append(phases[i].links, link)
	}
	before := 0
	for _, p := range phases {
		from, until := before*100/total, max((before+p.weight)*100/total, before*100/total+1)
		if before += p.weight; len(phases) == 1 { // The rest is for those on foot.
			until = l.rules.LoneGreenPercent
		}
		for _, link := range p.links {
			l.shapes[link].greenFrom, l.shapes[link].greenUntil = uint8(from), uint8(until)
		}
	}
}

// NextGreen returns the first time, from at on, when no red light holds a link's end.
func (l *layout) NextGreen(link roadgraph.Link, at gametime.Time) gametime.Time {
	s := &l.shapes[link]
	if s.greenUntil == 0 {
		return at
	}
	cycle := l.signalCycle(at)
	from, until, into := cycle*gametime.Time(s.greenFrom)/100, cycle*gametime.Time(s.greenUntil)/100, at%cycle
	switch {
	case into < from:
		return at + from - into
	case into >= until:
		return at + cycle + from - into
	}
	return at
}

// nextOpening returns now if the headway and the lights let the head of a queue go, or else when to look
// again. Lights are actuated: a queue whose phase comes next has green for as long as the present phase has nobody to use it.
func (r *Roads) nextOpening(link roadgraph.Link, q *queue, now gametime.Time) gametime.Time {
	s, from := &r.shapes[link], max(now, q.nextExit)
	green := r.NextGreen(link, from)
	if green == from || int(q.count) < r.rules.EarlyGreenCars {
		return green
	} else if from > now {
		return from
	}
	comesNext := false
	for _, rival := range r.approaches[s.firstRival:][:s.rivals] {
		if r.NextGreen(rival, now) != now {
			continue
		}
		if comesNext = r.shapes[rival].greenUntil%100 == s.greenFrom && r.aboutToCross(rival, now) == nil; !comesNext {
			break
		}
	}
	if comesNext {
		return now
	}
	return min(green, now+seconds(r.rules.GapS)/2+1)
}

// signalCycle is short at night, when a long one would only hold lone cars at empty junctions.
func (l *layout) signalCycle(at gametime.Time) gametime.Time {
	if l.rules.DayHours.Holds(int(at / gametime.Hour % 24)) {
		return seconds(l.rules.SignalCycleS)
	}
	return seconds(l.rules.NightSignalCycleS)
}
