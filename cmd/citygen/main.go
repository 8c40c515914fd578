// Command citygen turns an OpenStreetMap extract into a living city, and serves it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses, which scripts depend on.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// commands makes the subcommands. Each command's file adds its own.
var commands []func() *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal kills the process.
	os.Exit(execute(ctx))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "citygen",
		Short:         "Turn an OpenStreetMap extract into a living city",
		Example:       "  citygen build town.osm.pbf -o town\n  citygen serve town\n  citygen invent -o isle.osm.gz    # if you have no map",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "print one JSON object on standard output")
	root.SetFlagErrorFunc(explainFlagError)
	for _, newCommand := range commands {
		cmd := newCommand()
		useDecimals(cmd)
		root.AddCommand(cmd)
	}
	addCompletion(root)
	return root
}

func execute(ctx context.Context) int {
	root, started := newRoot(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	if asksForJSON(os.Args[1:]) {
		root.SetVersionTemplate(fmt.Sprintf("{\"version\": %q}\n", version))
	}

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	}
	if !started && asksForJSON(os.Args[1:]) {
		cmd.Flags().AddFlagSet(root.PersistentFlags())
		_ = cmd.Flags().Set("json", "true") // It fails only for a flag that does not exist.
	}
	printFailure(cmd, err)
	if !started || errors.As(err, new(usageError)) {
		if !started && !cmd.HasSubCommands() {
			fmt.Fprintln(os.Stderr, "Usage:", cmd.UseLine())
		}
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}
