package illustrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/units"
)

// sweep is the points arranged along one swept key.
type sweep struct {
	key string
	// place is the key's in a point's labels.
	place int
	// lines are the sets of points that differ in this key alone.
	lines [][]*study.Point
	// x holds the number that each label stands for. It is nil when the labels are names.
	x      map[string]float64
	xTitle string
}

// varied returns a sweep for each key that has several values, nodes first.
func (p painter) varied() []sweep {
	var sweeps []sweep
	for place, key := range p.Set.SweptKeys {
		s := sweep{key: key, place: place, xTitle: p.KeyHeading(key)}
		lineOf := map[string]int{}
		for _, point := range p.Points {
			others := fmt.Sprintf("%q", slices.Delete(slices.Clone(point.Labels), place, place+1))
			if _, known := lineOf[others]; !known {
				lineOf[others], s.lines = len(s.lines), append(s.lines, nil)
			}
			s.lines[lineOf[others]] = append(s.lines[lineOf[others]], point)
		}
		if len(s.lines) == len(p.Points) {
			continue
		}
		s.readNumbers(p.Points)
		if key == "nodes" {
			sweeps = slices.Insert(sweeps, 0, s)
		} else {
			sweeps = append(sweeps, s)
		}
	}
	return sweeps
}

// readNumbers orders the lines by their labels, if all of those are numbers or times.
func (s *sweep) readNumbers(points []*study.Point) {
	x, unit := map[string]float64{}, ""
	for _, point := range points {
		label := point.Labels[s.place]
		if number, err := strconv.ParseFloat(label, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			x[label] = number
		} else if time, err := units.ParseDuration(label); err == nil {
			x[label], unit = time.Seconds(), " (s)"
		} else {
			return
		}
	}
	s.x, s.xTitle = x, s.xTitle+unit
	for _, line := range s.lines {
		slices.SortStableFunc(line, func(a, b *study.Point) int { return cmp.Compare(s.at(a), s.at(b)) })
	}
}

func (s sweep) at(point *study.Point) float64 { return s.x[point.Labels[s.place]] }

// sweeps draws each metric against each swept key, or by algorithm alone when nothing is swept.
func (p painter) sweeps(shown []metrics.Metric) []family {
	var families []family
	sweeps := p.varied()
	for _, metric := range shown {
		if len(sweeps) == 0 {
			families = append(families, p.bars(metric, sweep{lines: p.eachPoint()}))
		}
		for _, s := range sweeps {
			if s.x == nil {
				families = append(families, p.bars(metric, s))
			} else {
				families = append(families, p.curves(metric, s))
			}
		}
	}
	for _, f := range slices.Concat(families...) {
		p.warnOfGaps(f)
	}
	return families
}

func (p painter) model(metric metrics.Metric, s sweep) figure.Figure {
	f := figure.Figure{Name: metric.Name, Title: p.Title(metric), Caption: p.intervalCaption(), XTitle: s.xTitle, YTitle: p.Heading(metric)}
	if s.key != "" {
		f.Name += "-by-" + s.key
		f.Title = p.Lang.Say("%s, by %s", f.Title, p.KeyPhrase(s.key))
	}
	if metric.Share {
		f.Ceiling = 100
	}
	return f
}

func (p painter) intervalCaption() string {
	statistic := p.Lang.Say("Means")
	if p.Median {
		statistic = p.Lang.Say("Medians")
	}
	return p.Lang.Say("%s over %s; error bars are 95%% confidence intervals.",
		statistic, p.Repetitions(p.Groups))
}

func result(x float64, group *study.Group, metric metrics.Metric) figure.Point {
	return estimated(x, group.Results[metric.Name].Shown, wording.Scale(metric), group)
}

func (p painter) curves(metric metrics.Metric, s sweep) family {
	lists := p.byCast(s.lines, s.key, func(groups []*study.Group) []figure.Series {
		measured := figure.Series{Name: groups[0].Label}
		for _, group := range groups {
			measured.Points = append(measured.Points, result(s.at(group.Point), group, metric))
		}
		if metric.Name == thesisMetric {
			return append([]figure.Series{measured}, p.predicted(groups, s)...)
		}
		return []figure.Series{measured}
	})
	curves := p.bind(p.model(metric, s), []metrics.Metric{metric}, figure.MostPanels, lists...)
	for _, f := range curves {
		p.explainFormulas(f)
	}
	return curves
}

// bars gives a row to each algorithm at each value of a key whose values are names.
func (p painter) bars(metric metrics.Metric, s sweep) family {
	var sheets []sheet
	for _, line := range s.lines {
		var rows []figure.Point
		var groups []*study.Group
		for _, point := range line {
			for _, group := range point.Groups {
				row := result(0, group, metric)
				if row.Label = group.Label; s.key != "" {
					row.Label = p.Label(point.Labels[s.place]) + ", " + group.Label
				}
				rows, groups = append(rows, row), append(groups, group)
			}
		}
		sheets = append(sheets, rowSheets(p.Where(line[0], s.key), rows, groups)...)
	}
	model := p.model(metric, s)
	model.Kind = figure.Rows
	return p.bind(model, []metrics.Metric{metric}, rowsPerFigure(sheets), sheets)
}

// warnOfGaps names the points that stand for only some of their runs.
func (p painter) warnOfGaps(f *figure.Figure) {
	const mostNamed = 3
	var partial []string
	for _, panel := range f.Panels {
		for _, series := range panel.Series {
			for _, point := range series.Points {
				if series.Reference || point.N == point.Runs {
					continue
				}
				name := cmp.Or(point.Label, p.Lang.Say("%s at %s", series.Name, p.Lang.Exact(point.X)))
				if panel.Title != "" {
					name += " (" + panel.Title + ")"
				}
				partial = append(partial, fmt.Sprintf("%s, %d/%d", name, point.N, point.Runs))
			}
		}
	}
	if partial != nil {
		f.Warnings = slices.Insert(f.Warnings, 0, p.Lang.Say("Not every run gave a value: %s.", p.Lang.Some(partial, mostNamed)))
	}
}

// over estimates something that is not a metric from a group's runs. Runs for which of gives NaN are left out.
func over(group *study.Group, estimate func([]float64) stats.Estimate, of func(metrics.Details) float64) stats.Estimate {
	var values []float64
	for _, run := range group.Runs {
		if !run.OK() {
			continue
		}
		if value := of(run.Details); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return estimate(values)
}
