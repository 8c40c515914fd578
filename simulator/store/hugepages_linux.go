package store

import "golang.org/x/sys/unix"

// preferHugePages saves a page-table walk on nearly every event, since events touch rows at
// random. It is only advice.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
