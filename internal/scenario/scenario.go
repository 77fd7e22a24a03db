// Package scenario defines the settings of a run, checks them and draws a repetition from them.
// Package scenariofile reads them from YAML.
package scenario

import (
	"electsim/internal/mobility"
	"electsim/internal/seed"
)

// Instance is one repetition of a point, with everything random but the algorithm drawn.
type Instance struct {
	Settings Settings
	Source   seed.Source
	World    *mobility.World
	// Values are the nodes' first values; under `values: battery`, their charge in joules.
	Values []float64
	// Charges are the first charges in joules, where batteries drain.
	Charges    []float64
	Initiators []int
	// Ring lists the nodes in ring order for the ring and complete shapes.
	Ring []int
}
