package trace

// Limits, all far above real use. Samples and coordinates are bounded in package mobility,
// and sizes and times in package scan.
const (
	maxNodes     = 100_000
	maxNameBytes = 256
	maxFiles     = 10_000
	// maxDOTBytes is low because the parser holds the whole file and its tree.
	maxDOTBytes = 32 << 20
	maxEdges    = 5_000_000
)
