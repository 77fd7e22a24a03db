package scenariofile

import (
	"cmp"

	"electsim/internal/scenario"
)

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
	maxTitleLength = 200
)

// size is that of a file so far, with all its studies and variations.
type size struct {
	points, values int
	runs           float64
}

func (s size) check() error {
	return cmp.Or(
		scenario.Require(s.runs <= maxRuns, "repetitions", "%.0f runs are over the limit of %d", s.runs, maxRuns),
		scenario.Require(s.points <= maxPoints && s.values <= maxSweptValues, "sweep",
			"the studies and variations together are over the limit of %d combinations or %d values", maxPoints, maxSweptValues),
	)
}
