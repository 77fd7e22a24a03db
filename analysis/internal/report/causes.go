package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/causes"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/internal/lang"
)

// outageCauses name the parts of an outage.
var outageCauses = map[string]lang.Message{
	"outage_none":  lang.Text("the lack of any leader"),
	"outage_gone":  lang.Text("a leader that has gone but is still named"),
	"outage_rival": lang.Text("a rival leader"),
	"outage_stale": lang.Text("a former leader that is still named"),
}

func (s *study) causeName(cause string) string {
	timer, isTimer := strings.CutPrefix(cause, causes.TimerPrefix)
	switch part, isPart := outageCauses[cause]; {
	case isPart:
		return part.In(s.Lang)
	case isTimer && cause != causes.UnnamedTimer:
		return s.Lang.Say("the timer “%s”", timer)
	}
	return causes.Title(cause).In(s.Lang)
}

// cause names the largest cause of each contender's result in the quoted contest. Those that share it stand together.
func (s *study) cause(metric metrics.Metric) string {
	const mostClauses = 3
	l := s.Lang
	if slices.Contains([]string{"frames", "agreed_frames", estimate.CostMetric}, metric.Name) {
		return s.hellos()
	}
	explained := lists.Filter(s.Focus.Rankings[metric.Name].Order, func(g *estimate.Group) bool {
		return g.Causes(metric) != nil
	})
	if explained == nil {
		return ""
	}
	largest := func(g *estimate.Group) estimate.Cause { return g.Causes(metric)[0] }
	name := func(g *estimate.Group) string { return s.causeName(largest(g).Name) }
	if len(lists.GroupBy(explained, name)) > mostClauses {
		name = func(g *estimate.Group) string {
			if strings.HasPrefix(largest(g).Name, causes.TimerPrefix) {
				return l.Say("one of its own timers")
			}
			return s.causeName(largest(g).Name)
		}
	}
	clauses := lists.Map(lists.GroupBy(explained, name), func(alike []*estimate.Group) string {
		shares := lists.Map(alike, func(g *estimate.Group) float64 { return 100 * largest(g).Share })
		size := l.Say("%s%%", span(l, l.Fixed(slices.Min(shares), 0), l.Fixed(slices.Max(shares), 0)))
		if len(alike) == len(s.Focus.Groups) {
			return withUnit(name(alike[0]), size)
		}
		return withUnit(l.Say("%s for %s", name(alike[0]), s.contenders(alike...)), size)
	})
	last := len(clauses) - 1
	all := joined(l.Say(", and "), strings.Join(clauses[:last], ", "), clauses[last])
	text := l.Say("The main cause of that time is %s", all)
	if metric.Name == estimate.Outage {
		text = l.Say("The main cause of outage is %s", all)
	}
	timed := func(g *estimate.Group) bool { return strings.HasPrefix(largest(g).Name, causes.TimerPrefix) }
	if s.Tuned == nil && len(explained) > 1 && slices.ContainsFunc(explained, timed) {
		text += l.Say("; the timers were not tuned, so other values may change the order")
	}
	if s.Tuned != nil && len(explained) > 1 && !slices.ContainsFunc(explained, func(g *estimate.Group) bool {
		return !timed(g)
	}) {
		text += l.Say("; the algorithms differ in how short a timer the budget buys them")
	}
	return text + "."
}

// hellos says how much of a count of frames is none of the algorithm's own messages.
func (s *study) hellos() string {
	l := s.Lang
	with := lists.Filter(s.Focus.Groups, func(g *estimate.Group) bool { return g.HelloShare() > 0 })
	if with == nil {
		return ""
	}
	return l.Say("Frames include the link layer's hellos, which over the whole run are %s.",
		l.List(lists.Map(with, func(g *estimate.Group) string {
			return l.Say("%s for %s", l.Say("%s%%", l.Fixed(100*g.HelloShare(), 0)), s.contenders(g))
		})))
}

// explainedMetric is the first main metric that has causes.
func (s *study) explainedMetric() (metrics.Metric, bool) {
	for _, metric := range s.Main {
		if slices.ContainsFunc(s.Focus.Groups, func(g *estimate.Group) bool { return g.Causes(metric) != nil }) {
			return metric, true
		}
	}
	return metrics.Metric{}, false
}

// causeFigures draw a bar for each contender of the quoted contest, divided among the causes.
func (s *study) causeFigures() []*figure.Figure {
	l := s.Lang
	metric, found := s.explainedMetric()
	if !found {
		return nil
	}
	groups := lists.Filter(s.Focus.Groups, func(g *estimate.Group) bool { return g.Causes(metric) != nil })
	groups = groups[:min(len(groups), figure.MostRows)]
	all := slices.Concat(lists.Map(groups, func(g *estimate.Group) []estimate.Cause { return g.Causes(metric) })...)
	slices.SortStableFunc(all, func(a, b estimate.Cause) int { return cmp.Compare(b.Share, a.Share) })
	names := lists.Distinct(all, func(c estimate.Cause) string { return c.Name })
	if metric.Name == estimate.Outage {
		names = estimate.OutageParts
	}
	p := panel{groups: groups}
	p.Y = figure.Quantity{Title: l.Say("Share (%%)"), Ceiling: 100}
	for i, name := range names[:min(len(names), figure.Fills)] {
		series, stacked := figure.Series{Name: s.causeName(name), Raw: name, Style: i}, names[i:i+1]
		if i == figure.Fills-1 && len(names) > figure.Fills {
			series.Name, series.Raw, stacked = l.Say("other causes"), "other", names[i:]
		}
		for _, group := range groups {
			finished := group.Results[metric.Name].Mean.N
			point := figure.Point{
				Label: s.values([]*estimate.Group{group}, s.Compare), Raw: group.Labels[s.Compare],
				Low: math.NaN(), High: math.NaN(), N: finished, Runs: group.Planned(),
			}
			for _, cause := range group.Causes(metric) {
				if slices.Contains(stacked, cause.Name) {
					point.Y += 100 * cause.Share
				}
			}
			series.Points = append(series.Points, point)
		}
		p.Series = append(p.Series, series)
	}
	return s.figures(figure.Figure{
		Name: "causes", Kind: figure.Stacked,
		Title:   words(l.Say("Causes of “%s”", metric.Title), s.place(s.Focus)),
		Caption: l.Say("The share of each cause, averaged over the runs that finished."),
	}, []metrics.Metric{metric}, []panel{p})
}

func (s *study) causeRecords() [][]string {
	records := s.head("algorithm", "metric", "cause", "share")
	for _, group := range s.Groups {
		for _, metric := range metrics.Named("agreed_s", "recovery_s") {
			for _, cause := range group.Causes(metric) {
				records = append(records, append(placed(group, metric.Name, cause.Name), data(cause.Share)...))
			}
		}
	}
	return records
}
