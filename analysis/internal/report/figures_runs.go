package report

import (
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/election"
)

// focusPoints returns the groups of each point of the quoted contest.
func (s *study) focusPoints() [][]*estimate.Group {
	return lists.Map(estimate.PointsOf(s.Focus.Groups), func(point *estimate.Point) []*estimate.Group {
		return point.Groups
	})
}

// runFigures show what happens inside the runs, in the setting that the answer quotes.
func (s *study) runFigures() []*figure.Figure {
	l := s.Lang
	var all []*figure.Figure
	for _, metric := range lists.Filter(s.Main, func(m metrics.Metric) bool { return m.FinishLine() && m.Unit == "s" }) {
		name := strings.Replace(metric.Name+"-distribution", "agreed_s", "agreement-time", 1)
		all = append(all, s.figures(figure.Figure{
			Name: name, Title: l.Say("%s: share of the runs by each time", metric.Title), Kind: figure.Steps,
			Caption: l.Say("A line ends below 100%% when the moment never came in some runs."), XTitle: s.heading(metric),
		}, []metrics.Metric{metric}, s.stepPanels(l.Say("Runs (%%)"), func(group *estimate.Group) []estimate.Step {
			return group.FinishTimes(metric.Name)
		}))...)
	}
	if len(s.Chosen) > 0 {
		return all
	}
	return slices.Concat(all, s.kindFigures(), s.leaderFigures(), s.figures(figure.Figure{
		Name: "election-time-distribution", Title: l.Say("Distribution of election time"), Kind: figure.Steps,
		Caption: l.Say("Each time that a node entered an election and finished it, in all runs together, " +
			"in ten classes to a decade."),
		XTitle: l.Say("Time in the election (s)"),
	}, nil, s.stepPanels(l.Say("Finished (%%)"), (*estimate.Group).ElectionTimes)))
}

func (s *study) stepPanels(title string, steps func(*estimate.Group) []estimate.Step) []panel {
	panels := s.curvePanels(s.focusPoints(), nil, func(groups []*estimate.Group) []figure.Series {
		points := lists.Map(steps(groups[0]), func(step estimate.Step) figure.Point {
			return figure.Point{
				X: step.Time, Y: 100 * step.Share, Low: math.NaN(), High: math.NaN(), N: step.Count, Runs: groups[0].Planned(),
			}
		})
		if points == nil {
			return nil
		}
		return []figure.Series{seriesOf(groups[0], points)}
	})
	return withY(figure.Quantity{Title: title, Ceiling: 100}, panels)
}

// kindFigures draw how many messages of each kind an algorithm sends.
func (s *study) kindFigures() []*figure.Figure {
	var panels []panel
	for _, groups := range s.focusPoints() {
		var rows []figure.Point
		for _, group := range groups {
			for _, metric := range s.Table.Metrics {
				if kind, ok := metrics.KindOf(metric.Name); ok && group.Results[metric.Name].Mean.Value > 0 {
					row := s.point(0, group, metric)
					row.Label, row.Raw = group.Name()+", "+kind, group.Label+", "+kind
					rows = append(rows, row)
				}
			}
		}
		panels = append(panels, rowPanels(s.where(groups[0]), rows, groups)...)
	}
	model := s.model("messages-by-kind", s.Lang.Say("Messages by kind, over the whole run"), nil)
	return s.figures(model, nil, withY(figure.Quantity{Title: s.Lang.Say("Messages")}, panels))
}

// leaderFigures draw how many nodes name themselves over time, beside how many should.
func (s *study) leaderFigures() []*figure.Figure {
	l := s.Lang
	panels := s.curvePanels(s.focusPoints(), nil, func(groups []*estimate.Group) []figure.Series {
		group := groups[0]
		leaders := seriesOf(group, nil)
		components := figure.Series{
			Name: l.Say("components (%s)", group.Name()), Raw: l.Say("components (%s)", group.Label), Reference: true,
		}
		for _, sample := range s.Timeline(group) {
			leaders.Points = append(leaders.Points, s.countPoint(sample.Time, sample.Leaders, group))
			components.Points = append(components.Points, s.countPoint(sample.Time, sample.Components, group))
		}
		return []figure.Series{leaders, components}
	})
	return s.figures(figure.Figure{
		Name: "leaders-over-time", Title: l.Say("Leaders over time"), XTitle: l.Say("Time (s)"),
		Caption: words(l.Say("Nodes that name themselves. There should be one for each component of the true graph."),
			s.statisticCaption(s.Groups)),
	}, metrics.Named("most_leaders"), withY(figure.Quantity{Title: l.Say("Leaders")}, panels))
}

var relationSigns = map[election.Relation]string{election.AtMost: "≤ ", election.OnAverage: "≈ "}

// predicted returns the line of an algorithm's formula, if it has one.
func (s *study) predicted(groups []*estimate.Group, axis *estimate.Axis) []figure.Series {
	line := figure.Series{Reference: true}
	var formulas []string
	for _, group := range groups {
		formula := s.Formula(group)
		line.Points = append(line.Points, s.countPoint(axis.X[group.Point], formula.Predicted, group))
		if p := formula.Prediction; p != nil {
			text := relationSigns[p.Relation] + p.Text
			if len(p.Kinds) > 0 {
				text += s.Lang.Say(" (%s only)", strings.Join(p.Kinds, ", "))
			}
			formulas = lists.AppendNew(formulas, text)
		}
	}
	if formulas == nil {
		return nil
	}
	named := func(name string) string {
		return s.Lang.Say("%s, formula: %s", name, strings.Join(formulas, s.Lang.Semicolon()))
	}
	line.Name, line.Raw = named(groups[0].Name()), named(groups[0].Label)
	return []figure.Series{line}
}

// formulaFigures set each formula against the very messages that it counts. Only on a network that never changes
// is a whole run one election.
func (s *study) formulaFigures() []*figure.Figure {
	if slices.ContainsFunc(s.Points, func(point *estimate.Point) bool { return !point.Static() }) {
		return nil
	}
	var all []*figure.Figure
	for _, axis := range lists.Filter(s.Axes, func(axis *estimate.Axis) bool { return axis.X != nil }) {
		sets := lists.Map(axis.Lines, estimate.GroupsAt)
		panels := s.curvePanels(sets, []string{axis.Key}, func(groups []*estimate.Group) []figure.Series {
			predicted := s.predicted(groups, axis)
			if predicted == nil {
				return nil
			}
			counted := lists.Map(groups, func(group *estimate.Group) figure.Point {
				return s.countPoint(axis.X[group.Point], s.Formula(group).Counted, group)
			})
			return append([]figure.Series{seriesOf(groups[0], counted)}, predicted...)
		})
		model := s.model("formula", s.Lang.Say("Messages that the formulas count"), axis)
		all = append(all, s.figures(model, nil, withY(figure.Quantity{Title: s.Lang.Say("Messages")}, panels))...)
	}
	return s.explainFormulas(all)
}

func (s *study) explainFormulas(figures []*figure.Figure) []*figure.Figure {
	for _, f := range figures {
		if slices.ContainsFunc(f.Panels, func(p figure.Panel) bool {
			return slices.ContainsFunc(p.Series, func(series figure.Series) bool { return series.Reference })
		}) {
			f.Caption += " " + s.Lang.Say("A wide pale line is an algorithm's formula for a static network without "+
				"loss or upkeep, worked out on the n nodes, m links and k initiators that each run starts with.")
		}
	}
	return figures
}
