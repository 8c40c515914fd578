package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows long work on standard error: a bar on a terminal, and otherwise a line a stage.
type progress struct {
	bar   *progressbar.ProgressBar
	stage string
}

func newProgress() *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		signal.Ignore(syscall.SIGPIPE) // A reader that leaves, such as head, must not kill the work and strand its drafts.
		return &progress{}
	}
	return &progress{bar: progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetPredictTime(false),
	)}
}

const progressSteps = 1000

func (p *progress) show(stage string, done, total int64) {
	began := stage != p.stage
	p.stage = stage
	if p.bar == nil {
		if began {
			fmt.Fprintf(os.Stderr, "%s...\n", stage)
		}
		return
	}
	if began {
		p.bar.Describe(fmt.Sprintf("%-12s", stage))
	}
	_ = p.bar.Set64(min(done*progressSteps/max(total, 1), progressSteps-1)) // A full bar cannot go back.
}

// clear leaves the terminal ready for the result.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
