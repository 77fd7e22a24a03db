package estimate

import (
	"math"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
)

// Shape is how a median goes along an axis. One that the test leaves open is its Verdict.
type Shape string

const (
	Rises Shape = "rises"
	Falls Shape = "falls"
	// Uneven means that some point in between lies clearly beyond both ends.
	Uneven Shape = "uneven"
	// Flat means that all the intervals lie within FlatWithin of the first median.
	Flat Shape = "flat"
)

// FlatWithin is a share of the first median.
const FlatWithin = 0.1

// Trend is how one algorithm's metric changes along one line of an axis.
type Trend struct {
	Axis   *Axis
	Metric metrics.Metric
	// Groups are in the order of the axis.
	Groups []*Group
	// Ends tests the last group against the first. Holm's correction covers the trends of one metric and axis.
	Ends  *Comparison
	Shape Shape
	// Power is the exponent of x that the medians grow with, if every step agrees with a whole one. Else it is 0.
	Power int
}

// findTrends finds the main metrics' trends along each axis of numbers.
func (s *Study) findTrends() []*Trend {
	var trends []*Trend
	for _, axis := range lists.AppendNew(slices.Clip(s.Axes), s.MainAxis) {
		for _, metric := range s.Main {
			if axis != nil && axis.X != nil && !metric.Flag && metrics.Among(s.Table.Metrics, metric.Name) {
				trends = append(trends, s.trendsAlong(axis, metric)...)
			}
		}
	}
	return trends
}

func (s *Study) trendsAlong(axis *Axis, metric metrics.Metric) []*Trend {
	var trends []*Trend
	var family []*Comparison
	for _, line := range axis.Lines {
		measured := lists.Filter(GroupsAt(line), func(g *Group) bool { return g.Results[metric.Name].Median.N > 0 })
		for _, groups := range ByAlgorithm(measured) {
			if ends := s.compareOrVoid(groups[len(groups)-1], groups[0], metric); len(groups) > 1 && ends.Pairs() > 0 {
				trends = append(trends, &Trend{Axis: axis, Metric: metric, Groups: groups, Ends: ends})
				family = append(family, ends)
			}
		}
	}
	judge(family)
	for _, trend := range trends {
		var medians []stats.Estimate
		var xs []float64
		for _, group := range trend.Groups {
			medians, xs = append(medians, group.Results[metric.Name].Median), append(xs, axis.X[group.Point])
		}
		trend.Shape = shape(medians, trend.Ends.Verdict)
		if trend.Shape == Rises {
			trend.Power = power(xs, medians)
		}
	}
	return trends
}

func shape(medians []stats.Estimate, ends Verdict) Shape {
	first, last := medians[0], medians[len(medians)-1]
	beyondBoth := func(e stats.Estimate) bool {
		return e.Low > max(first.High, last.High) || e.High < min(first.Low, last.Low)
	}
	strays := func(e stats.Estimate) bool {
		margin := FlatWithin * math.Abs(first.Value)
		return !e.HasInterval() || math.IsInf(e.High, 1) || e.Low < first.Value-margin || e.High > first.Value+margin
	}
	switch {
	case ends == TooFewRuns || ends == Void:
		return Shape(ends)
	case !slices.ContainsFunc(medians, strays):
		return Flat
	case slices.ContainsFunc(medians, beyondBoth):
		return Uneven
	case ends == Higher && last.Value > first.Value:
		return Rises
	case ends == Lower && last.Value < first.Value:
		return Falls
	}
	return Shape(Undecided)
}

// power needs three points, over which x at least triples.
func power(xs []float64, medians []stats.Estimate) int {
	const tolerance = 0.2
	last := len(xs) - 1
	if last < 2 || xs[last] < 3*xs[0] {
		return 0
	}
	slope := func(i, j int) float64 { return math.Log(medians[j].Value/medians[i].Value) / math.Log(xs[j]/xs[i]) }
	whole := math.Round(slope(0, last))
	fits := math.Abs(slope(0, last)-whole) <= tolerance
	for i := range last {
		fits = fits && math.Abs(slope(i, i+1)-whole) <= 2*tolerance
	}
	if !fits {
		return 0
	}
	return int(whole)
}
