package chapter

import (
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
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
		var names []string
		for _, trend := range alike {
			names = append(names, wording.WithUnit(trend.Groups[0].Label, extent(s, axis, trend, metric)))
		}
		clauses = append(clauses, shapeWords(s, alike[0].Shape, s.Lang.List(names)))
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

// extent gives the ends of a trend that rises or falls along the only line.
func extent(s *wording.Study, axis *study.Axis, trend *study.Trend, metric metrics.Metric) string {
	if len(axis.Lines) > 1 || trend.Shape != study.Rises && trend.Shape != study.Falls {
		return ""
	}
	amount := func(group *study.Group) string {
		result := group.Results[metric.Name]
		return s.Amount(result.Median, metric, result.Horizon)
	}
	ends := s.Lang.Say("from %s to %s", amount(trend.Groups[0]), amount(trend.Groups[len(trend.Groups)-1]))
	switch trend.Power {
	case 1:
		return s.Lang.Say("%s, about in proportion", ends)
	case 2:
		return s.Lang.Say("%s, about as the square", ends)
	case 3:
		return s.Lang.Say("%s, about as the cube", ends)
	}
	return ends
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
