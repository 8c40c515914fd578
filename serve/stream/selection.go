package stream

import (
	"slices"

	"citygen/internal/geom"
	"citygen/serve/motion"
	"citygen/simulator"
)

const (
	// surveyLife is the game time for which a survey finds everybody who may enter the view.
	surveyLife = 3 * simulator.Second
	// crowdSurveyTicks is the least time between the surveys of an overfull view, unless it jumps.
	crowdSurveyTicks = 8
	// panSlack is how far a view moves before it needs another survey.
	panSlack = 10 * geom.Metre
	// stayTicks is how long an entity is shown before a nearer one may take its place.
	stayTicks = 3 * TicksPerSecond
	// fillingMin is more than a tick brings to a view that is up to date.
	fillingMin = 64
	// hiddenPerEntity bounds the members of a view that has a throng just outside it.
	hiddenPerEntity = 4
	// The effort of weighing up somebody whom a survey has found, and of making them a member.
	sightingWork, enrolWork motion.Work = 2, 10
)

// selection is who a view should follow. A survey of the index finds them now and then; those who
// set out in between come from the index's fresh sightings.
type selection struct {
	surveyed   geom.Box // The view then.
	surveyTime simulator.Time
	surveyTick uint32 // 0 while a survey is owed.
	behind     bool   // Whether a survey has been put off.
	leftOut    bool   // Whether the survey found more than it could list.
	searched   geom.Box
	wanting    bool             // Whether the streamer has set a share of this tick's work aside.
	waiting    []motion.Subject // To be enrolled, from the end: nearest the centre first.

	// crowdRadius holds as many as the view may show, or is 0 if they all fit. Newcomers must be
	// about that near the centre, and are kept until well outside it.
	crowdRadius geom.Cm
}

// rank orders things by their distance from the centre.
type rank uint64

func rankOf(distance geom.Cm, number uint32) rank { return rank(distance)<<32 | rank(number) }
func (r rank) distance() geom.Cm                  { return geom.Cm(r >> 32) }
func (r rank) number() uint32                     { return uint32(r) }

func (c *selection) admits(distance2 int64) bool {
	return c.crowdRadius == 0 || distance2 <= square(c.crowdRadius*5/4+3*geom.Metre)
}

func (c *selection) keeps(distance2 int64) bool {
	return c.crowdRadius == 0 || distance2 <= square(c.crowdRadius*3/2+10*geom.Metre)
}

func square(length geom.Cm) int64 { return int64(length) * int64(length) }

// incomplete reports whether somebody in the view may not be a member.
func (c *selection) incomplete() bool {
	return c.surveyTick == 0 || c.behind || c.leftOut || c.crowdRadius > 0 || len(c.waiting) > 0
}

// choose brings the members up to date, as far as the viewer's share of the tick's work allows.
func (v *Viewer) choose() {
	s := v.streamer
	switch {
	case v.surveyTick == 0 && s.surveyWork > 0:
		before := s.tracer.Spent
		v.survey()
		s.surveyWork -= s.tracer.Spent - before
	case v.crowdRadius == 0:
		s.sightings = s.index.AppendFresh(s.sightings[:0], v.searched)
		s.sightings = s.cyclists.AppendFresh(s.sightings, v.surveyed.Grown(panSlack+s.cyclists.Reach(surveyLife)))
		s.sightings = s.occupants.AppendFresh(s.sightings, v.surveyed.Grown(panSlack), v.view.Floor)
		if v.window != s.window {
			s.sightings = s.vehicles.AppendFresh(s.sightings, v.surveyed.Grown(panSlack))
		}
		for _, sighting := range s.sightings {
			if v.member(sighting.Who) == nil {
				v.waiting = append(v.waiting, sighting.Who)
			}
		}
	}
	for limit := s.share(); v.canEnrol() && s.tracer.Spent < limit; v.waiting = v.waiting[:len(v.waiting)-1] {
		if who := v.waiting[len(v.waiting)-1]; v.member(who) == nil {
			v.enrol(who)
		}
	}
	if v.wanting {
		s.wanting--
	}
	v.thin()
}

func (v *Viewer) surveyIsStale() bool {
	s := v.streamer
	outgrown := s.now-v.surveyTime > surveyLife || !v.surveyed.Grown(panSlack).Covers(v.view.Rect) || !v.view.Rect.Grown(panSlack).Covers(v.surveyed)
	skipped := v.servedTick+1 != s.tick         // That tick's fresh sightings are lost.
	if v.filling() && s.step <= cornerStepMax { // Those who wait would only be found again.
		v.behind = v.behind || outgrown || skipped
		return outgrown && !v.surveyed.Grown(-v.surveyed.Size().X/4).Contains(v.view.Rect.Centre()) || s.now-v.surveyTime > 2*surveyLife
	}
	if v.crowdRadius > 0 {
		emptied := v.shown < v.entities*9/10 && !v.canEnrol() // As when a crowd boards a bus.
		return (outgrown || emptied) && (s.tick-v.surveyTick >= crowdSurveyTicks || !v.view.Rect.Contains(v.surveyed.Centre()))
	}
	return outgrown || skipped || v.behind
}

// survey asks who is about, queues the newcomers and evicts those no longer wanted.
func (v *Viewer) survey() {
	s, view, centre := v.streamer, v.view.Rect, v.view.Rect.Centre()
	v.surveyed, v.surveyTime, v.surveyTick = view, s.now, s.tick
	surveyMargin := panSlack + s.index.Reach(surveyLife)
	v.searched = view.Grown(surveyMargin)
	s.sightings = s.index.AppendNear(s.sightings[:0], view, surveyMargin, v.entities+1)
	s.sightings = s.cyclists.AppendNear(s.sightings, view, panSlack+s.cyclists.Reach(surveyLife), v.entities+1)
	s.sightings = s.vehicles.AppendNear(s.sightings, view.Grown(panSlack), surveyLife)
	s.sightings, v.leftOut = s.occupants.AppendNear(s.sightings, view.Grown(panSlack), view, v.view.Floor, v.entities+1)
	s.tracer.Spent += sightingWork * motion.Work(len(s.sightings))
	s.ranks = s.ranks[:0]
	for i, sighting := range s.sightings {
		s.ranks = append(s.ranks, rankOf(sighting.At.Dist(centre), uint32(i)))
	}
	slices.Sort(s.ranks)
	v.crowdRadius, v.waiting, v.behind = 0, v.waiting[:0], false
	inView, radius := 0, geom.Cm(0)
	for _, r := range s.ranks {
		sighting := s.sightings[r.number()]
		m := v.member(sighting.Who)
		if m != nil && m.shownAt != 0 || view.Contains(sighting.At.Sub(sighting.Spread)) && view.Contains(sighting.At.Add(sighting.Spread)) {
			radius = max(radius, r.distance()+max(sighting.Spread.X, sighting.Spread.Y))
			if inView++; inView > v.entities {
				v.crowdRadius = radius + 1
				break
			}
		}
		if m != nil {
			m.seenAt = s.tick
		} else {
			v.waiting = append(v.waiting, sighting.Who)
		}
	}
	slices.Reverse(v.waiting)
	v.evictUnwanted()
}

func (v *Viewer) evictUnwanted() {
	s, centre := v.streamer, v.view.Rect.Centre()
	for id := range v.members {
		switch m := &v.members[id]; {
		case m.track == nil:
		case m.shownAt == 0:
			m.evicted = m.seenAt != s.tick || !v.admits(m.at(s.now).At.Dist2(centre))
		case s.tick-m.shownAt >= stayTicks:
			m.evicted = !v.keeps(m.at(s.now).At.Dist2(centre))
		}
	}
}

// filling reports whether many are waiting, and there is room for them.
func (v *Viewer) filling() bool { return len(v.waiting) > fillingMin && v.canEnrol() }

// canEnrol reports whether somebody is waiting, and there is room for them.
func (v *Viewer) canEnrol() bool {
	members := len(v.members) - len(v.free)
	if v.crowdRadius > 0 { // An overfull view needs only a few in reserve, to fill vacancies.
		return len(v.waiting) > 0 && members <= v.entities+v.entities/8
	}
	return len(v.waiting) > 0 && members-v.shown < hiddenPerEntity*v.entitiesMax
}

// thin evicts the furthest entities of a view that holds more than its allowance.
func (v *Viewer) thin() {
	s, centre := v.streamer, v.view.Rect.Centre()
	if v.shown <= v.entities {
		return
	}
	s.ranks = s.ranks[:0]
	for id := range v.members {
		if m := &v.members[id]; m.shownAt != 0 {
			s.ranks = append(s.ranks, rankOf(m.at(s.now).At.Dist(centre), uint32(id)))
		}
	}
	slices.Sort(s.ranks)
	for _, r := range s.ranks[v.entities:] {
		v.members[r.number()].evicted = true
	}
}
