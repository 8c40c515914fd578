package parallel_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"citygen/internal/parallel"
)

func TestForDoesEachPieceOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 7} {
		for _, count := range []int{0, 1, 5, 1000} {
			done := make([]int, count)
			parallel.For(workers, count, func(_, i int) { done[i]++ })
			if !slices.Equal(done, slices.Repeat([]int{1}, count)) {
				t.Errorf("%d workers, %d pieces: %v", workers, count, done)
			}
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if caught := fmt.Sprint(recover()); !strings.Contains(caught, "broken piece") {
			t.Errorf("recovered %q", caught)
		}
	}()
	parallel.For(2, 100, func(_, i int) {
		if i == 60 {
			panic("broken piece")
		}
	})
}

func TestTryStopsAtAnError(t *testing.T) {
	failure, done := errors.New("failure"), 0
	err := parallel.Try(t.Context(), 1, 100, func(_, i int) error {
		if done++; i == 9 {
			return failure
		}
		return nil
	})
	if !errors.Is(err, failure) || done != 10 {
		t.Errorf("%v after %d pieces", err, done)
	}
}
