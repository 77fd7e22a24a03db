package chapter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
)

// trends says how each algorithm's median goes along the main axis. Where other keys are swept too, it speaks only
// of the algorithms whose trend is the same under all of them.
func trends(s *wording.Study, metric metrics.Metric) string {
	axis := s.MainAxis()
	if anyVoided(s, metric) {
		return ""
	}
	var steady []*study.Trend
	for _, own := range study.Split(s.Trends(axis, metric), func(t *study.Trend) string { return t.Groups[0].Label }) {
		whole := func(t *study.Trend) bool { return t.Shape == own[0].Shape && len(t.Groups) == len(axis.Lines[0]) }
		if len(own) == len(axis.Lines) && !slices.ContainsFunc(own, func(t *study.Trend) bool { return !whole(t) }) {
			steady = append(steady, own[0])
		}
	}
	if steady == nil {
		return ""
	}
	var clauses []string
	for _, alike := range study.Split(steady, func(t *study.Trend) string { return string(t.Shape) }) {
		clauses = append(clauses, shapeWords(s, alike[0].Shape, trending(s, axis, alike, metric)))
	}
	line := axis.Lines[0]
	title, _, _ := s.AxisWords(axis)
	along := s.Lang.Say("As “%s” goes from %s to %s", title, s.Along(axis, line[0]), s.Along(axis, line[len(line)-1]))
	switch {
	case axis.Measure != "" && len(axis.Lines) > 1:
		along = s.Lang.Say("As “%s” grows", title)
	case axis.Measure == "" && axis.Key == study.NodesKey:
		along = s.Lang.Say("From %s to %s nodes", s.Along(axis, line[0]), s.Along(axis, line[len(line)-1]))
	}
	return s.Lang.Say("%s, the median %s.", along, strings.Join(clauses, s.Lang.Say("; it ")))
}

func shapeWords(s *wording.Study, shape study.Shape, names string) string {
	switch shape {
	case study.Rises:
		return s.Lang.Say("rises for %s", names)
	case study.Falls:
		return s.Lang.Say("falls for %s", names)
	case study.Uneven:
		return s.Lang.Say("goes both up and down for %s", names)
	case study.Flat:
		return s.Lang.Say("stays within %.0f%% for %s", 100*study.FlatWithin, names)
	case study.TooFewToTell:
		return s.Lang.Say("comes from too few runs to show a trend for %s", names)
	}
	return s.Lang.Say("shows no clear trend for %s", names)
}

// trending names the algorithms whose trends have one shape. Where those rise or fall along the only line, it gives
// the ends of each or, for many that grow by no whole power, the range of their factors.
func trending(s *wording.Study, axis *study.Axis, alike []*study.Trend, metric metrics.Metric) string {
	const mostInFull = 2
	measurable := len(axis.Lines) == 1 && (alike[0].Shape == study.Rises || alike[0].Shape == study.Falls)
	var names []string
	for _, same := range study.Split(alike, func(t *study.Trend) string { return strconv.Itoa(t.Power) }) {
		var labels, inFull []string
		var factors []float64
		for _, trend := range same {
			first, last := trend.Groups[0].Results[metric.Name], trend.Groups[len(trend.Groups)-1].Results[metric.Name]
			ends := s.Lang.Say("from %s to %s", s.Amount(first.Median, metric, first.Horizon), s.Amount(last.Median, metric, last.Horizon))
			label, factor := trend.Groups[0].Label, max(last.Median.Value/first.Median.Value, first.Median.Value/last.Median.Value)
			switch {
			case !measurable:
				names = append(names, label)
			case len(same) <= mostInFull || math.IsInf(factor, 0) || factor < 1:
				inFull = append(inFull, wording.WithUnit(label, withPower(s.Lang, ends, trend.Power)))
			default:
				labels, factors = append(labels, label), append(factors, factor)
			}
		}
		if labels != nil {
			span := wording.Span(s.Lang, s.Lang.Digits(slices.Min(factors), 3), s.Lang.Digits(slices.Max(factors), 3))
			names = append(names, wording.WithUnit(s.Lang.List(labels), withPower(s.Lang, s.Lang.Say("by a factor of %s", span), same[0].Power)))
		}
		names = append(names, inFull...)
	}
	return s.Lang.List(names)
}

func withPower(l lang.Lang, extent string, power int) string {
	switch power {
	case 1:
		return l.Say("%s, about in proportion", extent)
	case 2:
		return l.Say("%s, about as the square", extent)
	case 3:
		return l.Say("%s, about as the cube", extent)
	}
	return extent
}

// tradeoff names the settings that no other beats on both metrics.
func tradeoff(s *wording.Study) string {
	trade := s.Trade()
	if trade == nil || len(trade.Lines) > 1 {
		return ""
	}
	kept := slices.DeleteFunc(slices.Clone(s.Groups), func(group *study.Group) bool { return !s.Undominated(trade, group) })
	if len(kept) == 0 {
		return ""
	}
	if len(kept) == len(s.Groups) {
		return s.Lang.Say("Judged by the values shown, no setting does better than another on both “%s” and “%s”.",
			s.Title(trade.Y), s.Title(trade.X))
	}
	var names []string
	for _, own := range study.ByLabel(kept) {
		names = append(names, wording.Words(own[0].Label, s.At(own, study.AlgorithmKey)))
	}
	return s.Lang.Say("Judged by the values shown, nothing does better on both “%s” and “%s” than %s.",
		s.Title(trade.Y), s.Title(trade.X), strings.Join(names, s.Lang.Say("; or ")))
}
