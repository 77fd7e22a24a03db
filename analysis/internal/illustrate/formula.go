package illustrate

import (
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
func (p painter) predicted(groups []*study.Group, s sweep) []figure.Series {
	line := figure.Series{Reference: true}
	var formulas []string
	for _, group := range groups {
		estimate := p.overPredicted(group, func(d metrics.Details) float64 {
			formula := relationSigns[d.Prediction.Relation] + d.Prediction.Text
			if kinds := d.Prediction.Kinds; len(kinds) > 0 {
				formula += p.Lang.Say(" (%s only)", strings.Join(kinds, ", "))
			}
			formulas = study.AppendNew(formulas, formula)
			return d.Prediction.Messages
		})
		line.Points = append(line.Points, estimated(s.at(group.Point), estimate, 1, group))
	}
	if formulas == nil {
		return nil
	}
	line.Name = p.Lang.Say("%s, formula: %s", groups[0].Label, strings.Join(formulas, p.Lang.Semicolon()))
	return []figure.Series{line}
}

// overPredicted gives no value unless the formula applies to every run, since the runs that it suits are no fair sample.
func (p painter) overPredicted(group *study.Group, of func(metrics.Details) float64) stats.Estimate {
	if slices.ContainsFunc(group.Runs, func(run *runs.Run) bool { return run.OK() && run.Details.Prediction == nil }) {
		return p.Estimate(nil)
	}
	return over(group, p.Estimate, of)
}

func (p painter) explainFormulas(f *figure.Figure) {
	if slices.ContainsFunc(f.Panels, func(panel figure.Panel) bool {
		return slices.ContainsFunc(panel.Series, func(series figure.Series) bool { return series.Reference })
	}) {
		f.Caption += p.Lang.Say(
			" A wide pale line is an algorithm's formula for a static network without loss or upkeep, worked out on the n nodes, m links and k initiators that each run starts with.")
	}
}

// formulas sets each formula against the very messages that it counts. Only on a network that never
// changes is a whole run one election.
func (p painter) formulas() []family {
	if slices.ContainsFunc(p.Points, func(point *study.Point) bool { return !point.Static() }) {
		return nil
	}
	var families []family
	for _, s := range p.varied() {
		if s.x == nil {
			continue
		}
		lists := p.byCast(s.lines, s.key, func(groups []*study.Group) []figure.Series { return p.countedAndPredicted(groups, s) })
		title := p.Lang.Say("Messages that the formulas count")
		model := figure.Figure{
			Name: "formula-by-" + s.key, Title: p.Lang.Say("%s, by %s", title, p.KeyPhrase(s.key)),
			Caption: p.intervalCaption(), XTitle: s.xTitle, YTitle: "Messages",
		}
		bound := p.bind(model, nil, figure.MostPanels, lists...)
		for _, f := range bound {
			p.explainFormulas(f)
			p.warnOfGaps(f)
		}
		families = append(families, bound)
	}
	return families
}

func (p painter) countedAndPredicted(groups []*study.Group, s sweep) []figure.Series {
	predicted := p.predicted(groups, s)
	if predicted == nil {
		return nil
	}
	counted := figure.Series{Name: groups[0].Label}
	for _, group := range groups {
		estimate := p.overPredicted(group, func(d metrics.Details) float64 { return float64(d.Counted) })
		counted.Points = append(counted.Points, estimated(s.at(group.Point), estimate, 1, group))
	}
	return append([]figure.Series{counted}, predicted...)
}
