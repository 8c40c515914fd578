package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"citygen/formats/catalog"
	"citygen/formats/pack"
)

func init() { commands = append(commands, newPackCommand) }

func newPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pack",
		Short:   "Work with content packs",
		Example: "  citygen pack new my-pack\n  citygen pack check my-pack",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name a subcommand: new, core or check") },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "check DIR...",
		Short:   "Load packs on top of core, and list their load order and problems",
		Example: "  citygen pack check my-pack\n  citygen pack check base-pack my-pack --json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    checkPacks,
	}, &cobra.Command{
		Use:     "new DIR",
		Short:   "Start a pack, with the JSON Schemas by which editors complete its fields",
		Example: "  citygen pack new my-pack",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, dirs []string) error { return writePack(cmd, dirs[0], pack.Starter) },
	}, &cobra.Command{
		Use:     "core DIR",
		Short:   "Write out the built-in pack, to read and to copy from",
		Example: "  citygen pack core core",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return writePack(cmd, dirs[0], func(string) (pack.Files, error) { return pack.CoreFiles() })
		},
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
		printPackWarnings(cmd, warnings)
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

// writePack fills a new or empty folder with the files for a pack of its name.
func writePack(cmd *cobra.Command, dir string, filesFor func(id string) (pack.Files, error)) error {
	if entries, err := os.ReadDir(dir); dir == "" || len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("will not overwrite %q; name a new or empty folder", dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	files, err := filesFor(filepath.Base(absolute))
	if err != nil {
		return err
	}
	result := struct {
		Folder string   `json:"folder"`
		Files  []string `json:"files"`
	}{dir, slices.Sorted(maps.Keys(files))}
	for _, name := range result.Files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, files[name], 0o666); err != nil {
			return err
		}
	}
	return printResult(cmd, result, func(out io.Writer) { fmt.Fprintf(out, "Wrote %d files to %s.\n", len(files), dir) })
}
