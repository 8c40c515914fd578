package room

import (
	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/formats/journal"
	"citygen/internal/driving"
	"citygen/internal/geom"
	"citygen/schemas/wire"
	"citygen/simulator"
)

// barrierInset keeps the ends of a closed street out of its junctions.
const barrierInset = 8 * geom.Metre

// incidents is what the room has yet to say about the world's incidents.
type incidents struct {
	starter string // The player whose command is being applied.
	changed bool   // Since the players were told.
}

func incidentOffers(packs *catalog.Catalog) (offers []*wire.IncidentOffer) {
	for _, id := range packs.Incidents.IDs() {
		if kind := packs.Incidents[id]; kind.Players != "" {
			offers = append(offers, &wire.IncidentOffer{Id: id, Kind: kind.Kind, ByVote: kind.Players == catalog.PlayersByVote, ReachCm: uint32(kind.ReachM) * uint32(geom.Metre)})
		}
	}
	return offers
}

func incidentCommand(start *wire.StartIncident) *journal.Command {
	return &journal.Command{Kind: journal.KindIncident, Incident: start.Id, X: new(start.X), Y: new(start.Y)}
}

func (r *Room) vetIncident(id, way string) *wire.Error {
	refusal := "Players cannot start %q."
	switch r.world.Catalog().Incidents[id].Players {
	case way:
		return nil
	case catalog.PlayersByVote:
		refusal = "%q needs the room's vote. Propose it."
	case catalog.PlayersFreely:
		refusal = "%q needs no vote. Start it with Intervene."
	}
	return wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_INTERVENTION, refusal, id)
}

// incidentQuestion is question for an incident. If it passes, its proposer gets an Intervened with request 0.
func (r *Room) incidentQuestion(by *player, start *wire.StartIncident) (_ *wire.Propose, enact func(), _ *wire.Error) {
	command, seat := incidentCommand(start), by.seat
	if refusal := r.vet(command, catalog.PlayersByVote); refusal != nil {
		return nil, nil, refusal
	}
	asked := &wire.Propose_Incident{Incident: &wire.StartIncident{Id: start.Id, X: start.X, Y: start.Y}}
	return &wire.Propose{Question: asked}, func() { r.queue(command, seat, 0) }, nil
}

func (r *Room) noteEvent(e simulator.Event) {
	r.incidents.changed = r.incidents.changed || e.What != simulator.EngineArrived
	r.announce(&wire.Event{TimeMs: int64(e.Time), Kind: e.What, Player: r.incidents.starter, Subject: e.ID, Place: sceneOf(&e.Incident), Incident: uint64(e.Serial)})
}

func sceneOf(in *simulator.Incident) *wire.EventPlace {
	return &wire.EventPlace{X: int32(in.At.X), Y: int32(in.At.Y), BuildingId: in.Building}
}

func (r *Room) announceIncidents() {
	if r.incidents.changed {
		r.incidents.changed = false
		r.broadcast(wire.Encode(&wire.ServerMessage_Incidents{Incidents: r.incidentList()}))
	}
}

func (r *Room) incidentList() *wire.Incidents {
	list, roads := &wire.Incidents{}, r.world.Roads().Network()
	for _, in := range r.world.Incidents() {
		told := &wire.Incident{Serial: uint64(in.Serial), Id: in.ID, Kind: in.Kind, Place: sceneOf(&in), StartMs: int64(in.Start), EndMs: int64(in.End)}
		switch link := in.Place.Link; in.Kind {
		case catalog.Accident:
			told.Marks = []*wire.RoadMark{roadMark(roads, link, in.Place.Along)}
		case catalog.Closure:
			length := roads.Links.Length[link]
			inset := min(barrierInset, length/3)
			told.Marks = []*wire.RoadMark{roadMark(roads, link, inset), roadMark(roads, link, length-inset)}
		}
		list.UnderWay = append(list.UnderWay, told)
	}
	return list
}

func roadMark(roads *driving.Network, link driving.Link, along geom.Cm) *wire.RoadMark {
	line := roads.Line(link)
	at, _ := line.At(along)
	behind, _ := line.At(max(along-geom.Metre, 0))
	ahead, _ := line.At(along + geom.Metre)
	return &wire.RoadMark{X: int32(at.X), Y: int32(at.Y), Heading: uint32(city.HeadingOf(ahead.Sub(behind))), WidthCm: uint32(roads.Links.Width[link])}
}
