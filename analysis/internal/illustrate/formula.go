package illustrate

import (
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/election"
)

var relationSigns = map[election.Relation]string{election.AtMost: "≤ ", election.OnAverage: "≈ "}

// predicted returns the line of an algorithm's formula, worked out on each run's own graph, if it has one.
func (p painter) predicted(groups []*study.Group, axis *study.Axis) []figure.Series {
	line := figure.Series{Reference: true}
	var formulas []string
	for _, group := range groups {
		point := p.overPredicted(axis.X[group.Point], group, func(d metrics.Details) float64 {
			formula := relationSigns[d.Prediction.Relation] + d.Prediction.Text
			if kinds := d.Prediction.Kinds; len(kinds) > 0 {
				formula += p.Lang.Say(" (%s only)", strings.Join(kinds, ", "))
			}
			formulas = study.AppendNew(formulas, formula)
			return d.Prediction.Messages
		})
		line.Points = append(line.Points, point)
	}
	if formulas == nil {
		return nil
	}
	line.Name = p.Lang.Say("%s, formula: %s", groups[0].Label, strings.Join(formulas, p.Lang.Semicolon()))
	return []figure.Series{line}
}

// overPredicted gives no value unless the formula applies to every run, since the runs that it suits are no fair sample.
func (p painter) overPredicted(x float64, group *study.Group, of func(metrics.Details) float64) figure.Point {
	var values []float64
	if !slices.ContainsFunc(group.Runs, func(run *runs.Run) bool { return run.OK() && run.Details.Prediction == nil }) {
		values = over(group, of)
	}
	return p.point(x, group, &study.Result{Mean: stats.Mean(values).Within(0, math.Inf(1)), Median: stats.Median(values)}, 1)
}

// formulas sets each formula against the very messages that it counts. Only on a network that never
// changes is a whole run one election.
func (p painter) formulas() []family {
	if slices.ContainsFunc(p.Points, func(point *study.Point) bool { return !point.Static() }) {
		return nil
	}
	var families []family
	for _, axis := range p.Axes {
		if axis.X == nil {
			continue
		}
		lists := p.byCast(axis.Lines, axis.Key, func(groups []*study.Group) []figure.Series { return p.countedAndPredicted(groups, axis) })
		model := p.model("formula", p.Lang.Say("Messages that the formulas count"), axis)
		bound := p.bind(model, figure.Quantity{Title: p.Lang.Say("Messages")}, nil, figure.MostPanels, lists...)
		for _, f := range bound {
			p.explain(f)
		}
		families = append(families, bound)
	}
	return families
}

func (p painter) countedAndPredicted(groups []*study.Group, axis *study.Axis) []figure.Series {
	predicted := p.predicted(groups, axis)
	if predicted == nil {
		return nil
	}
	counted := figure.Series{Name: groups[0].Label}
	for _, group := range groups {
		point := p.overPredicted(axis.X[group.Point], group, func(d metrics.Details) float64 { return float64(d.Counted) })
		counted.Points = append(counted.Points, point)
	}
	return append([]figure.Series{counted}, predicted...)
}
