package stream

// A client is sent at most 100 KB/s over any ten seconds: the rate for that long, one burst, and
// the frame that overdraws it.
const (
	bytesPerTick = 85_000 / TicksPerSecond
	burstBytes   = 60_000
	// spawnBytes is more than an entity and its first move take.
	spawnBytes = 28
	// reserveBytes are kept from spawns, so that they never hold up moves.
	reserveBytes = 2 * bytesPerTick
	thinnestView = 16
)

// allowance keeps a viewer within their bytes, by thinning the view.
type allowance struct {
	bytes       int // What may be sent now. Below zero, frames wait.
	entities    int // What the view may hold now.
	entitiesMax int
}

func newAllowance(entitiesMax int) allowance { return allowance{burstBytes, entitiesMax, entitiesMax} }

// earn starts a tick. A thinned view grows back while it has bytes to spare.
func (a *allowance) earn() {
	if a.bytes > burstBytes/2 {
		a.entities = min(a.entities+a.entities/64+1, a.entitiesMax)
	}
	a.bytes = min(a.bytes+bytesPerTick, burstBytes)
}

func (a *allowance) spawns() int { return (a.bytes - reserveBytes) / spawnBytes }

// spend pays for a frame that showed so many entities.
func (a *allowance) spend(bytes, shown int) {
	if a.bytes -= bytes; a.bytes < reserveBytes/2 {
		a.entities = min(a.entities, max(shown-shown/16, thinnestView))
	}
}
