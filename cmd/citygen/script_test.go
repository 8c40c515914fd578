package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"citygen/internal/testkit"
	"citygen/internal/testkit/testcity"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"citygen": main, "nats-server": natsServer})
}

// TestScripts runs the command line as users do. $SAMPLE is the sample map, and $ROOT the checkout.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLE", testcity.Sample(t))
			env.Setenv("ROOT", testkit.Root(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
	})
}

// wantStatus runs "status N COMMAND...", which passes if the command fails with exit status N.
func wantStatus(script *testscript.TestScript, _ bool, args []string) {
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		script.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
