package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"citygen/formats/city"
	"citygen/formats/snapshot"
	"citygen/internal/heaplimit"
	"citygen/internal/wholefile"
	"citygen/simulator"
	"citygen/simulator/replay"
	"citygen/simulator/survey"
	"citygen/tools/runtables"
)

func init() { commands = append(commands, newSimulateCommand) }

const (
	simulateHoursMax = 24 * 366 * 10
	traceMax         = 100_000
	traceStepMax     = 24 * 3600
)

type simulateFlags struct {
	world                  simulator.Options
	record                 runtables.Options
	hours                  float64
	traceStep              int
	packs                  packDirs
	save, resume, commands string
	isJournal              bool // Whether commands is a room's journal, once it has been read.
}

func newSimulateCommand() *cobra.Command {
	flags := simulateFlags{traceStep: 1, world: simulator.Options{RoadsUnread: true}}
	cmd := &cobra.Command{
		Use:   "simulate CITY",
		Short: "Run a city's residents without a server, from Monday 00:00",
		Example: "  citygen simulate town --out run\n" +
			"  citygen simulate town --residents 1000000 --hours 8 --save morning.save\n" +
			"  citygen simulate town --resume morning.save --hours 16 --json",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	set := cmd.Flags()
	set.Var(boundedInt{&flags.world.Residents, 1, simulator.ResidentsMax}, "residents", "the population (default the town's own)")
	set.Float64Var(&flags.hours, "hours", 24, "how much game time to run")
	set.Uint64Var(&flags.world.Seed, "seed", 0, "the world's seed")
	set.StringVar(&flags.record.Dir, "out", "", "write tables and pictures of the run into this `folder`")
	set.BoolVar(&flags.record.Contacts, "contacts", false, "with --out, also list who shared a room or a vehicle")
	set.Var(boundedInt{&flags.record.Trace.Count, 1, traceMax}, "trace", "with --out, also follow this many residents")
	set.IntSliceVar(&flags.record.Trace.Residents, "trace-residents", nil, "with --out, also follow the residents with these `ids`, such as 17,204")
	set.Var(boundedInt{&flags.traceStep, 1, traceStepMax}, "trace-step", "the seconds between a trace's positions")
	set.StringVar(&flags.commands, "commands", "", "apply the commands in this `file`, or a room's journal")
	set.StringVar(&flags.save, "save", "", "save the world at the end to this `file`")
	set.StringVar(&flags.resume, "resume", "", "go on from the world saved in this `file`, with its seed, population and packs")
	addWorkersFlag(cmd, &flags.world.Workers)
	flags.packs.addTo(cmd)
	for _, fixedBySave := range []string{"residents", "seed", "pack"} {
		cmd.MarkFlagsMutuallyExclusive("resume", fixedBySave)
	}
	return cmd
}

func (f *simulateFlags) run(cmd *cobra.Command, dir string) error {
	if !(f.hours >= 0 && f.hours <= simulateHoursMax) {
		return usagef("--hours is %v; give a number from 0 to %d", f.hours, simulateHoursMax)
	}
	for _, flag := range []string{"contacts", "trace", "trace-residents"} {
		if cmd.Flags().Changed(flag) && f.record.Dir == "" {
			return usagef("--%s needs --out, the folder to write its table into", flag)
		}
	}
	if cmd.Flags().Changed("trace-step") && !f.record.Trace.Wanted() {
		return usagef("--trace-step needs --trace or --trace-residents")
	}
	f.record.Trace.Step = simulator.Time(f.traceStep) * simulator.Second
	go heaplimit.Follow(cmd.Context(), math.MaxInt64)
	return city.Use(dir, func(c *city.City) error { return f.simulate(cmd, c) })
}

func (f *simulateFlags) simulate(cmd *cobra.Command, c *city.City) error {
	began := time.Now()
	f.world.Stopwatch = func() time.Duration { return time.Since(began) }
	world, commands, err := f.openWorld(cmd, c)
	if err != nil {
		return err
	}
	defer world.Close()

	surveyed, before := survey.Begin(world), countSince(runPart{}, world)
	var recording *runtables.Run
	if f.record.Workers = f.world.Workers; f.record.Dir != "" {
		if recording, err = runtables.Start(c, world, f.record); err != nil {
			return err
		}
		defer recording.Close()
	}
	if err := f.checkSavePath(c.Dir); err != nil { // It may be in the folder that was just made.
		return err
	}
	if err := f.advance(cmd.Context(), c, world, commands, recording); err != nil {
		return err
	}
	if f.save != "" {
		if err := wholefile.Write(f.save, world.Save); err != nil {
			return err
		}
	}
	result := summariseRun(c, world, commands, before, surveyed.Summary())
	result.Wall = time.Since(began).Seconds()
	if recording != nil {
		if err := recording.Finish(cmd.Context(), result.Day, result); err != nil {
			return err
		}
	}
	if err := printResult(cmd, result, result.writeText); err != nil {
		return err
	}
	return f.reportFailures(cmd, commands)
}

// reportFailures names each typed command that could not be carried out. A room's journal
// records what happened, so it is replayed faithfully even if one of its commands started nothing.
func (f *simulateFlags) reportFailures(cmd *cobra.Command, commands *replay.Replay) error {
	if f.isJournal || len(commands.Failures) == 0 {
		return nil
	}
	for _, failure := range commands.Failures {
		fmt.Fprintf(cmd.ErrOrStderr(), "citygen: %s: line %d: the incident did not start (%s): %s\n",
			printable(f.commands), failure.Line, failure.Outcome, cmp.Or(failureAdvice[failure.Outcome], "choose another point or time"))
	}
	return errReported
}

var failureAdvice = map[string]string{
	replay.NoPlace: `no free place of its kind is near enough; give a "place" as "way/123" or "LON,LAT", since "x_cm" and "y_cm" are centimetres in the city's CRS`,
	replay.TooMany: "too many are under way; start it later",
}

// checkSavePath refuses, before a long run, a path that cannot be written, that belongs to the city
// or to the run's tables, or that holds anything but a save.
func (f *simulateFlags) checkSavePath(cityDir string) error {
	path := f.save
	if path == "" {
		return nil
	}
	if inside, _ := isInside(path, cityDir); inside { // The probe below reports a path that leads nowhere.
		return usagef("--save %s is inside the city, which would no longer verify; choose another folder", path)
	}
	if inside, _ := isInside(path, f.record.Dir); inside && f.record.Dir != "" && slices.Contains([]string{".arrow", ".html", ".json", ".png"}, filepath.Ext(path)) {
		return usagef("--save %s could be replaced by a file of --out; end its name in .save", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".citygen-")
	if err != nil {
		return fmt.Errorf("--save: cannot write into %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil // There is nothing to lose.
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	if _, err := snapshot.NewReader(file); err != nil {
		return fmt.Errorf("will not overwrite %s: it is not a save that this citygen can read", path)
	}
	return nil
}

// advance goes in steps short enough to show progress, and to notice an interrupt, a full disk
// or a city that has been written over. If it succeeds, the world is fit to be saved.
func (f *simulateFlags) advance(ctx context.Context, c *city.City, world *simulator.World, commands *replay.Replay, recording *runtables.Run) error {
	shown, start, length := newProgress(), world.Now(), simulator.Time(math.Round(f.hours*float64(simulator.Hour)))
	defer shown.clear()
	commands.Advance(start) // Even a run of no length applies those that are due.
	for world.Now() < start+length && ctx.Err() == nil && c.Poll() == nil {
		shown.show("simulating", int64(world.Now()-start), int64(length))
		next := min(world.Now()+simulator.Minute, start+length)
		if recording == nil {
			commands.Advance(next)
		} else if err := recording.Advance(next, commands.Advance); err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), c.Check())
}
