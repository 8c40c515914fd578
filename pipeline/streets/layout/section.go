package layout

import (
	"slices"

	"citygen/formats/catalog"
	"citygen/internal/geom"
	"citygen/internal/parallel"
	"citygen/pipeline/streets/obstacles"
	"citygen/pipeline/streets/roads"
)

const (
	// elbowRoom is how far from a wall the line of a pavement stays.
	elbowRoom = 45 * geom.Cm(1)
	// widthStep is what widths are rounded to, so that neighbouring links tend to match.
	widthStep = 25 * geom.Cm(1)
	// tightPercent of a link may be narrower than its section: there the buildings cut into it.
	tightPercent = 20
	// besidePercent of a link must have something beside it for that to count.
	besidePercent = 45
)

type fitter struct {
	plan  *Plan
	field *obstacles.Field
	rules *catalog.StreetRules
	index *geom.Index // Of links.

}

func (p *Plan) fitSections(field *obstacles.Field, rules *catalog.StreetRules, workers int) {
	f := &fitter{plan: p, field: field, rules: rules}
	f.index = geom.NewIndex(len(p.Links), func(i int) geom.Box { return p.Links[i].Line.Bounds() })
	for i := range p.Links {
		class := rules.RoadClasses[p.Links[i].Road.Class]
		p.Links[i].radius, p.Links[i].sidewalk = geom.Cm(class.KerbRadiusCM), geom.Cm(class.SidewalkCM)
	}
	blocks, surveys := p.blocks(), make([]survey, parallel.Workers(workers))
	parallel.For(workers, len(blocks), func(worker, i int) { f.fit(&surveys[worker], blocks[i]) })
	for _, b := range blocks {
		p.deferToMapped(b)
	}
}

// deferToMapped takes the generated pavements off a short block between streets with mapped ones.
// Those turn the corners, so they are not found beside it.
func (p *Plan) deferToMapped(b block) {
	const short = 25 * geom.Metre
	mapped := func(junction int32) bool {
		return slices.ContainsFunc(p.Junctions[junction].Arms, func(a Arm) bool { return a.mapped == [2]bool{true, true} || a.Road.OneWay() && a.mapped != [2]bool{} })
	}
	if b[0].Walk != [2]geom.Cm{} && b.length() < short && (mapped(b[0].Ends[0]) || mapped(b[len(b)-1].Ends[1])) {
		for _, link := range b {
			link.Walk, link.pinch = [2]geom.Cm{}, [2][]geom.Cm{}
		}
	}
}

// reach is how far from its edge a road looks for house fronts and pavements.
func (f *fitter) reach(link *Link) geom.Cm {
	const beside = 250
	if link.sidewalk > 0 {
		return geom.Cm(f.rules.Streets.SidewalkMaxCM) * 3 / 2
	}
	if link.Road.Role == roads.Pavement {
		return 2 * beside
	}
	return beside
}

func (f *fitter) wantsSidewalks(link *Link) bool {
	r := link.Road
	return r.Kind == roads.Street && (link.sidewalk > 0 || slices.Contains(r.Sidewalks[:], roads.HasSidewalk))
}

// neighbourProfile says where another link counts when it runs alongside, and how far it reaches out.
func (f *fitter) neighbourProfile(s *survey, link, other *Link) (*profile, geom.Cm) {
	switch r := other.Road; {
	case (r.Level == 0) != (link.Road.Level == 0) || (r.Level < 0) != (link.Road.Level < 0):
	case r.Kind == roads.Street && (other.sidewalk > 0 || !r.SingleLane && r.Foot == 0):
		return &s.carriageways, r.Width / 2
	case r.Kind != roads.Street && r.Foot != 0 && r.Role != roads.Crossing:
		return &s.footways, 0
	}
	return nil, 0
}

func (f *fitter) fit(s *survey, b block) {
	link := b[0]
	link.Half = link.Road.Width / 2
	link.Outer = [2]geom.Cm{link.Half, link.Half}
	if link.Road.Level >= 0 {
		f.measure(s, b)
		if f.wantsSidewalks(link) {
			f.fitSidewalks(s, link, slices.ContainsFunc(b, f.builtUp))
		}
		f.paveToFronts(s, link)
	}
	var first geom.Cm
	for _, other := range b {
		other.Section = link.Section
		for side, walk := range link.Walk {
			if walk > 0 {
				other.pinch[side] = pinch(s.shores[side][first:first+other.stations()], walk)
			}
		}
		first += other.stations()
	}
}

// paveToFronts widens the paving to meet a row of house fronts.
func (f *fitter) paveToFronts(s *survey, link *Link) {
	const rowPercent, overlap = 75, 50
	for side := range link.Outer {
		limit := link.Half + f.reach(link)
		if link.Kerbed && !link.mapped[side] {
			limit = link.Half + geom.Cm(f.rules.Streets.SidewalkMaxCM)
		}
		row := s.quantile(s.walls[side], rowPercent)
		if row > limit || row < link.Outer[side]-overlap || s.quantile(s.carriageways[side], besidePercent) < row {
			continue
		}
		for _, wall := range s.walls[side] {
			if wall <= min(row+2*geom.Metre, limit) {
				link.Outer[side] = max(link.Outer[side], wall+overlap)
			}
		}
	}
}

// verge is what one side of a street has room and need for.
type verge struct {
	room     geom.Cm // To the walls or the water.
	footway  geom.Cm // To a mapped pavement, or 0.
	taken    bool    // By a mapped pavement or another carriageway.
	generate bool
}

func (f *fitter) verge(s *survey, link *Link, side int, builtUp bool) verge {
	for i, shore := range s.shores[side] {
		s.shores[side][i] = min(shore, s.walls[side][i]) // From here on, both.
	}
	v := verge{room: s.quantile(s.shores[side], tightPercent)}
	footway, carriageway := s.quantile(s.footways[side], besidePercent), s.quantile(s.carriageways[side], besidePercent)
	wall, reach := s.quantile(s.walls[side], besidePercent), link.Half+f.reach(link)
	median := link.Half + 2*link.sidewalk
	if link.Road.OneWay() {
		median = reach
	}
	tagged := link.Road.Sidewalks[side]
	switch {
	case (footway <= link.Half+geom.Cm(f.rules.Streets.SidewalkMaxCM) || footway <= reach && wall < far) && footway < min(wall, carriageway):
		v.footway, v.taken = footway, true
	case carriageway <= median && carriageway < wall || tagged == roads.Separate:
		v.taken = true
	default:
		v.generate = tagged == roads.HasSidewalk || tagged == roads.Untagged && builtUp && link.sidewalk > 0 && link.Road.Foot != 0
	}
	return v
}

func (f *fitter) builtUp(link *Link) bool {
	for range f.field.Buildings(link.Line.Bounds().Grown(geom.Cm(f.rules.Streets.BuiltUpM) * geom.Metre)) {
		return true
	}
	return false
}

// fitSidewalks narrows the carriageway, as far as its lanes allow, to make room for pavements.
func (f *fitter) fitSidewalks(s *survey, link *Link, builtUp bool) {
	const mappedHalf, grassVerge, parkingLane = geom.Metre, 3 * geom.Metre, 2 * geom.Metre
	least := geom.Cm(f.rules.Streets.SidewalkMinCM)
	usual := max(link.sidewalk, least*3/2)
	narrowest := min(link.Half, geom.Cm(f.rules.Streets.CarriagewayMinCM*link.Road.Lanes()/2))
	verges := [2]verge{f.verge(s, link, roads.Left, builtUp), f.verge(s, link, roads.Right, builtUp)}
	if verges[0].footway > 0 && verges[1].footway > 0 && min(verges[0].footway, verges[1].footway)-link.Half > parkingLane+2*mappedHalf {
		link.Half += parkingLane
	}
	for _, v := range verges {
		fits := v.room
		if v.generate {
			fits -= (least + usual) / 2
		} else if v.footway > 0 {
			fits = v.footway - mappedHalf
		}
		if fits < link.Half {
			link.Half = max(fits/widthStep*widthStep, narrowest)
		}
	}
	for side, v := range verges {
		link.Outer[side], link.mapped[side] = link.Half, v.footway > 0
		switch {
		case v.generate && v.room-link.Half >= least:
			link.Outer[side] = link.Half + usual
			link.Walk[side] = link.Half + min(usual, v.room-link.Half)/2
		case v.footway > 0 && v.footway-mappedHalf-link.Half < grassVerge:
			link.Outer[side] = max(v.footway, link.Half+least)
		}
		link.Kerbed = link.Kerbed || link.Walk[side] > 0 || v.footway > 0 || link.Road.Sidewalks[side] == roads.Separate
	}
	link.Kerbed = link.Kerbed || verges[0].taken && verges[1].taken
}

// pinch returns the walking line's distance at each station, or nil if it is walk all along.
func pinch(room []geom.Cm, walk geom.Cm) []geom.Cm {
	if slices.Min(room)-elbowRoom >= walk {
		return nil
	}
	line := make([]geom.Cm, len(room))
	for i := range line {
		line[i] = walk
		if free := slices.Min(room[max(i-1, 0):min(i+2, len(room))]) - elbowRoom; free < walk {
			line[i] = max(free, 0) / widthStep * widthStep
		}
	}
	return line
}
