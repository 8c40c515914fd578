package roads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paulmach/osm"

	"citygen/formats/report"
	"citygen/internal/osmid"
	"citygen/pipeline/read"
)

// restrictionWaysMax bounds the members of one restriction; real ones have under ten.
const restrictionWaysMax = 64

var (
	unknownRestriction = report.Code{Name: "restriction_unknown", Action: report.Skipped,
		Meaning: "A turn restriction is of an unknown kind, or holds only at certain times or for other vehicles."}
	brokenRestriction = report.Code{Name: "restriction_broken", Action: report.Skipped,
		Meaning: "A turn restriction's ways are missing from the city or do not meet."}
)

var turns = []string{"left_turn", "right_turn", "straight_on", "u_turn", "entry", "exit"}

func (n *Network) readRestrictions(relations []read.Relation, rep *report.Report) (all []Restriction) {
	for _, relation := range relations {
		if !strings.HasPrefix(relation.Tags.Find("type"), "restriction") {
			continue
		}
		ref := osmid.Ref{Type: osmid.Relation, ID: relation.ID}
		rule, ok := readRule(relation.Tags)
		if !ok {
			rep.Add(unknownRestriction, ref)
			continue
		}
		rule.Ref = ref
		placed := n.place(rule, relation.Members)
		if len(placed) == 0 {
			rep.Add(brokenRestriction, ref)
		}
		all = append(all, placed...)
	}
	return all
}

// readRule reads what a restriction forbids, and to whom.
func readRule(tags osm.Tags) (r Restriction, ok bool) {
	general := tags.Find("restriction")
	motor := cmp.Or(tags.Find("restriction:motor_vehicle"), general)
	car, bus := cmp.Or(tags.Find("restriction:motorcar"), motor), cmp.Or(tags.Find("restriction:bus"), motor)
	bike := cmp.Or(tags.Find("restriction:bicycle"), general)
	value := cmp.Or(car, bus, bike)
	except := strings.FieldsFunc(tags.Find("except"), func(c rune) bool { return c == ';' || c == ',' || c == ' ' })
	r.Car = car == value && !slices.Contains(except, "motorcar")
	r.Bus = bus == value && !slices.Contains(except, "bus") && !slices.Contains(except, "psv")
	r.Bike = bike == value && !slices.Contains(except, "bicycle")
	verb, turn, _ := strings.Cut(value, "_")
	r.Only, r.UTurn = verb == "only", turn == "u_turn"
	return r, (r.Only || verb == "no") && slices.Contains(turns, turn)
}

// place returns rule once for each pair of from and to ways that the via members join.
func (n *Network) place(rule Restriction, members []read.Member) (placed []Restriction) {
	if len(members) > restrictionWaysMax {
		return nil
	}
	var from, to []int64
	for _, m := range members {
		switch {
		case m.Role == "via" && m.Type == osmid.Node:
			rule.ViaNode = m.ID
		case m.Type != osmid.Way:
		case m.Role == "via":
			rule.ViaWays = append(rule.ViaWays, m.ID)
		case m.Role == "from":
			from = append(from, m.ID)
		case m.Role == "to":
			to = append(to, m.ID)
		}
	}
	if len(rule.ViaWays) > 0 {
		rule.ViaNode = 0
	}
	for _, rule.From = range from {
		for _, rule.To = range to {
			if !n.joinsUp(rule) {
				rule.ViaWays = slices.Clone(rule.ViaWays)
				slices.Reverse(rule.ViaWays)
			}
			if n.joinsUp(rule) {
				placed = append(placed, rule)
			}
		}
	}
	return placed
}

func (n *Network) joinsUp(r Restriction) bool {
	if len(r.ViaWays) == 0 {
		return r.ViaNode != 0 && slices.Contains(n.nodesOf(r.From), r.ViaNode) && slices.Contains(n.nodesOf(r.To), r.ViaNode)
	}
	before := n.nodesOf(r.From)
	for _, id := range append(slices.Clone(r.ViaWays), r.To) {
		next := n.nodesOf(id)
		if !slices.ContainsFunc(next, func(node int64) bool { return node != 0 && slices.Contains(before, node) }) {
			return false
		}
		before = next
	}
	return true
}

func (n *Network) nodesOf(way int64) (nodes []int64) {
	i, _ := slices.BinarySearchFunc(n.Roads, way, func(r Road, id int64) int { return cmp.Compare(r.Ref.ID, id) })
	for ; i < len(n.Roads) && n.Roads[i].Ref.ID == way; i++ {
		nodes = append(nodes, n.Roads[i].Nodes...)
	}
	return nodes
}
