package minheap_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"citygen/internal/minheap"
)

func TestPopsInSortedOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOf(rapid.Uint64Max(50)).Draw(t, "keys")
		var h minheap.Heap
		for _, key := range keys {
			h.Push(key)
		}
		for _, want := range slices.Sorted(slices.Values(keys)) {
			if got := h.Pop(); got != want {
				t.Fatalf("popped %d, want %d", got, want)
			}
		}
	})
}
