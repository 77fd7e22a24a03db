// Package wording writes a study's names and numbers for readers.
package wording

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// Study is a study with the words of its language.
type Study struct{ *study.Study }

// Scale is what a metric is multiplied by for people to read: shares become percentages.
func Scale(metric metrics.Metric) float64 {
	if metric.Share {
		return 100
	}
	return 1
}

// Title names a metric in the report's language.
func (s *Study) Title(metric metrics.Metric) string { return metric.Title.In(s.Lang) }

// Heading is a metric's title with its unit.
func (s *Study) Heading(metric metrics.Metric) string {
	unit := metric.Unit
	if metric.Share {
		unit = "%"
	}
	return WithUnit(s.Title(metric), unit)
}

// WithUnit puts a unit, if there is one, after a title.
func WithUnit(title, unit string) string {
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}

// Written returns an estimate and its interval with the digits that the interval's width warrants.
// A symmetric interval is written with ±.
func (s *Study) Written(e stats.Estimate, scale float64, symmetric bool) (value, spread string) {
	if e.N == 0 {
		return table.Blank, ""
	}
	centre, low, high := e.Value*scale, e.Low*scale, e.High*scale
	margin := (high - low) / 2
	decimals := lang.Decimals(centre, margin)
	value = s.Lang.Fixed(centre, decimals)
	switch {
	case math.IsNaN(margin):
		return value, ""
	case margin == 0 && symmetric:
		return value, "± 0"
	case symmetric:
		return value, "± " + s.Lang.Fixed(margin, decimals)
	}
	return value, "[" + s.Lang.Fixed(low, decimals) + s.Lang.Say(", ") + s.Lang.Fixed(high, decimals) + "]"
}

// WrittenRatio returns a ratio, or nothing when it has no value.
func (s *Study) WrittenRatio(ratio float64) string {
	if math.IsNaN(ratio) {
		return ""
	}
	digits := 3
	if math.Abs(ratio) < 1 {
		digits = 2
	}
	return s.Lang.Digits(ratio, digits)
}

var decimalNumber = regexp.MustCompile(`^-?\d+\.\d+ ?[a-zµ]{0,3}$`)

// Label writes a swept value in the report's language. Only a number changes.
func (s *Study) Label(label string) string {
	if decimalNumber.MatchString(label) {
		return strings.Replace(label, ".", s.Lang.Point(), 1)
	}
	return label
}

// Where spells a point's value of each swept key but those named.
func (s *Study) Where(point *study.Point, except ...string) string {
	var parts []string
	for k, key := range s.Set.SweptKeys {
		if !slices.Contains(except, key) {
			parts = append(parts, s.Setting(key, s.Label(point.Labels[k])))
		}
	}
	return strings.Join(parts, s.Lang.Semicolon())
}

// Setting spells one key with its value.
func (s *Study) Setting(key, value string) string {
	return s.Lang.Say("%s: %s", s.KeyHeading(key), value)
}

// StatisticPhrase says what an estimate and its interval are.
func (s *Study) StatisticPhrase() string {
	if s.Median {
		return s.Lang.Say("Median [95%% confidence interval]")
	}
	return s.Lang.Say("Mean ± 95%% confidence interval")
}

// Repetitions says how many runs the groups should have: one number, or a range.
func (s *Study) Repetitions(groups []*study.Group) string {
	least, most := math.MaxInt, 0
	for _, group := range groups {
		least, most = min(least, group.Planned()), max(most, group.Planned())
	}
	count := s.Lang.Say("%d repetitions", most)
	if least == most {
		return count
	}
	return s.Lang.Say("%d to %s", least, count)
}

// Describe names a group by its label and its settings.
func (s *Study) Describe(group *study.Group) string {
	if where := s.Where(group.Point); where != "" {
		return group.Label + " (" + where + ")"
	}
	return group.Label
}
