package pipeline

import (
	"context"
	"runtime/pprof"
	"slices"
	"time"

	"citygen/internal/parallel"
)

// stage is one step of a build. It starts once those that it needs are done, so stages that share
// nothing run side by side, and one fills the CPUs that another leaves idle.
type stage struct {
	name  string
	run   func(*build, context.Context) error
	needs []string // Earlier in the list.
}

var stages = []stage{
	{"reading", (*build).readSite, nil},
	{"buildings", (*build).surveyBuildings, []string{"reading"}},
	{"roads", (*build).readRoads, []string{"reading"}},
	{"streets", (*build).layStreets, []string{"buildings", "roads"}},
	{"paving", (*build).pave, []string{"streets"}},
	{"furnishing", (*build).furnishStreets, []string{"paving"}},
	{"networks", (*build).storeStreets, []string{"furnishing"}},
	{"navmesh", (*build).bakeNavmesh, []string{"networks"}},
	{"interiors", (*build).planInteriors, []string{"streets"}},
	{"transit", (*build).layTransit, []string{"navmesh", "interiors"}},
	{"tables", (*build).writeTables, []string{"interiors"}},
	{"overview", (*build).writeOverview, []string{"navmesh"}}, // It could start sooner, but fills a lull here.
	{"places", (*build).writeUnits, []string{"transit", "tables", "overview"}},
}

// stageLabel names the running stage in its context, for the meter and for CPU profiles.
const stageLabel = "stage"

func stageNumber(name string) int {
	return slices.IndexFunc(stages, func(s stage) bool { return s.name == name })
}

// StageTime is how long a stage took, while it may have shared the CPUs with others.
type StageTime struct {
	Stage string
	Wall  time.Duration
}

// runStages returns once no stage is running. The first failure stops the others.
func (b *build) runStages(ctx context.Context) ([]StageTime, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	times, done := make([]StageTime, len(stages)), make([]chan struct{}, len(stages))
	for i := range done {
		done[i] = make(chan struct{})
	}
	parallel.For(len(stages), len(stages), func(_, i int) {
		s, err := stages[i], context.Canceled // A panic stops the others too.
		defer func() {
			if err != nil {
				stop(err)
			}
			close(done[i])
		}()
		for _, need := range s.needs {
			<-done[stageNumber(need)]
		}
		if ctx.Err() != nil {
			return
		}
		began := time.Now()
		pprof.Do(ctx, pprof.Labels(stageLabel, s.name), func(ctx context.Context) { err = s.run(b, ctx) })
		times[i] = StageTime{s.name, time.Since(began)}
		if err == nil {
			b.meter.finish(i)
		}
	})
	return times, context.Cause(ctx)
}
