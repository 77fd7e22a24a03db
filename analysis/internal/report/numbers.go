package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/stats"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// never stands for a count up to a moment that never came.
const never = "∞"

// scale is what a metric is multiplied by for people to read: shares become percentages.
func scale(metric metrics.Metric) float64 {
	if metric.Share {
		return 100
	}
	return 1
}

// written returns a result as every cell, macro and sentence has it.
func (s *study) written(group *estimate.Group, metric metrics.Metric) (value, spread string) {
	result := group.Results[metric.Name]
	switch {
	case result.N == 0:
		return table.Blank, ""
	case metric.Flag:
		return fmt.Sprintf("%.0f/%d", result.Value*float64(result.N), result.N), ""
	case s.Statistic == options.Mean:
		return s.writtenMean(result.Estimate, metric, s.digitsToDiffer(group, metric))
	}
	return s.writtenMedian(group, metric)
}

const leastDigits, mostDigits = 2, 6

// digitsToDiffer is how many significant digits it takes for no two estimates of a contest to read the same where
// the test tells them apart.
func (s *study) digitsToDiffer(group *estimate.Group, metric metrics.Metric) int {
	own, digits := group.Results[metric.Name], 0
	for rival, c := range own.Against {
		ours, theirs := own.Value*scale(metric), rival.Results[metric.Name].Value*scale(metric)
		if !c.Verdict.Decided() || ours == theirs || math.IsNaN(ours+theirs) || math.IsInf(ours+theirs, 0) {
			continue
		}
		needed := leastDigits
		for needed < mostDigits && s.Lang.Digits(ours, needed) == s.Lang.Digits(theirs, needed) {
			needed++
		}
		digits = max(digits, needed)
	}
	return digits
}

// beyond writes an unfinished value: as more than the time that it is known to exceed, if there is one.
func (s *study) beyond(horizon float64) string {
	if math.IsNaN(horizon) {
		return never
	}
	// Rounding down keeps the claim true.
	unit := math.Pow10(lang.DecimalsFor(horizon, leastDigits))
	return ">\u00a0" + s.Lang.Exact(math.Floor(horizon*unit)/unit)
}

// writtenMedian uses the digits that tell the interval's ends apart, and the median from its rivals'.
func (s *study) writtenMedian(group *estimate.Group, metric metrics.Metric) (value, spread string) {
	const mostForInterval, leastPercent = 3, 0.01
	result := group.Results[metric.Name]
	e := result.Median
	if e.N == 0 {
		return table.Blank, ""
	}
	whole := !slices.ContainsFunc([]float64{e.Value, e.Low, e.High}, func(x float64) bool {
		return x*scale(metric) > math.Floor(x*scale(metric))
	})
	write := func(x float64, digits int) string {
		switch {
		case math.IsInf(x, 1):
			return s.beyond(result.Horizon)
		case metric.Share && x > 0 && x*scale(metric) < leastPercent && !result.Best:
			return "<" + s.Lang.Exact(leastPercent)
		case whole:
			return s.Lang.Fixed(x*scale(metric), 0)
		}
		return s.Lang.Digits(x*scale(metric), digits)
	}
	digits := s.digitsToDiffer(group, metric)
	if !e.HasInterval() || math.IsInf(e.Low, 1) {
		return write(e.Value, max(digits, leastDigits+1)), ""
	}
	digits = max(digits, leastDigits)
	for more := digits; more <= mostForInterval; more++ {
		if write(e.Low, more) != write(e.High, more) {
			digits = more
			break
		}
	}
	return write(e.Value, digits), s.interval(write(e.Low, digits), write(e.High, digits))
}

func (s *study) interval(low, high string) string { return "[" + low + s.Lang.Say(", ") + high + "]" }

// writtenMean uses the digits that the interval's width warrants, and at least those asked for. The interval is
// written with ±, unless the metric's range has cut it.
func (s *study) writtenMean(e stats.Estimate, metric metrics.Metric, digits int) (value, spread string) {
	centre, low, high := e.Value*scale(metric), e.Low*scale(metric), e.High*scale(metric)
	margin := max(high-centre, centre-low)
	decimals := lang.Decimals(centre, margin)
	if digits > leastDigits {
		decimals = max(decimals, lang.DecimalsFor(centre, digits))
	}
	value = s.Lang.Fixed(centre, decimals)
	switch {
	case !e.HasInterval():
		return value, ""
	case margin == 0:
		return value, "± 0"
	case s.Lang.Fixed(high-centre, decimals) == s.Lang.Fixed(centre-low, decimals):
		return value, "± " + s.Lang.Fixed(margin, decimals)
	}
	return value, s.interval(s.Lang.Fixed(low, decimals), s.Lang.Fixed(high, decimals))
}

// amount writes a result for a sentence, with its unit.
func (s *study) amount(group *estimate.Group, metric metrics.Metric) string {
	value, _ := s.written(group, metric)
	if result := group.Results[metric.Name]; result.N == 0 && result.Unfinished > 0 {
		value = s.beyond(result.Horizon)
	}
	switch {
	case value == never || value == table.Blank || metric.Flag:
		return value
	case metric.Share:
		return s.Lang.Say("%s%%", value)
	case strings.HasPrefix(metric.Unit, "1/"):
		return value + metric.Unit[1:]
	}
	return followedBy(value, metric.Unit)
}

// writtenRatio returns a ratio, or table.Blank when it has no value.
func (s *study) writtenRatio(ratio float64) string {
	switch {
	case math.IsNaN(ratio):
		return table.Blank
	case math.Abs(ratio) < 1:
		return s.Lang.Digits(ratio, leastDigits)
	}
	return s.Lang.Digits(ratio, leastDigits+1)
}

// finished writes how many runs crossed a metric's finish line, of those that it applies to.
func finished(result *estimate.Result) string {
	if result.Median.N == 0 {
		return table.Blank
	}
	return fmt.Sprintf("%d/%d", result.Mean.N, result.Median.N)
}

// heading is a metric's title with its unit. Tables count a flag, so it has none.
func (s *study) heading(metric metrics.Metric) string {
	switch title := metric.Title.In(s.Lang); {
	case metric.Flag:
		return title
	case metric.Share:
		return withUnit(title, "%")
	default:
		return withUnit(title, metric.Unit)
	}
}

// repetitions says how many runs the groups should have: one number, or a range.
func repetitions(l lang.Lang, groups []*estimate.Group) string {
	planned := lists.Map(groups, (*estimate.Group).Planned)
	count := l.Say("%d repetitions", slices.Max(planned))
	if least := slices.Min(planned); least < slices.Max(planned) {
		return l.Say("%s to %s", l.Exact(float64(least)), count)
	}
	return count
}

// statisticCaption says what the estimates of these groups and their intervals are.
func (s *study) statisticCaption(groups []*estimate.Group) string {
	switch most := slices.Max(lists.Map(groups, (*estimate.Group).Planned)); {
	case most < 2:
		return s.Lang.Say("One run of each.")
	case s.Statistic == options.Mean:
		return s.Lang.Say("Mean of %s ± 95%% confidence interval.", repetitions(s.Lang, groups))
	case most < stats.LeastForMedian:
		return s.Lang.Say("Median of %s.", repetitions(s.Lang, groups))
	}
	return s.Lang.Say("Median of %s [95%% confidence interval].", repetitions(s.Lang, groups))
}
