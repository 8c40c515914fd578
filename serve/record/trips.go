package record

import (
	"path/filepath"

	"citygen/internal/geom"
	"citygen/internal/parallel"
	"citygen/internal/walking"
	"citygen/simulator"
)

// trip is a finished trip, as the stay that ends it tells it.
type trip struct {
	who     simulator.ResidentID
	purpose string
	depart  simulator.Time
	leg     simulator.Leg
	length  geom.Cm
}

// trips writes trips in batches, since measuring one means finding its whole path.
type trips struct {
	world     *simulator.World
	out       *stream
	waiting   []trip
	lengths   []geom.Cm // By walking edge.
	surveyors []surveyor
}

// surveyor is one worker's means to measure trips, and its count of them along each walking edge.
type surveyor struct {
	finder *walking.Pathfinder
	steps  []walking.Step
	flows  []uint32
}

func createTrips(dir string, w *simulator.World, workers int) (*trips, error) {
	out, err := createStream(filepath.Join(dir, "trips.arrow"),
		column("resident", integers), column("purpose", texts), column("mode", texts), column("depart_s", reals), column("arrive_s", reals),
		column("metres", reals), column("from_building", integers), column("to_building", integers))
	if err != nil {
		return nil, err
	}
	lines := &w.Walking().Edges.Line
	t := &trips{world: w, out: out, lengths: make([]geom.Cm, lines.Len())}
	for edge := range t.lengths {
		t.lengths[edge] = geom.Line(lines.At(edge)).Len()
	}
	for range parallel.Workers(workers) {
		t.surveyors = append(t.surveyors, surveyor{finder: w.Walking().NewPathfinder(), flows: make([]uint32, lines.Len())})
	}
	return t, nil
}

func (t *trips) add(finished trip) {
	const batch = 1 << 13
	if t.waiting = append(t.waiting, finished); len(t.waiting) == batch {
		t.flush()
	}
}

func (t *trips) flush() {
	parallel.For(len(t.surveyors), len(t.waiting), func(worker, i int) {
		s, trip := &t.surveyors[worker], &t.waiting[i]
		s.steps, _ = s.finder.AppendEdges(s.steps[:0], trip.leg.FromNode, trip.leg.ToNode)
		for _, step := range s.steps {
			trip.length += t.lengths[step.Edge()]
			s.flows[step.Edge()]++
		}
	})
	buildings := t.world.Units().Building
	for _, trip := range t.waiting {
		t.out.integer(int64(trip.who)).text(trip.purpose).text(walkMode).seconds(trip.depart).seconds(trip.leg.Start).
			real(trip.length.Metres()).building(buildings[trip.leg.From.Unit]).building(buildings[trip.leg.To.Unit]).endRow()
	}
	t.waiting = t.waiting[:0]
}

const walkMode = "walk"

func (t *trips) close() error {
	t.flush()
	return t.out.close()
}

// flows returns the trips along each walking edge.
func (t *trips) flows() []uint32 {
	sum := make([]uint32, len(t.lengths))
	for _, s := range t.surveyors {
		for edge, count := range s.flows {
			sum[edge] += count
		}
	}
	return sum
}
