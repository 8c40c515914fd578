package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"citygen/formats/city"
	"citygen/simulator"
)

func init() { commands = append(commands, newSimulateCommand) }

const simulateHoursMax = 24 * 366 * 10

type simulateFlags struct {
	world simulator.Options
	hours float64
	packs packDirs
}

func newSimulateCommand() *cobra.Command {
	var flags simulateFlags
	cmd := &cobra.Command{
		Use:     "simulate CITY",
		Short:   "Run a city's residents without a server, from Monday 00:00",
		Example: "  citygen simulate town\n  citygen simulate town --residents 1000000 --hours 48 --json",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return simulate(cmd, args[0], flags) },
	}
	cmd.Flags().Var(boundedInt{&flags.world.Residents, 1, simulator.ResidentsMax}, "residents", "the population (default as many as the town has beds)")
	cmd.Flags().Float64Var(&flags.hours, "hours", 24, "how much game time to run")
	cmd.Flags().Uint64Var(&flags.world.Seed, "seed", 0, "the world's seed")
	addWorkersFlag(cmd, &flags.world.Workers)
	flags.packs.addTo(cmd)
	return cmd
}

type simulateResult struct {
	Residents int                `json:"residents"`
	Seed      uint64             `json:"seed"`
	Time      float64            `json:"time_s"`
	Trips     int64              `json:"trips"`
	Events    int64              `json:"events"`
	StateHash string             `json:"state_hash"`
	Wall      float64            `json:"wall_s"`
	Systems   map[string]float64 `json:"systems"`
}

func simulate(cmd *cobra.Command, dir string, flags simulateFlags) error {
	if !(flags.hours >= 0 && flags.hours <= simulateHoursMax) {
		return usagef("--hours is %v; give a number from 0 to %d", flags.hours, simulateHoursMax)
	}
	began := time.Now()
	c, err := city.Open(dir)
	if err != nil {
		return err
	}
	defer c.Close()
	if flags.world.Catalog, err = flags.packs.extend(cmd, c); err != nil {
		return err
	}
	flags.world.Stopwatch = func() time.Duration { return time.Since(began) }
	world, err := simulator.New(c, flags.world)
	if err != nil {
		return err
	}
	defer world.Close()
	if err := runWorld(cmd.Context(), world, simulator.Time(math.Round(flags.hours*float64(simulator.Hour)))); err != nil {
		return err
	}

	result := simulateResult{
		Residents: world.Residents(), Seed: flags.world.Seed, Time: world.Now().Seconds(), Trips: world.Trips(), Events: world.Events(),
		StateHash: world.Hash(), Wall: time.Since(began).Seconds(), Systems: map[string]float64{},
	}
	for _, system := range world.SystemTimes() {
		result.Systems[system.Name] = system.Spent.Seconds()
	}
	return printResult(cmd, result, func(out io.Writer) {
		fmt.Fprintf(out, "%d residents lived until %v, with seed %d, in %.2f s.\n", result.Residents, world.Now(), result.Seed, result.Wall)
		fmt.Fprintf(out, "  trips       %d\n  events      %d\n  state hash  %s\n", result.Trips, result.Events, result.StateHash)
		for _, system := range world.SystemTimes() {
			fmt.Fprintf(out, "  %-11s %.2f s\n", system.Name, system.Spent.Seconds())
		}
	})
}

// runWorld advances a world in steps short enough to show progress and to notice an interrupt.
func runWorld(ctx context.Context, world *simulator.World, length simulator.Time) error {
	shown, start := newProgress(), world.Now()
	defer shown.clear()
	for world.Now() < start+length && ctx.Err() == nil {
		shown.show("simulating", int64(world.Now()-start), int64(length))
		world.Advance(min(world.Now()+simulator.Minute, start+length))
	}
	return ctx.Err()
}
