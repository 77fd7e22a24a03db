package cluster

import (
	"math"

	"electsim/election"
)

// Products are converted with float64 here to forbid a fused multiply-add, which would round differently on Arm.

// byID gives every node the same key, so that the ids decide.
type byID struct{}

func (byID) hear(*neighbour, []byte)     {}
func (byID) rank(*node) (float64, []any) { return 0, nil }

// byDegree prefers the node with the most neighbours.
type byDegree struct{}

func (byDegree) hear(*neighbour, []byte)       {}
func (byDegree) rank(n *node) (float64, []any) { return float64(-len(n.neighbours)), nil }

// byRelativeMobility is MOBIC's ranking. It prefers the node at which the neighbours' signals change least.
type byRelativeMobility struct{ env election.Env }

// hear keeps the beacon's strength in dBm, and how far that is from the last one's.
func (r byRelativeMobility) hear(from *neighbour, _ []byte) {
	signal := r.env.Signal()
	from.reading, from.change = signal, signal-from.reading
}

// rank is the mean of the squared changes, over the neighbours that have been heard twice.
func (byRelativeMobility) rank(n *node) (float64, []any) {
	var sum, count float64
	for _, b := range n.neighbours {
		if b.beacons >= 2 {
			sum += float64(b.change * b.change)
			count++
		}
	}
	return sum / max(count, 1), nil
}

// byWeight is WCA's ranking: a weighted sum of four things that count against a head.
type byWeight struct {
	env                                  election.Env
	wDegree, wDistance, wSpeed, wService float64
	idealDegree                          int
	distanceUnit                         float64
	// speeds adds up the node's speed at each of its beacons.
	speeds, samples float64
}

func newByWeight(env election.Env, params election.Params) ranking {
	return &byWeight{
		env: env, wDegree: params.Float("w_degree"), wDistance: params.Float("w_distance"),
		wSpeed: params.Float("w_speed"), wService: params.Float("w_head_time"),
		idealDegree: params.Int("ideal_degree"), distanceUnit: params.Float("distance_unit"),
	}
}

// hear keeps the distance to the position that the beacon gives.
func (r *byWeight) hear(from *neighbour, extra []byte) {
	var x, y, z int
	election.ScanFields(extra, &x, &y, &z)
	there := election.Vector{X: float64(x), Y: float64(y), Z: float64(z)}
	from.reading = there.Minus(r.env.Position()).Length()
}

func (r *byWeight) rank(n *node) (float64, []any) {
	r.speeds += r.env.Velocity().Length()
	r.samples++
	var distances float64
	for _, b := range n.neighbours {
		distances += b.reading
	}
	weight := float64(r.wDegree*math.Abs(float64(len(n.neighbours)-r.idealDegree))) +
		float64(r.wDistance*(distances/r.distanceUnit)) +
		float64(r.wSpeed*(r.speeds/r.samples)) +
		float64(r.wService*n.timeAsHead().Seconds())
	// Whole metres keep the beacon short.
	here := r.env.Position()
	return weight, []any{int(math.Round(here.X)), int(math.Round(here.Y)), int(math.Round(here.Z))}
}
