package illustrate

import (
	"maps"
	"math"
	"slices"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
)

// kinds draws how many messages of each kind an algorithm sends.
func (p painter) kinds() family {
	var sheets []sheet
	for _, point := range p.Points {
		var rows []figure.Point
		for _, group := range point.Groups {
			for _, metric := range p.All {
				if kind, ok := metrics.KindOf(metric.Name); ok && group.Results[metric.Name].Mean.Value > 0 {
					row := p.result(0, group, metric)
					row.Label = group.Label + ", " + kind
					rows = append(rows, row)
				}
			}
		}
		sheets = append(sheets, rowSheets(p.Where(point), rows, point.Groups)...)
	}
	return p.bind(figure.Figure{
		Name: "messages-by-kind", Title: p.Lang.Say("Messages by kind, over the whole run"),
		Caption: p.StatisticCaption(p.Groups), Kind: figure.Rows,
	}, figure.Quantity{Title: p.Lang.Say("Messages")}, nil, rowsPerFigure(sheets), sheets)
}

// finishTimes draws finishedBy for each main metric that is the time of a finish line.
func (p painter) finishTimes() []family {
	var families []family
	for _, metric := range p.Main {
		if metric.FinishLine() && metric.Unit == "s" {
			families = append(families, p.finishedBy(metric))
		}
	}
	return families
}

// finishedBy draws the share of runs that have finished by each time.
func (p painter) finishedBy(metric metrics.Metric) family {
	lists := p.byCast(p.eachPoint(), "", func(groups []*study.Group) []figure.Series {
		counts, total := map[float64]int{}, 0
		for _, run := range groups[0].Runs {
			time, applies := run.Value(metric)
			if applies {
				total++
			}
			if applies && !math.IsInf(time, 1) {
				counts[time]++
			}
		}
		if total == 0 {
			return nil
		}
		return cumulative(groups[0], counts, total)
	})
	name := metric.Name + "-distribution"
	if metric.Name == "agreed_s" {
		name = "agreement-time-distribution"
	}
	return p.bind(figure.Figure{
		Name: name, Title: p.Titled(p.Lang.Say("%s: share of the runs by each time", p.Title(metric))),
		Caption: p.Lang.Say("A line ends below 100%% when the moment never came in some runs."),
		Kind:    figure.Steps, XTitle: p.Heading(metric),
	}, figure.Quantity{Title: p.Lang.Say("Runs (%%)"), Ceiling: 100}, []metrics.Metric{metric}, figure.MostPanels, lists...)
}

func (p painter) electionTimes() family {
	lists := p.byCast(p.eachPoint(), "", func(groups []*study.Group) []figure.Series {
		counts, total := map[float64]int{}, 0
		for _, run := range groups[0].Runs {
			for _, bin := range run.Details.ElectionTimes {
				counts[bin.UpTo] += int(bin.Count)
				total += int(bin.Count)
			}
		}
		if total == 0 {
			return nil
		}
		return cumulative(groups[0], counts, total)
	})
	return p.bind(figure.Figure{
		Name: "election-time-distribution", Title: p.Lang.Say("Distribution of election time"),
		Caption: p.Lang.Say("Each time that a node entered an election and finished it, in all runs together, in ten classes to a decade."),
		Kind:    figure.Steps, XTitle: p.Lang.Say("Time in the election (s)"),
	}, figure.Quantity{Title: p.Lang.Say("Finished (%%)"), Ceiling: 100}, nil, figure.MostPanels, lists...)
}

// cumulative returns the percentage of the total that is counted up to each time.
func cumulative(group *study.Group, counts map[float64]int, total int) []figure.Series {
	series, sum := figure.Series{Name: group.Label}, 0
	for _, time := range slices.Sorted(maps.Keys(counts)) {
		sum += counts[time]
		series.Points = append(series.Points, exact(time, 100*float64(sum)/float64(total), sum, group))
	}
	return []figure.Series{series}
}

// leaders draws how many nodes name themselves over time, beside how many should.
func (p painter) leaders() family {
	lists := p.byCast(p.eachPoint(), "", func(groups []*study.Group) []figure.Series {
		group := groups[0]
		leaders := figure.Series{Name: group.Label, Points: timeline(group, func(t metrics.Timeline) []int { return t.Leaders })}
		components := figure.Series{
			Name: p.Lang.Say("components (%s)", group.Label), Reference: true,
			Points: timeline(group, func(t metrics.Timeline) []int { return t.Components }),
		}
		return []figure.Series{leaders, components}
	})
	for _, sheets := range lists {
		for i := range sheets {
			p.mergeComponents(&sheets[i].Panel)
		}
	}
	return p.bind(figure.Figure{
		Name: "leaders-over-time", Title: p.Lang.Say("Leaders over time"),
		Caption: p.Lang.Say(
			"Nodes that name themselves, sampled at even steps: means over %s, with 95%% confidence intervals. There should be one for each component of the true graph.",
			wording.Repetitions(p.Lang, p.Groups)),
		XTitle: p.Lang.Say("Time (s)"),
	}, figure.Quantity{Title: p.Lang.Say("Leaders")}, study.Lookup("most_leaders"), figure.MostPanels, lists...)
}

// mergeComponents keeps one line of components when all algorithms saw the same. They differ when,
// say, each had another leader to crash.
func (p painter) mergeComponents(panel *figure.Panel) {
	isReference := func(series figure.Series) bool { return series.Reference }
	first := slices.IndexFunc(panel.Series, isReference)
	if first < 0 {
		return
	}
	merged := panel.Series[first]
	for _, series := range panel.Series {
		if series.Reference && !slices.EqualFunc(series.Points, merged.Points, func(a, b figure.Point) bool { return a.Y == b.Y }) {
			return
		}
	}
	merged.Name, merged.Style = p.Lang.Say("components"), 0
	panel.Series = append(slices.DeleteFunc(panel.Series, isReference), merged)
}

// timeline averages one count over a group's runs, which all sample it at the same times.
func timeline(group *study.Group, counts func(metrics.Timeline) []int) []figure.Point {
	var longest metrics.Timeline
	for _, run := range group.Runs {
		if len(counts(run.Details.Timeline)) > len(counts(longest)) {
			longest = run.Details.Timeline
		}
	}
	var points []figure.Point
	for i := range counts(longest) {
		values := over(group, func(d metrics.Details) float64 {
			if samples := counts(d.Timeline); i < len(samples) {
				return float64(samples[i])
			}
			return math.NaN()
		})
		mean := stats.Mean(values).Within(0, math.Inf(1))
		points = append(points, estimated(longest.From+float64(i)*longest.Step, mean, 1, group))
	}
	return points
}
