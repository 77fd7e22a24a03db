// Package wording writes a study's names, numbers and caveats for readers.
package wording

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// Study is a study with the words of its language.
type Study struct {
	*study.Study
	// Variants are the study under other assumptions.
	Variants []study.Variant
	// Part names the study among several in one document, and is empty for one that stands alone.
	Part string
	// labels has the words for each label of each swept key.
	labels map[string]map[string]string
	// doubts are the caveats about the world that the runs were given.
	doubts []doubt
}

// New words a study.
func New(base *study.Study, variants ...study.Variant) *Study {
	s := &Study{Study: base, Variants: variants, labels: map[string]map[string]string{}}
	for _, key := range s.Set.SweptKeys {
		s.labels[key] = s.wordLabels(key)
	}
	s.doubts = s.findDoubts()
	return s
}

// AsPart returns the study as one among several, with this name.
func (s Study) AsPart(name string) *Study {
	s.Part = name
	return &s
}

// Prefix starts the names of the study's tables, figures and anchors.
func (s *Study) Prefix() string {
	if s.Part == "" {
		return ""
	}
	return markup.Slug(s.Part) + "-"
}

// StudyTitle is the title that the scenario gives, or else the study's name.
func (s *Study) StudyTitle() string { return cmp.Or(s.Lang.Translate(s.Set.Title), s.Part, s.Set.Name) }

// Titled puts the study's title before that of a table or a figure, in a document of several studies.
func (s *Study) Titled(title string) string {
	if s.Part == "" {
		return title
	}
	return s.StudyTitle() + ". " + title
}

// Scale is what a metric is multiplied by for people to read: shares become percentages.
func Scale(metric metrics.Metric) float64 {
	if metric.Share {
		return 100
	}
	return 1
}

// Title names a metric.
func (s *Study) Title(metric metrics.Metric) string { return metric.Title.In(s.Lang) }

// Heading is a metric's title with its unit. Tables count a flag, so it has none.
func (s *Study) Heading(metric metrics.Metric) string {
	switch {
	case metric.Flag:
		return s.Title(metric)
	case metric.Share:
		return WithUnit(s.Title(metric), "%")
	}
	return WithUnit(s.Title(metric), metric.Unit)
}

// WithUnit puts a unit, if there is one, after a title.
func WithUnit(title, unit string) string {
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}

// Never stands for a count up to a moment that never came.
const Never = "∞"

// Beyond writes an unfinished value: as more than the time that it is known to exceed, if there is one.
func (s *Study) Beyond(horizon float64) string {
	if math.IsNaN(horizon) {
		return Never
	}
	const digits = 2
	// Rounding down keeps the claim true.
	scale := math.Pow10(lang.DecimalsFor(horizon, digits))
	return ">\u00a0" + s.Lang.Exact(math.Floor(horizon*scale)/scale)
}

// WrittenMedian returns a median and its interval, each number with the digits that tell the interval's ends apart.
func (s *Study) WrittenMedian(e stats.Estimate, metric metrics.Metric, horizon float64) (value, spread string) {
	const leastDigits, mostDigits, leastPercent = 2, 4, 0.01
	if e.N == 0 {
		return table.Blank, ""
	}
	fractional := func(x float64) bool { return x*Scale(metric) > math.Floor(x*Scale(metric)) }
	whole := !slices.ContainsFunc([]float64{e.Value, e.Low, e.High}, fractional)
	digits := leastDigits
	write := func(x float64) string {
		switch {
		case math.IsInf(x, 1):
			return s.Beyond(horizon)
		case metric.Share && x > 0 && x*Scale(metric) < leastPercent:
			return "<" + s.Lang.Exact(leastPercent)
		case whole:
			return s.Lang.Fixed(x*Scale(metric), 0)
		}
		return s.Lang.Digits(x*Scale(metric), digits)
	}
	if !e.HasInterval() {
		digits++
		return write(e.Value), ""
	}
	if math.IsInf(e.Low, 1) {
		return write(e.Value), ""
	}
	for digits <= mostDigits && write(e.Low) == write(e.High) {
		digits++
	}
	if digits > mostDigits {
		digits = leastDigits
	}
	return write(e.Value), s.interval(write(e.Low), write(e.High))
}

func (s *Study) interval(low, high string) string { return "[" + low + s.Lang.Say(", ") + high + "]" }

// WrittenMean returns a mean and its interval with the digits that the interval's width warrants. The interval is
// written with ±, unless the metric's range has cut it.
func (s *Study) WrittenMean(e stats.Estimate, metric metrics.Metric) (value, spread string) {
	if e.N == 0 {
		return table.Blank, ""
	}
	centre, low, high := e.Value*Scale(metric), e.Low*Scale(metric), e.High*Scale(metric)
	margin := max(high-centre, centre-low)
	decimals := lang.Decimals(centre, margin)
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

// Written returns the estimate that people read.
func (s *Study) Written(result *study.Result, metric metrics.Metric) (value, spread string) {
	if s.Statistic == study.Mean {
		return s.WrittenMean(result.Mean, metric)
	}
	return s.WrittenMedian(result.Median, metric, result.Horizon)
}

// Amount writes a median for a sentence, with its unit.
func (s *Study) Amount(e stats.Estimate, metric metrics.Metric, horizon float64) string {
	value, _ := s.WrittenMedian(e, metric, horizon)
	switch {
	case value == Never:
		return value
	case metric.Share:
		return s.Lang.Say("%s%%", value)
	case strings.HasPrefix(metric.Unit, "1/"):
		return value + metric.Unit[1:]
	}
	return followedBy(value, metric.Unit)
}

// WrittenRatio returns a ratio, or table.Blank when it has no value.
func (s *Study) WrittenRatio(ratio float64) string {
	if math.IsNaN(ratio) {
		return table.Blank
	}
	digits := 3
	if math.Abs(ratio) < 1 {
		digits = 2
	}
	return s.Lang.Digits(ratio, digits)
}

// Span writes "a to b", or the one number.
func Span(l lang.Lang, low, high string) string {
	if low == high {
		return low
	}
	return l.Say("%s to %s", low, high)
}

// Repetitions says how many runs the groups should have: one number, or a range.
func Repetitions(l lang.Lang, groups []*study.Group) string {
	least, most := math.MaxInt, 0
	for _, group := range groups {
		least, most = min(least, group.Planned()), max(most, group.Planned())
	}
	count := l.Say("%d repetitions", most)
	if least == most {
		return count
	}
	return l.Say("%s to %s", l.Exact(float64(least)), count)
}

// StatisticCaption says what the estimates of these groups and their intervals are.
func (s *Study) StatisticCaption(groups []*study.Group) string {
	hasInterval := func(least int) bool {
		return slices.ContainsFunc(groups, func(group *study.Group) bool { return group.Planned() >= least })
	}
	if !hasInterval(2) {
		return s.Lang.Say("One run of each.")
	}
	if s.Statistic == study.Mean {
		return s.Lang.Say("Mean of %s ± 95%% confidence interval.", Repetitions(s.Lang, groups))
	}
	if !hasInterval(stats.LeastForMedian) {
		return s.Lang.Say("Median of %s.", Repetitions(s.Lang, groups))
	}
	return s.Lang.Say("Median of %s [95%% confidence interval].", Repetitions(s.Lang, groups))
}

// Verdict words what a test says.
func (s *Study) Verdict(verdict study.Verdict) string {
	switch verdict {
	case study.Lower:
		return s.Lang.Say("lower")
	case study.Higher:
		return s.Lang.Say("higher")
	case study.Undecided:
		return s.Lang.Say("undecided")
	case study.TooFewRuns:
		return s.Lang.Say("too few runs")
	}
	return table.Blank
}
