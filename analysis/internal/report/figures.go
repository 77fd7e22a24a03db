package report

import (
	"cmp"
	"slices"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
)

// mainFigures stand beside a study's answer: the main metrics or any trade-off, their causes, and the effect of other
// assumptions. A study among others keeps to the first of these.
func (s *study) mainFigures() []*figure.Figure {
	first := s.budgetFigures()
	if first == nil {
		first = s.overview()
	}
	if first == nil {
		first = s.metricFigures(s.Main[0], s.MainAxis)
	}
	if s.name != "" {
		return slices.Concat(first, s.frontFigures())
	}
	return slices.Concat(first, s.frontFigures(), s.causeFigures(), s.robustnessFigures())
}

// furtherFigures are those of the appendix. A study among others has most of them in its own report.
func (s *study) furtherFigures() []*figure.Figure {
	if s.name != "" {
		return slices.Concat(s.causeFigures(), s.robustnessFigures())
	}
	var all []*figure.Figure
	for _, axis := range lists.AppendNew(slices.Clip(s.Axes), s.MainAxis) {
		for _, metric := range s.Main {
			all = append(all, s.metricFigures(metric, axis)...)
		}
	}
	return slices.Concat(all, s.formulaFigures(), s.runFigures())
}

// overview has the first two main metrics side by side. It is nil unless each takes one panel.
func (s *study) overview() []*figure.Figure {
	var panels []panel
	var shown []metrics.Metric
	for _, metric := range s.withoutBudgeted(s.Main) {
		if own := s.metricPanels(metric, s.MainAxis, false); len(shown) < 2 && len(own) == 1 && own[0].hasValue() {
			panels, shown = append(panels, own[0]), append(shown, metric)
		}
	}
	if len(shown) < 2 || s.panelsPerFigure(kindAlong(s.MainAxis), panels) < 2 {
		return nil
	}
	titles := []string{shown[0].Title.In(s.Lang), s.Lang.Uncapitalised(shown[1].Title.In(s.Lang))}
	model := s.model("", s.Lang.List(titles), s.MainAxis)
	model.Name = "overview"
	return s.figures(model, shown, panels)
}

func kindAlong(axis *estimate.Axis) figure.Kind {
	if axis == nil || axis.X == nil {
		return figure.Rows
	}
	return figure.Curves
}

// model describes a figure along an axis, which may be nil.
func (s *study) model(name, title string, axis *estimate.Axis) figure.Figure {
	f := figure.Figure{Name: name, Title: title, Caption: s.statisticCaption(s.Groups), Kind: kindAlong(axis)}
	if axis == nil {
		return f
	}
	along, unit, factor := s.axisWords(axis)
	f.Name, f.XTitle, f.XScale = name+"-by-"+cmp.Or(axis.Measure, axis.Key), withUnit(along, unit), factor
	if along = s.Lang.Say("“%s”", along); axis.Key == estimate.NodesKey && axis.Measure == "" {
		along = s.Lang.Say("number of nodes")
	}
	f.Title = s.Lang.Say("%s, by %s", title, along)
	return f
}

func (s *study) metricFigures(metric metrics.Metric, axis *estimate.Axis) []*figure.Figure {
	withFormulas := metric.Name == "agreed_messages" && s.name == ""
	model := s.model(metric.Name, metric.Title.In(s.Lang), axis)
	return s.explainFormulas(s.figures(model, []metrics.Metric{metric}, s.metricPanels(metric, axis, withFormulas)))
}

// metricPanels draws curves along an axis of numbers, and else a bar for each group.
func (s *study) metricPanels(metric metrics.Metric, axis *estimate.Axis, withFormulas bool) []panel {
	sets, key := [][]*estimate.Group{s.Groups}, ""
	if axis != nil {
		sets, key = lists.Map(axis.Lines, estimate.GroupsAt), axis.Key
	}
	if kindAlong(axis) == figure.Curves {
		return withY(s.quantity(metric), s.curvePanels(sets, []string{key}, func(groups []*estimate.Group) []figure.Series {
			all := []figure.Series{seriesOf(groups[0], lists.Map(groups, func(g *estimate.Group) figure.Point {
				return s.point(axis.X[g.Point], g, metric)
			}))}
			if withFormulas {
				all = append(all, s.predicted(groups, axis)...)
			}
			return all
		}))
	}
	var panels []panel
	for _, groups := range sets {
		panels = append(panels, rowPanels(s.where(groups[0], key), lists.Map(groups, func(g *estimate.Group) figure.Point {
			row := s.point(0, g, metric)
			if row.Label, row.Raw = g.Name(), g.Label; key != "" {
				row.Label, row.Raw = s.label(g, key)+", "+row.Label, s.label(g, key)+", "+row.Raw
				if len(estimate.ByAlgorithm(s.Groups)) == 1 {
					row.Label = s.label(g, key)
				}
			}
			return row
		}), groups)...)
	}
	return withY(s.quantity(metric), panels)
}

// frontFigures draw one metric against another, with a point for each algorithm and setting.
func (s *study) frontFigures() []*figure.Figure {
	l, front := s.Lang, s.Front
	if front == nil {
		return nil
	}
	panels := s.curvePanels(front.Worlds, front.Keys, func(groups []*estimate.Group) []figure.Series {
		series := seriesOf(groups[0], nil)
		series.Unjoined = len(front.Keys) > 1
		for _, group := range groups {
			point := s.frontPoint(group)
			point.Marked = front.Undominated[group]
			for _, key := range front.Keys {
				point.Label = joined(", ", point.Label, s.values([]*estimate.Group{group}, key))
			}
			series.Points = append(series.Points, point)
		}
		return []figure.Series{series}
	})
	caption := words(s.statisticCaption(s.Groups), l.Say("A ring marks a setting that no other beats on both."))
	if front.Keys != nil {
		titles := lists.Map(front.Keys, func(key string) string { return l.Say("“%s”", s.keyHeading(key)) })
		caption += " " + l.Say("Labels give %s.", l.List(titles))
	}
	return s.figures(figure.Figure{
		Name: "tradeoff", Kind: figure.Scatter, XTitle: s.quantity(front.X).Title, Caption: caption,
		Title: l.Say("%s against %s", front.Y.Title, l.Uncapitalised(front.X.Title.In(l))),
	}, []metrics.Metric{front.X, front.Y}, withY(s.quantity(front.Y), panels))
}

func (s *study) frontPoint(group *estimate.Group) figure.Point {
	x := s.point(0, group, s.Front.X)
	point := s.point(x.Y, group, s.Front.Y)
	point.XLow, point.XHigh = x.Low, x.High
	return point
}

// robustnessFigures draw the size of each difference that the answer states, under each variation.
func (s *study) robustnessFigures() []*figure.Figure {
	l := s.Lang
	var panels []panel
	for _, metric := range s.statedMetrics() {
		ranking := s.Focus.Rankings[metric.Name]
		leader := ranking.Leader()
		if leader == nil || s.Tried() == nil {
			continue
		}
		p := panel{groups: s.Focus.Groups}
		p.Title, p.Y.Title = metric.Title.In(l), l.Say("Ratio to %s", s.contenders(leader))
		for place, rival := range ranking.Order[1:min(len(ranking.Order), figure.MostSeries)] {
			series := figure.Series{
				Name: s.contenders(rival), Raw: rival.Labels[s.Compare], Style: slices.Index(s.styles, rival.Label), Unjoined: true,
			}
			if s.Compare != options.AlgorithmKey || len(s.styles) > figure.Styles {
				series.Style = place
			}
			add := func(label string, rival, leader *estimate.Group) {
				point := estimated(0, estimate.PairedRatio(rival, leader, metric.Name), 1, s.Focus.Groups[0])
				point.Label, point.Runs = label, point.N
				series.Points = append(series.Points, point)
			}
			add(l.Say("As in the study"), rival, leader)
			for _, variant := range s.Tried() {
				add(s.variation(variant), variant.Counterpart(rival), variant.Counterpart(leader))
			}
			p.Series = append(p.Series, series)
		}
		panels = append(panels, p)
	}
	return s.figures(figure.Figure{
		Name: "robustness", Kind: figure.Ratios, Title: words(l.Say("The differences under other assumptions"),
			s.place(s.Focus)),
		Caption: words(l.Say("Median of the ratios within each repetition, with its 95%% confidence interval. "+
			"At 1 there is no difference."), s.variationSettings()),
	}, s.statedMetrics(), panels)
}
