package pack

const (
	entriesMax     = 4096     // Files and folders in one pack.
	packBytesMax   = 16 << 20 // All the JSONC of one pack.
	storedBytesMax = 64 << 20 // A stored catalog.
	depthMax       = 32       // Nested objects and lists.
	idBytesMax     = 100      // The id of a pack or an entry.
	problemsMax    = 500      // Errors listed, and warnings listed.
	hintsMax       = 50       // Searches of a registry for the id that was meant.
)
