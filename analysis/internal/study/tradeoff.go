package study

import (
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
)

// Trade sets two metrics against each other, over the algorithms and the values of one key.
type Trade struct {
	X, Y metrics.Metric
	// Axis is nil when nothing is swept.
	Axis *Axis
	// Lines are the sets of points within which groups are set against each other.
	Lines [][]*Point
	// Undominated holds the groups that no other matches on both metrics and beats on one.
	Undominated map[*Group]bool
}

// Trade returns the trade-off that the user asked for. Without one, a study that sweeps a parameter or compares
// the numbers of a key gets its first main metric against the message rate, and any other study gets nil.
func (s *Study) Trade() *Trade {
	t := &Trade{Lines: [][]*Point{s.Points}, Undominated: map[*Group]bool{}}
	tuned := slices.IndexFunc(s.Axes, func(axis *Axis) bool {
		_, isParameter := IsParameter(axis.Key)
		return isParameter || axis.Key == s.Compare
	})
	if len(s.Axes) > 0 {
		t.Axis = s.Axes[max(tuned, 0)]
		t.Lines = t.Axis.Lines
	}
	const cost = "message_rate"
	benefit := slices.IndexFunc(s.Main, func(m metrics.Metric) bool { return m.Name != cost && m.Better != metrics.Neither && !m.Flag })
	switch {
	case s.Tradeoff != nil:
		t.X, t.Y = s.Tradeoff[0], s.Tradeoff[1]
	case tuned >= 0 && benefit >= 0 && isTunable(s.Axes[tuned]):
		t.X, t.Y = Lookup(cost)[0], s.Main[benefit]
	default:
		return nil
	}
	for _, line := range t.Lines {
		groups := slices.DeleteFunc(GroupsAt(line), func(g *Group) bool { return !s.placed(g, t.X) || !s.placed(g, t.Y) })
		for _, group := range groups {
			t.Undominated[group] = !slices.ContainsFunc(groups, func(other *Group) bool { return s.dominates(t, other, group) })
		}
	}
	return t
}

func isTunable(axis *Axis) bool {
	_, isParameter := IsParameter(axis.Key)
	return isParameter || axis.X != nil
}

// placed is false for a group without a value, and for one whose runs mostly had the worst outcome.
func (s *Study) placed(group *Group, metric metrics.Metric) bool {
	result := group.Results[metric.Name]
	return !math.IsNaN(s.Shown(result).Value) && !(math.IsInf(result.Median.Value, 1) && metric.Better == metrics.Lower)
}

func (s *Study) dominates(t *Trade, a, b *Group) bool {
	beats := false
	for _, metric := range []metrics.Metric{t.X, t.Y} {
		own, other := s.Shown(a.Results[metric.Name]).Value, s.Shown(b.Results[metric.Name]).Value
		if isBetter(metric, other, own) {
			return false
		}
		beats = beats || isBetter(metric, own, other)
	}
	return beats
}
