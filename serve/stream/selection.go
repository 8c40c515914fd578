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
	// panLeadTicks is how long a survey expects a view to go on moving.
	panLeadTicks = 6
	// stayTicks is how long an entity is shown before a nearer one may take its place.
	stayTicks = 3 * TicksPerSecond
	// fillingMin is more than a tick brings to a view that is up to date.
	fillingMin = 64
	// hiddenPerEntity bounds the members of a view that has a throng just outside it.
	hiddenPerEntity = 4
	// turnEnrolments is how many become members in one turn.
	turnEnrolments = 16
)

// selection is who a view should follow. A survey of the index finds them now and then; those who
// set out in between come from the index's fresh sightings.
type selection struct {
	surveyed   geom.Box // The view then.
	searched   geom.Box // Where it may move without another survey.
	surveyTime simulator.Time
	surveyTick uint32           // 0 while a survey is owed.
	behind     bool             // Whether a survey has been put off.
	leftOut    bool             // Whether the survey found more than it could list.
	waiting    []motion.Subject // To be enrolled, from the end: nearest the centre first.

	// crowdRadius holds as many as the view may show, or is 0 if they all fit. Newcomers must be
	// about that near the centre, and are kept until well outside it.
	crowdRadius geom.Cm
}

func (c *selection) admits(distance2 int64) bool {
	return c.crowdRadius == 0 || distance2 <= square(c.crowdRadius*5/4+3*geom.Metre)
}

func (c *selection) keeps(distance2 int64) bool {
	return c.crowdRadius == 0 || distance2 <= square(c.crowdRadius*3/2+10*geom.Metre)
}

func square(length geom.Cm) int64 { return int64(length) * int64(length) }

// noteFresh queues those who have come near since the last tick, unless a survey is to find them.
func (v *Viewer) noteFresh() {
	s := v.streamer
	if !v.due || !v.view.listsEntities() || v.surveyTick == 0 || v.crowdRadius > 0 {
		return
	}
	s.sightings = s.walkers.AppendFresh(s.sightings[:0], v.searched.Grown(s.walkers.Reach(surveyLife)))
	s.sightings = s.cyclists.AppendFresh(s.sightings, v.searched.Grown(s.cyclists.Reach(surveyLife)))
	s.sightings = s.occupants.AppendFresh(s.sightings, v.searched, v.view.Floor)
	if v.window != s.window {
		s.sightings = s.vehicles.AppendFresh(s.sightings, v.searched)
	}
	for _, sighting := range s.sightings {
		if v.member(sighting.Who) == nil {
			v.waiting = append(v.waiting, sighting.Who)
		}
	}
}

// takeTurn does a little of the work that the view lacks, or less if time runs out, and reports whether there was any.
func (v *Viewer) takeTurn(inTime func() bool) bool {
	switch {
	case !v.due:
		return false
	case !v.view.listsEntities():
		return v.count()
	case v.surveyTick == 0:
		v.survey()
	case !v.canEnrol():
		return false
	}
	for left := turnEnrolments; left > 0 && v.canEnrol(); v.waiting = v.waiting[:len(v.waiting)-1] {
		if who := v.waiting[len(v.waiting)-1]; v.member(who) == nil {
			if v.enrol(who); inTime() {
				left--
			} else {
				left = 0
			}
		}
	}
	return true
}

// lacks says why somebody in the view may not be a member.
func (v *Viewer) lacks() lacks {
	s, steady := v.streamer, int(v.streamer.tick-v.movedTick)
	if !v.view.listsEntities() {
		return lacks{}
	}
	crowded := v.leftOut || v.crowdRadius > 0 || len(v.waiting) > 0 && !v.canEnrol()
	if v.shown >= v.entities*9/10 && crowded {
		return lacks{crowded: true}
	}
	return lacks{crowded, v.surveyTick == 0 || v.behind || v.canEnrol() || !s.walkers.Knows(steady) || !s.cyclists.Knows(steady)}
}

// bare reports whether most of those in the view have yet to be members.
func (v *Viewer) bare() bool {
	members := len(v.members) - len(v.free)
	return v.due && v.view.listsEntities() && (v.surveyTick == 0 && members == 0 || v.filling() && len(v.waiting) > members)
}

func (v *Viewer) surveyIsStale() bool {
	s := v.streamer
	outgrown := s.now-v.surveyTime > surveyLife || !v.searched.Covers(v.view.Rect)
	if v.crowdRadius > 0 || v.leftOut { // Who is chosen then depends on where the view is.
		outgrown = outgrown || edgeShift(v.surveyed, v.view.Rect) > int64(panSlack)
	}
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
	lead := geom.Around(geom.Point{}, view.Size().X/4).Nearest(v.pan.Scale(panLeadTicks, 1))
	box := view.With(view.Min.Add(lead)).With(view.Max.Add(lead)).Grown(panSlack)
	v.surveyed, v.searched, v.surveyTime, v.surveyTick = view, box, s.now, s.tick
	s.sightings = s.walkers.AppendNear(s.sightings[:0], box.Grown(s.walkers.Reach(surveyLife)), view, v.entities+1)
	s.sightings = s.cyclists.AppendNear(s.sightings, box.Grown(s.cyclists.Reach(surveyLife)), view, v.entities+1)
	s.sightings = s.vehicles.AppendNear(s.sightings, box, surveyLife)
	s.sightings, v.leftOut = s.occupants.AppendNear(s.sightings, box, view, v.view.Floor, v.entities+1)
	for i, sighting := range s.sightings {
		s.ranking.add(sighting.At.Dist(centre), i)
	}
	v.crowdRadius, v.waiting, v.behind = 0, v.waiting[:0], false
	inView, radius := 0, geom.Cm(0)
	for _, r := range s.ranking.take() {
		sighting := s.sightings[r.number]
		m := v.member(sighting.Who)
		if m != nil && m.shownAt != 0 || view.Contains(sighting.At.Sub(sighting.Spread)) && view.Contains(sighting.At.Add(sighting.Spread)) {
			radius = max(radius, r.distance+max(sighting.Spread.X, sighting.Spread.Y))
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
		case m.shownAt == 0 && m.seenAt != s.tick:
			v.evict(id)
		case v.crowdRadius == 0:
		case m.shownAt == 0 && !v.admits(m.at(s.now).At.Dist2(centre)), m.shownAt != 0 && s.tick-m.shownAt >= stayTicks && !v.keeps(m.at(s.now).At.Dist2(centre)):
			v.evict(id)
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
	for id := range v.members {
		if m := &v.members[id]; m.shownAt != 0 {
			s.ranking.add(m.at(s.now).At.Dist(centre), id)
		}
	}
	for _, r := range s.ranking.take()[v.entities:] {
		v.evict(int(r.number))
	}
}
