package scenariofile

// The sizes past which a scenario is refused before any work is done.
const (
	maxFileBytes = 1 << 20
	maxDepth     = 32
	// maxEntries counts keys and the dashes of lists.
	maxEntries = 20_000
	// maxValues counts a file's values with every alias written out.
	maxValues = 500_000
	// maxSweptValues counts them once for every point, since each point is read on its own.
	maxSweptValues = 20_000_000
	maxPoints      = 10_000
	maxRuns        = 200_000
	maxLabelLength = 100
)
