package inspect_test

import (
	"errors"
	"slices"
	"testing"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/testkit/testcity"
	"citygen/schemas/wire"
	"citygen/serve/inspect"
	"citygen/serve/interest"
	"citygen/serve/motion"
	"citygen/simulator"
)

func open(t *testing.T, residents int) (*simulator.World, *inspect.Inspector) {
	t.Helper()
	c := testcity.Open(t)
	world, err := simulator.New(c, simulator.Options{Residents: residents, Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	tracer, tracerErr := motion.NewTracer(world, c)
	occupants, _, occupantsErr := interest.NewOccupants(world, c)
	inspector, err := inspect.New(world, c, tracer, occupants)
	if err := errors.Join(tracerErr, occupantsErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tracer.Close(); _, _ = occupants.Close(), world.Close() })
	world.Advance(9 * simulator.Hour)
	return world, inspector
}

func resident(who uint32) *wire.Inspect {
	return &wire.Inspect{Token: 7, Subject: &wire.Inspect_Resident{Resident: who}}
}

func building(id int64) *wire.Inspect {
	return &wire.Inspect{Token: 7, Subject: &wire.Inspect_BuildingId{BuildingId: id}}
}

func TestResidentsAreInTheBuildingsThatListThem(t *testing.T) {
	world, x := open(t, 400)
	c, footprints := testcity.Open(t), map[int64]geom.Box{}
	err := city.Interiors.Each(c, c.Span(), func(_ geom.Tile, rows *city.InteriorRows) error {
		for i, id := range rows.Building {
			footprints[id] = rows.Bounds[i]
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	cat, inside, working := world.Catalog(), 0, 0
	for who := range uint32(world.Residents()) {
		card := x.Answer(resident(who)).GetResident()
		if _, known := cat.Activities[card.Goal]; !known || card.Name == "" || card.Reason == "" || len(card.Needs) != len(cat.Needs) || len(card.Today) == 0 || !card.Home.Home {
			t.Fatalf("the card is incomplete: %v", card)
		}
		at := card.Whereabouts
		if card.OnTheWay || at.BuildingId == 0 {
			continue
		}
		there := x.Answer(building(at.BuildingId)).GetBuilding()
		listed := slices.ContainsFunc(there.Occupants, func(o *wire.Occupant) bool {
			return o.Resident == who && o.Name == card.Name && o.Activity == card.Goal
		})
		within := footprints[at.BuildingId].Contains(geom.Pt(geom.Cm(at.X), geom.Cm(at.Y)))
		if _, known := cat.Uses[there.Use]; !known || !listed && there.OccupantCount <= inspect.ListedMax || at.BuildingId != card.Destination.BuildingId || !within {
			t.Fatalf("%v does not agree with %v", card, there)
		}
		if inside++; card.Goal == "work" && card.Work.BuildingId == at.BuildingId {
			working++
		}
	}
	if inside < 200 || working < 30 {
		t.Errorf("only %d were indoors, and %d at work", inside, working)
	}
}

func TestCrowdedBuildingListsAFewAndCountsAll(t *testing.T) {
	world, x := open(t, 30_000)
	counts, fullest := map[int64]uint32{}, int64(0)
	for who := range simulator.ResidentID(world.Residents()) {
		leg := world.Leg(who)
		unit := leg.To.Unit
		if leg.Phase == simulator.Leaving {
			unit = leg.From.Unit
		}
		if id := world.Units().Building[unit]; leg.Phase != simulator.Travelling && leg.Phase < simulator.Waiting && id != 0 {
			if counts[id]++; counts[id] > counts[fullest] {
				fullest = id
			}
		}
	}
	if card := x.Answer(building(fullest)).GetBuilding(); card.OccupantCount != counts[fullest] || len(card.Occupants) != inspect.ListedMax {
		t.Errorf("it counts %d and lists %d of %d", card.OccupantCount, len(card.Occupants), counts[fullest])
	}
}

func TestUnknownSubjectsHaveNoCard(t *testing.T) {
	_, x := open(t, 10)
	for _, request := range []*wire.Inspect{resident(10), resident(1<<32 - 1), building(0), building(-12345), {Token: 7}} {
		if answer := x.Answer(request); answer.Subject != nil || answer.Token != 7 {
			t.Errorf("%v was answered with %v", request, answer)
		}
	}
}
