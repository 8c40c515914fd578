package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"citygen/formats/catalog"
	"citygen/formats/pack"
)

func init() { commands = append(commands, newPackCommand) }

func newPackCommand() *cobra.Command {
	const example = "  citygen pack check my-pack\n  citygen pack check base-pack my-pack --json"
	cmd := &cobra.Command{
		Use:     "pack",
		Short:   "Work with content packs",
		Example: example,
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name a subcommand: check") },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "check DIR...",
		Short:   "Load packs on top of core, and list their load order and problems",
		Example: example,
		Args:    cobra.MinimumNArgs(1),
		RunE:    checkPacks,
	})
	return cmd
}

type packCheck struct {
	OK       bool           `json:"ok"`
	Packs    []catalog.Pack `json:"packs"`
	Errors   []pack.Problem `json:"errors"`
	Warnings []pack.Problem `json:"warnings"`
}

func checkPacks(cmd *cobra.Command, dirs []string) error {
	merged, warnings, err := pack.Load(dirs...)
	problems, refused := errors.AsType[pack.Problems](err)
	if err != nil && !refused {
		return err
	}
	result := packCheck{!refused, []catalog.Pack{}, append([]pack.Problem{}, problems...), append([]pack.Problem{}, warnings...)}
	if result.OK {
		result.Packs = merged.Packs
	}
	err = printResult(cmd, result, func(out io.Writer) {
		for _, problem := range problems {
			fmt.Fprintln(cmd.ErrOrStderr(), "error:", problem)
		}
		for _, warning := range warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
		}
		for i, loaded := range result.Packs {
			fmt.Fprintf(out, "%d. %s %s (%.12s) %q\n", i+1, loaded.ID, loaded.Version, loaded.Digest, merged.PackText(catalog.English, loaded.ID).Title)
		}
		fmt.Fprintf(out, "Errors: %d. Warnings: %d.\n", len(problems), len(warnings))
	})
	if err == nil && refused {
		return errReported
	}
	return err
}
