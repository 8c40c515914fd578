package simulator

import "slices"

// Window is the grain of decisions. All that fall in one are made together, from the state at its
// start, and no leg ends in the window in which it began.
const Window = 2 * Second

const (
	wheelWindows = 1 << 16 // A day and a half.
	// horizon is the furthest ahead that an event can be.
	horizon = (wheelWindows - 2) * Window

	chunkEvents = 15 // With its link, a chunk fills two cache lines.
	pageChunks  = 4096
)

// event is a resident's turn to act: from the high bits down, the millisecond within its window,
// the resident and their generation. Numeric order is therefore the total order of events.
type event uint64

func newEvent(at Time, who ResidentID, generation uint8) event {
	return event(at%Window)<<40 | event(who)<<8 | event(generation)
}

func (e event) offset() Time      { return Time(e >> 40) }
func (e event) who() ResidentID   { return ResidentID(e >> 8) }
func (e event) generation() uint8 { return uint8(e) }

// calendar is a wheel of windows, each a list of chunks from one pool, so that its memory stays
// flat. It is derived from the residents' legs, and is not saved.
type calendar struct {
	latest [wheelWindows]chunkID
	pages  []*[pageChunks]chunk
	used   chunkID // The highest ever handed out.
	free   chunkID
}

type chunkID uint32 // 0 is none.

type chunk struct {
	earlier chunkID
	count   uint32
	events  [chunkEvents]event
}

func (c *calendar) chunk(id chunkID) *chunk { return &c.pages[id/pageChunks][id%pageChunks] }

// add files an event that is within the horizon.
func (c *calendar) add(at Time, who ResidentID, generation uint8) {
	latest := &c.latest[at/Window%wheelWindows]
	if *latest == 0 || c.chunk(*latest).count == chunkEvents {
		*latest = c.newChunk(*latest)
	}
	into := c.chunk(*latest)
	into.events[into.count] = newEvent(at, who, generation)
	into.count++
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
	fresh := c.chunk(id)
	fresh.earlier, fresh.count = earlier, 0
	return id
}

// take removes the events of the window that begins at start, and appends them to dst in order.
func (c *calendar) take(dst []event, start Time) []event {
	latest, first := &c.latest[start/Window%wheelWindows], len(dst)
	for *latest != 0 {
		id := *latest
		taken := c.chunk(id)
		dst = append(dst, taken.events[:taken.count]...)
		*latest, taken.earlier, c.free = taken.earlier, c.free, id
	}
	slices.Sort(dst[first:])
	return dst
}
