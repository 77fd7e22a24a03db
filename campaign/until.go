package campaign

import "electsim/internal/results"

// extent is how far the repetitions of a point go.
type extent struct {
	repetitions int
	stopped     results.Stop
}
