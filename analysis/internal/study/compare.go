package study

import (
	"fmt"
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
)

// Verdict is what a corrected test says. It is empty where there is no pair to test.
type Verdict string

const (
	Lower     Verdict = "lower"
	Higher    Verdict = "higher"
	Undecided Verdict = "undecided"
	// TooFewRuns means that no outcome of the runs, however clear, could have passed the test.
	TooFewRuns Verdict = "too-few-runs"
)

// Decided reports whether a difference was found.
func (v Verdict) Decided() bool { return v == Lower || v == Higher }

// Comparison sets a group against another, repetition by repetition.
type Comparison struct {
	// Wins, Losses and Ties count the pairs in which the group's value is lower, higher and the same.
	Wins, Losses, Ties int
	// Ours and Theirs are the medians over those pairs.
	Ours, Theirs float64
	stats.Test
	// Holm is P corrected over one metric's comparisons.
	Holm    float64
	Verdict Verdict
	// Difference is the mean difference over the pairs in which both runs finished, and MeanRatio divides their means.
	Difference stats.Estimate
	MeanRatio  float64
}

// Pairs counts the pairs that are tested.
func (c *Comparison) Pairs() int { return c.Wins + c.Losses + c.Ties }

// RestsOnUnfinished reports whether the pairs in which both runs finished go, on average, against the verdict.
// A longer run could then overturn it.
func (c *Comparison) RestsOnUnfinished() bool {
	against := c.Verdict == Lower && c.Difference.Value > 0 || c.Verdict == Higher && c.Difference.Value < 0
	return against && 0 < c.Difference.N && c.Difference.N < c.Pairs() && math.IsInf(max(c.Ours, c.Theirs), 1)
}

// MedianRatio is NaN when the other's median is 0, and when either never finished.
func (c *Comparison) MedianRatio() float64 { return ratio(c.Ours, c.Theirs) }

func ratio(a, b float64) float64 {
	if b == 0 || math.IsInf(a, 0) || math.IsInf(b, 0) {
		return math.NaN()
	}
	return a / b
}

// QuotedRatio is the ratio of the estimates that Quoted returns.
func (s *Study) QuotedRatio(c *Comparison) float64 {
	if s.Statistic == Median {
		return c.MedianRatio()
	}
	return c.MeanRatio
}

// paired returns the values of the repetitions in which both groups have one.
func paired(group, other *Group, value func(*runs.Run) (float64, bool)) (ours, theirs, differences []float64) {
	byRepetition := map[int]float64{}
	for _, run := range other.Runs {
		if v, ok := value(run); ok {
			byRepetition[run.Repetition] = v
		}
	}
	for _, run := range group.Runs {
		v, ok := value(run)
		otherValue, otherOK := byRepetition[run.Repetition]
		if ok && otherOK {
			ours, theirs = append(ours, v), append(theirs, otherValue)
			differences = append(differences, stats.Difference(v, otherValue))
		}
	}
	return ours, theirs, differences
}

// compare leaves Holm and Verdict to judge.
func compare(group, other *Group, metric metrics.Metric) *Comparison {
	ours, theirs, differences := paired(group, other, func(run *runs.Run) (float64, bool) { return run.Value(metric) })
	c := &Comparison{Ours: stats.Median(ours).Value, Theirs: stats.Median(theirs).Value, Test: stats.Wilcoxon(differences)}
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
	ours, theirs, differences = paired(group, other, func(run *runs.Run) (float64, bool) {
		value, finished := run.Metrics[metric.Name]
		return value, finished
	})
	c.Difference, c.MeanRatio = stats.Mean(differences), ratio(stats.Mean(ours).Value, stats.Mean(theirs).Value)
	return c
}

// judge corrects a family of tests for their number, and gives each its verdict.
func judge(family []*Comparison) {
	family = slices.DeleteFunc(slices.Clone(family), func(c *Comparison) bool {
		c.Holm = math.NaN()
		return c.Pairs() == 0
	})
	var found, least []float64
	for _, c := range family {
		found, least = append(found, c.P), append(least, stats.LeastP(c.Pairs()))
	}
	found, least = stats.Holm(found), stats.Holm(least)
	for i, c := range family {
		c.Holm = found[i]
		switch {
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

// Value returns a group's label in a dimension: algorithm, or a swept key.
func (s *Study) Value(group *Group, dimension string) string {
	if dimension == AlgorithmKey {
		return group.Label
	}
	return group.Point.Labels[slices.Index(s.Set.SweptKeys, dimension)]
}

// Contender is a group's label in the dimension that is compared.
func (s *Study) Contender(group *Group) string { return s.Value(group, s.Compare) }

// Apart is the same for groups that differ only in these dimensions.
func (s *Study) Apart(group *Group, dimensions ...string) string {
	var others []string
	for _, dimension := range append(Dimensions(s.Set), AlgorithmKey) {
		if !slices.Contains(dimensions, dimension) {
			others = append(others, s.Value(group, dimension))
		}
	}
	return fmt.Sprintf("%q", others)
}

// contests gathers the groups that compete with each other.
func (s *Study) contests() [][]*Group {
	return Split(s.Groups, func(group *Group) string { return s.Apart(group, s.Compare) })
}

// BaselineOf returns the group that one with a comparison is compared with.
func (s *Study) BaselineOf(group *Group) *Group {
	return s.Groups[slices.IndexFunc(s.Groups, func(other *Group) bool {
		return s.Contender(other) == s.Baseline && s.Apart(other, s.Compare) == s.Apart(group, s.Compare)
	})]
}

func (s *Study) compareWithBaseline(contests [][]*Group, metric metrics.Metric) {
	var family []*Comparison
	for _, contest := range contests {
		baseline := slices.IndexFunc(contest, func(group *Group) bool { return s.Contender(group) == s.Baseline })
		for i, group := range contest {
			if baseline >= 0 && i != baseline {
				c := compare(group, contest[baseline], metric)
				group.Results[metric.Name].Versus = c
				family = append(family, c)
			}
		}
	}
	judge(family)
}

// Favourable is the verdict that a metric's better end gets. It is empty for a metric without one.
func Favourable(metric metrics.Metric) Verdict {
	return map[metrics.Direction]Verdict{metrics.Lower: Lower, metrics.Higher: Higher}[metric.Better]
}

func isBetter(metric metrics.Metric, a, b float64) bool {
	return metric.Better == metrics.Lower && a < b || metric.Better == metrics.Higher && a > b
}

// markBest tests each contest's best group against all its rivals. Those tests are one family, which
// with two contenders is that of the comparisons with the baseline.
func (s *Study) markBest(contests [][]*Group, metric metrics.Metric) {
	if metric.Better == metrics.Neither {
		return
	}
	var family []*Comparison
	duels := map[*Result][]*Comparison{}
	for _, contest := range contests {
		front := contest[0]
		for _, group := range contest {
			median, best := group.Results[metric.Name].Median, front.Results[metric.Name].Median
			if best.N == 0 || isBetter(metric, median.Value, best.Value) {
				front = group
			}
		}
		var own []*Comparison
		leads := true
		for _, rival := range contest {
			if rival != front {
				own = append(own, compare(front, rival, metric))
				leads = leads && s.leads(front.Results[metric.Name], rival.Results[metric.Name], metric)
			}
		}
		family = append(family, own...)
		if leads && own != nil {
			duels[front.Results[metric.Name]] = own
		}
	}
	judge(family)
	for result, own := range duels {
		result.Best = !slices.ContainsFunc(own, func(c *Comparison) bool { return c.Verdict != Favourable(metric) })
	}
}

// leads reports whether a result looks better than a rival's as it is shown, and has no larger share of the worst
// outcome, which a median does not show.
func (s *Study) leads(own, rival *Result, metric metrics.Metric) bool {
	failsMore := metric.Better == metrics.Lower && own.Unfinished*rival.Median.N > rival.Unfinished*own.Median.N
	rivalNeverFinished := metric.Better == metrics.Lower && rival.Unfinished == rival.Median.N
	return !failsMore && (rivalNeverFinished || isBetter(metric, s.Shown(own).Value, s.Shown(rival).Value))
}
