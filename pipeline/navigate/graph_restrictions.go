package navigate

import (
	"slices"

	"citygen/formats/city"
	"citygen/formats/report"
	"citygen/pipeline/streets/roads"
)

// restrictionStepsMax bounds the search for one restriction's links; real ones take under fifty.
const restrictionStepsMax = 1000

var unclearRestriction = report.Code{Name: "restriction_ambiguous", Action: report.Skipped,
	Meaning: "A turn restriction could mean several turns, because its ways are not split where they meet."}

// linkRule is a restriction as a run of links, which may not be driven to its end or, with
// only, may not be left once begun.
type linkRule struct {
	links []uint32
	only  bool
	binds city.Vehicles
}

// restrictions leaves out those that no vehicle of the fleet could follow anyway.
func (l *roadLinks) restrictions(all []roads.Restriction, rep *report.Report) (rules []linkRule) {
	for _, r := range all {
		trace := ruleTrace{roadLinks: l, Restriction: r, ways: slices.Concat([]int64{r.From}, r.ViaWays, []int64{r.To})}
		first, _ := slices.BinarySearch(l.OSMID, r.From)
		for link := first; link < len(l.OSMID) && l.OSMID[link] == r.From; link++ {
			if via, known := l.junctionAt[r.ViaNode]; len(r.ViaWays) > 0 || known && l.To[link] == via {
				trace.extend([]uint32{uint32(link)}, 0)
			}
		}
		if trace.steps > restrictionStepsMax || len(trace.runs) > 1 && r.From != r.To {
			rep.Add(unclearRestriction, r.Ref)
			continue
		}
		for _, run := range trace.runs {
			rule := linkRule{run, r.Only, vehicleSet(r.Car, r.Bus, r.Bike)}
			for _, link := range run {
				rule.binds &= l.Open[link]
			}
			if rule.binds != 0 {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// ruleTrace finds the runs of links that a restriction describes: one link of its first way,
// one or more of each via way, and one of its last.
type ruleTrace struct {
	*roadLinks
	roads.Restriction
	ways  []int64
	runs  [][]uint32
	steps int
}

// extend continues a run whose last link is on ways[stage].
func (t *ruleTrace) extend(run []uint32, stage int) {
	if stage == len(t.ways)-1 {
		t.runs = append(t.runs, slices.Clone(run))
		return
	}
	if t.steps++; t.steps > restrictionStepsMax {
		return
	}
	last := run[len(run)-1]
	turnsBack := t.UTurn && len(t.ways) == 2 && t.ways[0] == t.ways[1]
	for _, next := range t.leaving[t.roadLinks.To[last]] {
		switch {
		case (next == t.Opposite[last]) != turnsBack || slices.Contains(run, next):
		case t.OSMID[next] == t.ways[stage+1]:
			t.extend(append(run, next), stage+1)
		case t.OSMID[next] == t.ways[stage] && stage > 0:
			t.extend(append(run, next), stage)
		}
	}
}
