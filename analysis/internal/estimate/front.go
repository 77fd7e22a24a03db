package estimate

import (
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/internal/scenario"
)

// Front sets two metrics against each other, over the algorithms and all their swept settings.
type Front struct {
	X, Y metrics.Metric
	// Keys are the swept keys that set the algorithms. The others change the world, and each world has its own front.
	Keys []string
	// Worlds has the groups of each world that have a value for both metrics.
	Worlds [][]*Group
	// Undominated holds the groups that no other of their world matches on both metrics and beats on one.
	Undominated map[*Group]bool
}

// setsAlgorithms reports whether a swept key is the algorithms' own choice, such as a time-out or the hello period.
func setsAlgorithms(key string) bool {
	block, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{"algorithms", "params", "link", scenario.BudgetKey}, block)
}

// findFront takes the metrics that the user asked for. Without those, a study that sweeps the algorithms' settings
// gets its first main metric against the cost.
func (s *Study) findFront() *Front {
	f := &Front{Keys: lists.Filter(s.Table.Dimensions(), setsAlgorithms), Undominated: map[*Group]bool{}}
	cost := CostMetric
	if s.Tuned != nil {
		cost = s.Table.Tuning.Cost
	}
	benefit := slices.IndexFunc(s.Main, func(metric metrics.Metric) bool {
		return metric.Name != cost && metric.Better != metrics.Neither && !metric.Flag
	})
	switch {
	case s.Tradeoff != nil:
		f.X, f.Y = s.Tradeoff[0], s.Tradeoff[1]
	case benefit >= 0 && slices.ContainsFunc(s.Axes, func(axis *Axis) bool { return setsAlgorithms(axis.Key) }):
		f.X, f.Y = metrics.Named(cost)[0], s.Main[benefit]
	default:
		return nil
	}
	placed := lists.Filter(s.Groups, func(group *Group) bool { return isPlaced(group, f.X) && isPlaced(group, f.Y) })
	f.Worlds = lists.GroupBy(placed, func(group *Group) string {
		return s.Apart(group, slices.Concat(f.Keys, []string{options.AlgorithmKey})...)
	})
	for _, world := range f.Worlds {
		for _, group := range world {
			f.Undominated[group] = !slices.ContainsFunc(world, func(other *Group) bool {
				return s.voided(group, other, f.X) || s.voided(group, other, f.Y) || f.dominates(other, group)
			})
		}
	}
	return f
}

// isPlaced is false for a group without a value, and for one whose runs mostly had the worst outcome.
func isPlaced(group *Group, metric metrics.Metric) bool {
	result := group.Results[metric.Name]
	return result != nil && result.N > 0 && !math.IsInf(badness(metric, result.Median.Value), 1)
}

func (f *Front) dominates(a, b *Group) bool {
	ax, bx, ay, by := badnessOf(a, f.X), badnessOf(b, f.X), badnessOf(a, f.Y), badnessOf(b, f.Y)
	return ax <= bx && ay <= by && (ax < bx || ay < by)
}
