package estimate

import (
	"math"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
)

// Verdict is what a corrected test says. It is empty where there is no pair of runs to test.
type Verdict string

const (
	Lower     Verdict = "lower"
	Higher    Verdict = "higher"
	Undecided Verdict = "undecided"
	// TooFewRuns means that no outcome of the runs, however clear, could have passed the test.
	TooFewRuns Verdict = "too-few-runs"
	// Void means that a caveat forbids naming a winner, whatever the test says.
	Void Verdict = "void"
	// Mixed is for a ranking in which the test and the estimates go different ways.
	Mixed Verdict = "mixed"
)

// Decided reports whether a difference was found.
func (v Verdict) Decided() bool { return v == Lower || v == Higher }

// Favours reports whether the verdict is for a metric's better end.
func (v Verdict) Favours(metric metrics.Metric) bool {
	return v == Lower && metric.Better == metrics.Lower || v == Higher && metric.Better == metrics.Higher
}

// Comparison sets one group against another, repetition by repetition.
type Comparison struct {
	// Wins, Losses and Ties count the pairs in which the group's value is lower, higher and the same.
	Wins, Losses, Ties int
	stats.Test
	// Holm is P corrected over its family of tests.
	Holm    float64
	Verdict Verdict
	// Ratio divides the two groups' estimates, and MedianRatio their medians. Each is NaN if the other group's is 0,
	// or either is unfinished.
	Ratio, MedianRatio float64
	// Difference is the mean difference over the pairs in which both runs finished.
	Difference stats.Estimate
	// RestsOnUnfinished means that those pairs go against the verdict, so that a longer run could overturn it.
	RestsOnUnfinished bool
	// CostRatio divides the two groups' medians of the CostMetric. TradeOff means that the one which is better here
	// sends significantly more frames, by over a tenth.
	CostRatio float64
	TradeOff  bool
}

// Pairs counts the pairs that are tested.
func (c *Comparison) Pairs() int { return c.Wins + c.Losses + c.Ties }

func ratio(a, b float64) float64 {
	if b == 0 || !isFinite(a) || !isFinite(b) {
		return math.NaN()
	}
	return a / b
}

// paired combines the two groups' values in each repetition in which both have one.
func paired(group, other *Group, metric string, combine func(ours, theirs float64) float64) []float64 {
	theirs := map[int]float64{}
	for _, run := range other.Runs {
		if value, applies := run.Values[metric]; applies {
			theirs[run.Repetition] = value
		}
	}
	var combined []float64
	for _, run := range group.Runs {
		ours, applies := run.Values[metric]
		if value, both := theirs[run.Repetition]; applies && both {
			combined = append(combined, combine(ours, value))
		}
	}
	return combined
}

// compare leaves Holm and Verdict to judge.
func compare(group, other *Group, metric metrics.Metric) *Comparison {
	differences := paired(group, other, metric.Name, stats.Difference)
	ours, theirs := group.Results[metric.Name], other.Results[metric.Name]
	c := &Comparison{
		Test: stats.Wilcoxon(differences), Holm: math.NaN(), CostRatio: math.NaN(),
		Ratio: ratio(ours.Value, theirs.Value), MedianRatio: ratio(ours.Median.Value, theirs.Median.Value),
	}
	for _, difference := range differences {
		switch {
		case difference < 0:
			c.Wins++
		case difference > 0:
			c.Losses++
		default:
			c.Ties++
		}
	}
	// A pair with an unfinished run gives an infinity or NaN here.
	plain := paired(group, other, metric.Name, func(a, b float64) float64 { return a - b })
	c.Difference = stats.Mean(lists.Filter(plain, isFinite))
	c.RestsOnUnfinished = c.Difference.Value*float64(c.Sign) < 0 && c.Difference.N < c.Pairs() &&
		math.IsInf(max(ours.Median.Value, theirs.Median.Value), 1)
	return c
}

// judge corrects a family of tests for their number, and gives each its verdict.
func judge(family []*Comparison) {
	family = lists.Filter(family, func(c *Comparison) bool { return c.Pairs() > 0 })
	found := stats.Holm(lists.Map(family, func(c *Comparison) float64 { return c.P }))
	least := stats.Holm(lists.Map(family, func(c *Comparison) float64 { return stats.LeastP(c.Pairs()) }))
	for i, c := range family {
		c.Holm = found[i]
		switch {
		case c.Verdict == Void:
		case c.Holm < stats.Alpha && c.Sign < 0:
			c.Verdict = Lower
		case c.Holm < stats.Alpha:
			c.Verdict = Higher
		case least[i] >= stats.Alpha:
			c.Verdict = TooFewRuns
		default:
			c.Verdict = Undecided
		}
	}
}

// compareOrVoid is compare, with the verdict Void where a caveat says so.
func (s *Study) compareOrVoid(group, other *Group, metric metrics.Metric) *Comparison {
	c := compare(group, other, metric)
	if c.Pairs() > 0 && s.voided(group, other, metric) {
		c.Verdict = Void
	}
	return c
}

// compareAll compares every two groups of each contest. The comparisons of a metric with the baseline are one family
// of tests, and those among the other contenders a second. A family holds each pair once, so both directions are
// judged apart, and get the same p.
func (s *Study) compareAll() {
	for _, metric := range s.Table.Metrics {
		type family struct{ withBaseline, forwards bool }
		families := map[family][]*Comparison{}
		for _, contest := range s.Contests {
			for i, group := range contest.Groups {
				for j, other := range contest.Groups {
					if i == j {
						continue
					}
					c := s.compareOrVoid(group, other, metric)
					group.Results[metric.Name].Against[other] = c
					key := family{slices.Contains([]*Group{group, other}, contest.Baseline), i < j}
					families[key] = append(families[key], c)
				}
			}
		}
		for _, tests := range families {
			judge(tests)
		}
	}
}

// PairedRatio estimates by what factor a group's value differs from another's in the same repetition.
func PairedRatio(group, other *Group, metric string) stats.Estimate {
	if group == nil || other == nil {
		return stats.Median(nil)
	}
	return stats.Median(paired(group, other, metric, func(ours, theirs float64) float64 {
		if ours == theirs {
			return 1
		}
		return ours / theirs
	}))
}
