package read

import (
	"cmp"
	"slices"
)

// pieces is one list kept in the parts that it was read in, which saves copying a sorted file.
type pieces[T any] [][]T

// drain takes one list from every batch.
func drain[T any](batches []*batch, list func(*batch) *[]T) (p pieces[T]) {
	for _, b := range batches {
		if piece := list(b); len(*piece) > 0 {
			p, *piece = append(p, *piece), nil
		}
	}
	return p
}

func (p pieces[T]) count() (count int) {
	for _, piece := range p {
		count += len(piece)
	}
	return count
}

// merged sorts p by id, and keeps the first of each run with one id if merge, which folds the
// run into it, says so. It reuses p's memory.
func (p pieces[T]) merged(id func(*T) int64, merge func(run []T) (keep bool)) pieces[T] {
	if !p.ascends(id) {
		p = pieces[T]{p.sorted(id)}
	}
	for i, piece := range p {
		kept := 0
		for start, end := 0, 0; start < len(piece); start = end {
			first := id(&piece[start])
			for end++; end < len(piece) && id(&piece[end]) == first; {
				end++
			}
			if !merge(piece[start:end]) {
				continue
			}
			if kept != start {
				piece[kept] = piece[start]
			}
			kept++
		}
		p[i] = piece[:kept]
	}
	return p
}

// ascends reports whether every id is greater than the one before.
func (p pieces[T]) ascends(id func(*T) int64) bool {
	last := int64(unnamed)
	for _, piece := range p {
		for i := range piece {
			next := id(&piece[i])
			if next <= last {
				return false
			}
			last = next
		}
	}
	return true
}

// sorted sorts small keys, and moves each object once.
func (p pieces[T]) sorted(id func(*T) int64) []T {
	type key struct {
		id           int64
		piece, index int32
	}
	keys := make([]key, 0, p.count())
	for i, piece := range p {
		for j := range piece {
			keys = append(keys, key{id(&piece[j]), int32(i), int32(j)})
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.id, b.id) })
	all := make([]T, len(keys))
	for i, k := range keys {
		all[i] = p[k.piece][k.index]
	}
	return all
}
