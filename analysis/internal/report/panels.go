package report

import (
	"fmt"
	"math"
	"slices"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/stats"
)

// mostFigures bounds, for each study, the time that a report takes and the pages that it fills.
const mostFigures = 30

// panel is a figure's panel with the groups that it shows.
type panel struct {
	figure.Panel
	groups []*estimate.Group
}

func (p panel) hasValue() bool {
	return slices.ContainsFunc(p.Series, func(series figure.Series) bool {
		return !series.Reference && slices.ContainsFunc(series.Points, func(point figure.Point) bool { return point.N > 0 })
	})
}

// curvePanels has a panel for each set of groups, with the series that draw makes of each algorithm there. Where
// one legend cannot tell all the algorithms apart, a set gets several panels, each with the first algorithm.
func (s *study) curvePanels(sets [][]*estimate.Group, except []string,
	draw func([]*estimate.Group) []figure.Series) []panel {
	var panels []panel
	for _, set := range sets {
		algorithms := estimate.ByAlgorithm(set)
		chunks := lists.EvenChunks(algorithms[1:], figure.MostSeries-1)
		if chunks == nil {
			chunks = append(chunks, nil)
		}
		for _, others := range chunks {
			p := panel{Panel: figure.Panel{Title: s.where(set[0], except...)}}
			for place, groups := range slices.Concat(algorithms[:1], others) {
				p.groups = append(p.groups, groups...)
				for _, series := range draw(groups) {
					if series.Style = slices.Index(s.styles, groups[0].Label); len(s.styles) > figure.Styles {
						series.Style = place
					}
					p.Series = append(p.Series, series)
				}
			}
			panels = append(panels, p)
		}
	}
	return panels
}

// seriesOf makes the line of a group's algorithm.
func seriesOf(group *estimate.Group, points []figure.Point) figure.Series {
	return figure.Series{Name: group.Name(), Raw: group.Label, Points: points}
}

// rowPanels puts rows into as many panels as they need.
func rowPanels(title string, rows []figure.Point, groups []*estimate.Group) []panel {
	return lists.Map(lists.EvenChunks(rows, figure.MostRows), func(chunk []figure.Point) panel {
		return panel{figure.Panel{Title: title, Series: []figure.Series{{Points: chunk}}}, groups}
	})
}

// figures makes figures like the model from the panels that hold a value, as many as fit a page in each. A figure
// is drawn once, in the first place that asks for it.
func (s *study) figures(model figure.Figure, shown []metrics.Metric, panels []panel) []*figure.Figure {
	if slices.Contains(s.drawn, model.Name) {
		return nil
	}
	chunks := lists.EvenChunks(lists.Filter(panels, panel.hasValue), s.panelsPerFigure(model.Kind, panels))
	var made []*figure.Figure
	for i, chunk := range chunks {
		if len(s.drawn) >= mostFigures || i >= mostFigures/4 {
			s.figuresLeftOut++
			continue
		}
		f := model
		f.Lang, f.Name, f.Title = s.Lang, s.fileName(f.Name), s.titled(f.Title)
		if len(chunks) > 1 {
			f.Name, f.Title = fmt.Sprintf("%s-%d", f.Name, i+1), fmt.Sprintf("%s (%d/%d)", f.Title, i+1, len(chunks))
		}
		var groups []*estimate.Group
		for _, p := range chunk {
			f.Panels, groups = append(f.Panels, p.Panel), append(groups, p.groups...)
		}
		f.Warnings = s.warnings(groups, shown, true)
		s.explainMarks(&f)
		made, s.drawn = append(made, &f), append(s.drawn, model.Name)
	}
	return made
}

func (s *study) panelsPerFigure(kind figure.Kind, panels []panel) int {
	const aroundRows = 6
	rows := 0
	for _, p := range panels {
		if kind == figure.Rows || kind == figure.Ratios {
			rows = max(rows, len(p.Series[0].Points)*(1+len(p.Series))/2)
		}
	}
	if kind != figure.Rows && len(estimate.ByAlgorithm(s.Groups)) > figure.MostSeries {
		// Panels with other algorithms cannot share a legend.
		return 1
	}
	return max(1, min(figure.MostPanels, (figure.MostRows+aroundRows)/(rows+aroundRows)))
}

// explainMarks adds to a caption what the figure's marks mean, and says if some points stand for only a part of
// their runs.
func (s *study) explainMarks(f *figure.Figure) {
	if f.Kind != figure.Curves && f.Kind != figure.Scatter {
		return
	}
	var arrow, partial bool
	for _, p := range f.Panels {
		for _, series := range lists.Filter(p.Series, func(series figure.Series) bool { return !series.Reference }) {
			for _, point := range series.Points {
				arrow = arrow || math.IsInf(point.High, 1) || math.IsInf(point.Y, 1)
				partial = partial || point.N < point.Runs && (point.N > 0 || point.Beyond != "")
			}
		}
	}
	if arrow {
		f.Caption += " " + s.Lang.Say("An arrow, or a bar without a cap, stands for a moment that did not come "+
			"within the run.")
	}
	if partial {
		f.Caption += " " + s.Lang.Say("Not every run gave a value; the table counts those that did.")
	}
}

// withY gives panels their quantity.
func withY(y figure.Quantity, panels []panel) []panel {
	for i := range panels {
		panels[i].Y = y
	}
	return panels
}

func estimated(x float64, e stats.Estimate, factor float64, group *estimate.Group) figure.Point {
	return figure.Point{X: x, Y: e.Value * factor, Low: e.Low * factor, High: e.High * factor, N: e.N,
		Runs: group.Planned()}
}

// countPoint is a point of a count that is no metric, and that every run has.
func (s *study) countPoint(x float64, e stats.Estimate, group *estimate.Group) figure.Point {
	point := estimated(x, e, 1, group)
	if s.Statistic == options.Median {
		point.Median = []float64{e.Value, e.Low, e.High, 0}
	}
	return point
}

// point is a result as a figure has it.
func (s *study) point(x float64, group *estimate.Group, metric metrics.Metric) figure.Point {
	result, factor := group.Results[metric.Name], scale(metric)
	point, median := estimated(x, result.Estimate, factor, group), result.Median
	point.Median = []float64{median.Value * factor, median.Low * factor, median.High * factor, float64(result.Unfinished)}
	if result.Unfinished > 0 {
		point.Beyond = s.amount(group, metric)
	}
	return point
}

func (s *study) quantity(metric metrics.Metric) figure.Quantity {
	if metric.Share {
		return figure.Quantity{Title: withUnit(metric.Title.In(s.Lang), "%"), Ceiling: 100}
	}
	return figure.Quantity{Title: s.heading(metric)}
}
