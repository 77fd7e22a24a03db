package mobility

import (
	"time"

	"electsim/internal/seed"
)

const (
	shareDraws = 100
	// shareEffort is how many waypoints CountConnected may draw, so that a large network gets fewer draws.
	shareEffort = 20_000
)

// CountConnected draws a model's world several times without the condition `connected`, and counts the draws
// that meet it at a time. A spec that cannot be drawn gives no draws.
func CountConnected(spec Spec, nodes int, at time.Duration, radioRange float64) (connected, draws int) {
	if spec.Resolve() != nil || spec.Model == "" || spec.Positions != nil {
		return 0, 0
	}
	d := &drawing{Spec: spec, nodes: nodes, source: seed.Source{}}
	for ; d.attempt < shareDraws && d.drawn < shareEffort; d.attempt++ {
		world, err := d.world(at)
		if err != nil {
			return 0, 0
		}
		if world.connectedAt(at, radioRange) {
			connected++
		}
	}
	return connected, d.attempt
}
