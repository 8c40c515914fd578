package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"citygen/formats/city"
	"citygen/formats/diff"
)

// diffFilesShown bounds the text form. JSON lists every file.
const diffFilesShown = 30

func init() { commands = append(commands, newDiffCommand) }

func newDiffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Say which layers, tiles and rows differ between two cities",
		Long:    "Say which layers, tiles and rows differ between two cities.\nThe exit status is 0 if their digests are equal, and 1 if not.",
		Example: "  citygen diff town-2025 town-2026\n  citygen diff town-2025 town-2026 --json",
		Args:    cobra.ExactArgs(2),
		RunE:    diffCities,
	}
}

func diffCities(cmd *cobra.Command, dirs []string) error {
	var cities [2]*city.City
	for i, dir := range dirs {
		c, err := city.Open(dir)
		if err != nil {
			return err
		}
		defer c.Close()
		cities[i] = c
	}
	result, err := diff.Cities(cmd.Context(), cities[0], cities[1])
	if err != nil {
		return err
	}
	err = printResult(cmd, result, func(out io.Writer) { writeDiff(out, result) })
	if err == nil && !result.Same {
		return errReported
	}
	return err
}

func writeDiff(out io.Writer, r *diff.Result) {
	if r.Same {
		fmt.Fprintf(out, "The cities are the same: %s\n", r.NewDigest)
		return
	}
	fmt.Fprintf(out, "digest: %s -> %s\n", r.OldDigest, r.NewDigest)
	for _, field := range slices.Concat(r.Recipe, r.Summary) {
		fmt.Fprintf(out, "%s: %s -> %s\n", printable(field.Name), cmp.Or(string(field.Old), "none"), cmp.Or(string(field.New), "none"))
	}
	if len(r.Files) == 0 {
		return
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "\nLayer or table\tFiles\tRows added\tRemoved\tChanged")
	for _, l := range r.Layers {
		fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%d\n", printable(l.Name), l.Files, l.Added, l.Removed, l.Changed)
	}
	fmt.Fprintln(columns, "\nFile\tStatus\tRows added\tRemoved\tChanged")
	for _, f := range r.Files[:min(len(r.Files), diffFilesShown)] {
		fmt.Fprintf(columns, "%s\t%s\t%d\t%d\t%d\n", printable(f.Path), f.Status, f.Added, f.Removed, f.Changed)
	}
	columns.Flush()
	if more := len(r.Files) - diffFilesShown; more > 0 {
		fmt.Fprintf(out, "and %d more files, which --json lists.\n", more)
	}
}
