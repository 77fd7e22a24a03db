package illustrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
)

// sweeps draws each metric against each axis, or by algorithm alone when nothing is swept.
func (p painter) sweeps(shown []metrics.Metric, axes []*study.Axis) []family {
	var families []family
	for _, metric := range shown {
		if len(p.Axes) == 0 {
			families = append(families, p.against(metric, nil))
		}
		for _, axis := range axes {
			families = append(families, p.against(metric, axis))
		}
	}
	return families
}

// byDensity draws the main metrics again, against what a sweep of the area or the range is really about.
func (p painter) byDensity() []family {
	var measured []*study.Axis
	for _, measure := range []string{study.Degree, study.Density} {
		i := slices.IndexFunc(p.Axes, (*study.Axis).SetsDensity)
		if i >= 0 && p.Axes[i].Measured(measure) != nil {
			measured = append(measured, p.Axes[i].Measured(measure))
		}
	}
	if main := p.MainAxis(); main != nil && main.Measure != "" {
		measured = append(measured, main)
	}
	return p.sweeps(p.Main, measured)
}

// against draws curves along an axis of numbers, and else bars.
func (p painter) against(metric metrics.Metric, axis *study.Axis) family {
	model := p.model(metric.Name, p.Title(metric), axis)
	var drawn family
	if axis != nil && axis.X != nil {
		drawn = p.curves(model, metric, axis)
	} else {
		drawn = p.bars(model, metric, axis)
	}
	for _, f := range drawn {
		p.explain(f)
	}
	return drawn
}

func (p painter) model(name, title string, axis *study.Axis) figure.Figure {
	f := figure.Figure{Name: name, Title: p.titleAgainst(title, axis), Caption: p.StatisticCaption(p.Groups)}
	if axis != nil {
		along, unit, scale := p.AxisWords(axis)
		f.Name += "-by-" + cmp.Or(axis.Measure, axis.Key)
		f.XTitle, f.XScale = wording.WithUnit(along, unit), scale
	}
	return f
}

func (p painter) titleAgainst(title string, axis *study.Axis) string {
	if axis == nil {
		return p.Titled(title)
	}
	return p.Titled(p.Lang.Say("%s, by %s", title, p.AxisPhrase(axis)))
}

func (p painter) quantity(metric metrics.Metric) figure.Quantity {
	if metric.Share {
		return figure.Quantity{Title: wording.WithUnit(p.Title(metric), "%"), Ceiling: 100}
	}
	return figure.Quantity{Title: p.Heading(metric)}
}

func (p painter) result(x float64, group *study.Group, metric metrics.Metric) figure.Point {
	result := group.Results[metric.Name]
	point := p.point(x, group, result, wording.Scale(metric))
	point.Beyond = p.Amount(result.Median, metric, result.Horizon)
	return point
}

func (p painter) point(x float64, group *study.Group, result *study.Result, scale float64) figure.Point {
	point := estimated(x, p.Shown(result), scale, group)
	quoted, median := p.Quoted(result), result.Median
	point.Data = []float64{
		quoted.Value * scale, quoted.Low * scale, quoted.High * scale, float64(quoted.N),
		median.Value * scale, median.Low * scale, median.High * scale, float64(result.Unfinished),
	}
	return point
}

func (p painter) curves(model figure.Figure, metric metrics.Metric, axis *study.Axis) family {
	lists := p.byCast(axis.Lines, axis.Key, func(groups []*study.Group) []figure.Series {
		measured := figure.Series{Name: groups[0].Label}
		for _, group := range groups {
			measured.Points = append(measured.Points, p.result(axis.X[group.Point], group, metric))
		}
		if metric.Name == thesisMetric && p.Part == "" {
			return append([]figure.Series{measured}, p.predicted(groups, axis)...)
		}
		return []figure.Series{measured}
	})
	return p.bind(model, p.quantity(metric), []metrics.Metric{metric}, figure.MostPanels, lists...)
}

// bars gives a row to each algorithm at each value of a key whose values are names.
func (p painter) bars(model figure.Figure, metric metrics.Metric, axis *study.Axis) family {
	if axis == nil {
		axis = &study.Axis{Lines: p.eachPoint()}
	}
	var sheets []sheet
	for _, line := range axis.Lines {
		var rows []figure.Point
		groups := study.GroupsAt(line)
		for _, group := range groups {
			row := p.result(0, group, metric)
			row.Label = group.Label
			if axis.Key != "" {
				row.Label = p.Label(group.Point, axis.Key) + ", " + group.Label
			}
			rows = append(rows, row)
		}
		sheets = append(sheets, rowSheets(p.Where(line[0], axis.Key), rows, groups)...)
	}
	model.Kind = figure.Rows
	return p.bind(model, p.quantity(metric), []metrics.Metric{metric}, rowsPerFigure(sheets), sheets)
}

// tradeoff draws one metric against another, with a point for each algorithm and value.
func (p painter) tradeoff() family {
	trade := p.Trade()
	if trade == nil {
		return nil
	}
	key := ""
	if trade.Axis != nil {
		key = trade.Axis.Key
	}
	lists := p.byCast(trade.Lines, key, func(groups []*study.Group) []figure.Series {
		series := figure.Series{Name: groups[0].Label}
		for _, group := range groups {
			x := p.result(0, group, trade.X)
			if math.IsNaN(x.Y) || math.IsInf(x.Y, 1) {
				continue
			}
			point := p.result(x.Y, group, trade.Y)
			point.XLow, point.XHigh = x.Low, x.High
			point.Marked = p.Undominated(trade, group)
			if key != "" {
				point.Label = p.Named(group, key)
			}
			series.Points = append(series.Points, point)
		}
		return []figure.Series{series}
	})
	drawn := p.bind(figure.Figure{
		Name: "tradeoff", Kind: figure.Scatter, XTitle: p.quantity(trade.X).Title,
		Title:   p.Titled(p.Lang.Say("%s against %s", p.Title(trade.Y), p.Lang.Uncapitalised(p.Title(trade.X)))),
		Caption: p.StatisticCaption(p.Groups) + " " + p.Lang.Say("A ring marks a setting that no other beats on both."),
	}, p.quantity(trade.Y), []metrics.Metric{trade.X, trade.Y}, figure.MostPanels, lists...)
	for _, f := range drawn {
		p.explain(f)
	}
	return drawn
}

// explain adds to a caption what the figure's marks mean, and names the points that stand for only some of their runs.
func (p painter) explain(f *figure.Figure) {
	const mostNamed = 3
	var partial []string
	var arrow, formula bool
	for _, panel := range f.Panels {
		for _, series := range panel.Series {
			formula = formula || series.Reference
			for _, point := range series.Points {
				arrow = arrow || math.IsInf(point.High, 1) || math.IsInf(point.Y, 1)
				if series.Reference || point.N == point.Runs || point.N == 0 && p.Statistic != study.Mean {
					continue
				}
				name := cmp.Or(point.Label, p.Lang.Say("%s at %.4g", series.Name, point.X))
				partial = study.AppendNew(partial, fmt.Sprintf("%s, %d/%d", wording.WithUnit(name, panel.Title), point.N, point.Runs))
			}
		}
	}
	if arrow && f.Kind != figure.Rows {
		f.Caption += " " + p.Lang.Say("An arrow, or a bar without a cap, stands for a moment that did not come within the run.")
	}
	if formula {
		f.Caption += " " + p.Lang.Say("A wide pale line is an algorithm's formula for a static network without loss or upkeep, "+
			"worked out on the n nodes, m links and k initiators that each run starts with.")
	}
	if partial != nil {
		f.Warnings = slices.Insert(f.Warnings, 0, p.Lang.Say("Not every run gave a value: %s.", p.Lang.Some(partial, mostNamed)))
	}
}

// over takes something that is not a metric from a group's runs. Runs for which of gives NaN are left out.
func over(group *study.Group, of func(metrics.Details) float64) []float64 {
	var values []float64
	for _, run := range group.Runs {
		if !run.OK() {
			continue
		}
		if value := of(run.Details); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return values
}
