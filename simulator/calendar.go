package simulator

import (
	"slices"
	"unsafe"
)

// Window is the grain of decisions. All that fall in one are made together, from the state at its
// start, and no leg ends in the window in which it began.
const Window = 2 * Second

const (
	// horizon is the longest that a leg can be: a day and a half.
	horizon = 36 * Hour

	wheelWindows = 512 // 17 minutes.
	sweptRun     = 256 // Residents who follow each other, and are swept together.

	chunkEvents = 10 // With its link, a chunk fills a cache line.
	pageChunks  = 1024
)

// event is a resident's turn to act: the millisecond within its window, above the resident. Numeric
// order is therefore the total order of events. It is void unless their leg still ends at that
// time, so cutting a leg short needs no search of the calendar.
type event uint64

func newEvent(offset Time, who ResidentID) event {
	return event(offset)<<32 | event(who)
}

func (e event) offset() Time    { return Time(e >> 32) }
func (e event) who() ResidentID { return ResidentID(e) }

// calendar is a wheel of windows, each a list of chunks from one pool. It is derived from the
// residents' legs, and is not saved.
//
// It holds only what is soon. Once in each turn of the wheel a resident is swept, which files the
// end of their leg if that comes before their next sweep. So long stays take no memory here.
type calendar struct {
	latest  [wheelWindows]tail
	unswept uint64  // The number of the first window whose sweep is still to come.
	jumbled []event // Scratch space for take.
	pages   []*[pageChunks]chunk
	used    chunkID // The highest ever handed out.
	free    chunkID
}

type chunkID uint32 // 0 is none.

// tail is a window's newest chunk; the earlier ones are full. With the count here, adding an event
// only writes to the chunk, and need not wait for it to be fetched.
type tail struct {
	chunk chunkID
	count uint32
}

type chunk struct {
	earlier chunkID
	who     [chunkEvents]ResidentID
	offsets [chunkEvents]uint16
}

func (c *calendar) chunk(id chunkID) *chunk { return &c.pages[id/pageChunks][id%pageChunks] }

// sweep passes the residents whose turn it is to file, in runs. It is called once before each take.
func (c *calendar) sweep(residents int, file func(first, end int)) {
	slot := int(c.unswept % wheelWindows)
	c.unswept++
	for first := slot * sweptRun; first < residents; first += wheelWindows * sweptRun {
		file(first, min(first+sweptRun, residents))
	}
}

// add files an event, unless a sweep will come to it in time.
func (c *calendar) add(at Time, who ResidentID) {
	window, nextSweep := uint64(at/Window), c.unswept+(uint64(who/sweptRun)-c.unswept)%wheelWindows
	if window >= nextSweep {
		return
	}
	latest := &c.latest[window%wheelWindows]
	if latest.chunk == 0 || latest.count == chunkEvents {
		*latest = tail{chunk: c.newChunk(latest.chunk)}
	}
	into := c.chunk(latest.chunk)
	into.who[latest.count], into.offsets[latest.count] = who, uint16(at%Window)
	latest.count++
}

func (c *calendar) newChunk(earlier chunkID) chunkID {
	id := c.free
	if id != 0 {
		c.free = c.chunk(id).earlier
	} else {
		c.used++
		if id = c.used; int(id/pageChunks) == len(c.pages) {
			c.pages = append(c.pages, new([pageChunks]chunk))
		}
	}
	c.chunk(id).earlier = earlier
	return id
}

// take removes the events of the window that begins at start, and returns them in order, each once.
// It reuses the memory of dst.
func (c *calendar) take(dst []event, start Time) []event {
	latest := &c.latest[start/Window%wheelWindows]
	c.jumbled = c.jumbled[:0]
	for latest.chunk != 0 {
		id := latest.chunk
		taken := c.chunk(id)
		for i := range latest.count {
			c.jumbled = append(c.jumbled, newEvent(Time(taken.offsets[i]), taken.who[i]))
		}
		*latest, taken.earlier, c.free = tail{taken.earlier, chunkEvents}, c.free, id
	}
	dst = append(dst[:0], c.jumbled...)
	sortEvents(dst, c.jumbled)
	return slices.Compact(dst)
}

// sortEvents sorts events, of which it is also given a copy. Many are first dealt into buckets by
// their time, which leaves little to compare.
func sortEvents(events, jumbled []event) {
	const few, bucketTime = 64, 8
	if len(events) <= few {
		slices.Sort(events)
		return
	}
	var starts [Window/bucketTime + 1]uint32
	for _, e := range jumbled {
		starts[e.offset()/bucketTime]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for _, e := range jumbled {
		start := &starts[e.offset()/bucketTime]
		*start--
		events[*start] = e
	}
	for i, end := range starts[1:] {
		if bucket := events[starts[i]:end]; len(bucket) > 1 {
			slices.Sort(bucket)
		}
	}
}

func (c *calendar) bytes() int {
	return int(unsafe.Sizeof(*c)) + heldBytes(c.jumbled) + len(c.pages)*int(unsafe.Sizeof(*c.pages[0]))
}
