package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		eachCommand(child, visit)
	}
}

// Each example must also name a command, with flags and arguments that it takes.
func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	eachCommand(newRoot(), func(cmd *cobra.Command) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s lacks a summary or an example of itself", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			line, _, _ = strings.Cut(line, " # ")
			line, _, _ = strings.Cut(line, " > ")
			args, plain := strings.CutPrefix(line, "  citygen ")
			if !plain || strings.Contains(args, "$") {
				continue
			}
			named, rest, err := newRoot().Find(strings.Fields(args))
			if err == nil {
				err = named.ParseFlags(rest)
			}
			if err == nil {
				err = named.ValidateArgs(named.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	})
}

func TestCompletionsNameWhatExists(t *testing.T) {
	for key := range completions {
		name, flag, isFlag := strings.Cut(key, "--")
		found := false
		eachCommand(newRoot(), func(cmd *cobra.Command) {
			found = found || (name == "" || cmd.Name() == strings.TrimSpace(name)) && (!isFlag || cmd.Flags().Lookup(flag) != nil)
		})
		if !found {
			t.Errorf("there is no %q", key)
		}
	}
}
