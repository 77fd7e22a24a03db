// Package study turns runs into estimates and findings: medians, tests, trends and trade-offs. It has no words.
package study

import (
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/election"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Study is the part of a set of runs that a report is about. Nothing changes it after New.
type Study struct {
	Options
	Set    *runs.Set
	Points []*Point
	// Groups are those of all the points, in order.
	Groups []*Group
	// Algorithms are the labels, in order of appearance.
	Algorithms []string
	// All lists every metric, as runs.csv does.
	All []metrics.Metric
	// Main are the metrics of the main table and the findings: the user's, or those that suit the study.
	Main []metrics.Metric
	// Axes has the swept keys that take several values. The one that curves are drawn against is first.
	Axes []*Axis
}

// Point is one combination of the sweep.
type Point struct {
	results.Point
	Groups []*Group
	// Index is its place in the set's points.
	Index int
}

// Group is the repetitions of one algorithm at one point.
type Group struct {
	Point *Point
	scenario.Choice
	// Declared is what the algorithm declares under its default parameters.
	Declared election.Declaration
	// Runs include those that failed.
	Runs []*runs.Run
	// Missing counts planned runs that are not done or are damaged.
	Missing int
	// Results has an entry for every metric.
	Results map[string]*Result
}

// Result is what a group's runs say of one metric.
type Result struct {
	// Mean is over the runs that finished. Median is over all, with the unfinished ones as +Inf.
	Mean, Median stats.Estimate
	Unfinished   int
	// Horizon is the time that every unfinished run is known to exceed, or NaN.
	Horizon float64
	// Versus is nil for the baseline itself, and where there is none.
	Versus *Comparison
	// Best marks a result that is significantly better than all that it competes with.
	Best bool
}

// New groups a set's runs and compares the groups.
func New(set *runs.Set, options Options) *Study {
	s := &Study{Options: options, Set: set, Points: options.keptPoints(set), All: set.Metrics()}
	s.groupRuns()
	contests := s.contests()
	for _, metric := range s.All {
		for _, group := range s.Groups {
			group.Results[metric.Name] = group.summarise(metric)
		}
		s.compareWithBaseline(contests, metric)
		s.markBest(contests, metric)
	}
	s.Axes = s.findAxes()
	s.Main = s.Chosen
	if len(s.Main) == 0 {
		s.Main = s.suitedMetrics()
	}
	return s
}

func (s *Study) groupRuns() {
	type place struct {
		point int
		label string
	}
	groups := map[place]*Group{}
	for _, point := range s.Points {
		for _, choice := range point.Algorithms {
			group := &Group{Point: point, Choice: choice, Declared: declaration(s.Set, choice.Use), Results: map[string]*Result{}}
			groups[place{point.Index, choice.Label}] = group
			point.Groups = append(point.Groups, group)
			s.Groups = append(s.Groups, group)
			s.Algorithms = AppendNew(s.Algorithms, choice.Label)
		}
	}
	for _, run := range s.Set.Runs {
		if group := groups[place{run.Point, run.Algorithm}]; group != nil {
			group.Runs = append(group.Runs, run)
		}
	}
	for _, gap := range s.Set.Gaps {
		if group := groups[place{gap.Point, gap.Algorithm}]; group != nil {
			group.Missing++
		}
	}
}

func (g *Group) summarise(metric metrics.Metric) *Result {
	result := &Result{Mean: stats.Mean(g.Finished(metric.Name)), Horizon: math.NaN()}
	if metric.Flag {
		result.Mean = stats.Proportion(g.Finished(metric.Name))
	}
	result.Mean = result.Mean.Within(metric.Range())
	var all []float64
	for _, run := range g.Runs {
		value, applies := run.Value(metric)
		if !applies {
			continue
		}
		all = append(all, value)
		if math.IsInf(value, 1) {
			result.Unfinished++
			if horizon := run.Horizon(metric); result.Unfinished == 1 || horizon < result.Horizon {
				result.Horizon = horizon
			}
		}
	}
	result.Median = stats.Median(all)
	return result
}

// Shown returns the estimate that people read: the median, unless the user asks for means.
func (s *Study) Shown(result *Result) stats.Estimate {
	if s.Statistic == Mean {
		return result.Mean
	}
	return result.Median
}

// Quoted returns the estimate that macros and the tables' CSV files give: the mean, unless the user asks for medians.
func (s *Study) Quoted(result *Result) stats.Estimate {
	if s.Statistic == Median {
		return result.Median
	}
	return result.Mean
}

// Finished returns a metric from each run that has a number for it.
func (g *Group) Finished(metric string) []float64 {
	var values []float64
	for _, run := range g.Runs {
		if value, ok := run.Metrics[metric]; ok {
			values = append(values, value)
		}
	}
	return values
}

// Typical is the median of a metric over the runs of some groups that have a number for it, or NaN.
func Typical(groups []*Group, metric string) float64 {
	var values []float64
	for _, group := range groups {
		values = append(values, group.Finished(metric)...)
	}
	return stats.Median(values).Value
}

// Planned counts the runs that the group should have.
func (g *Group) Planned() int { return len(g.Runs) + g.Missing }

// Group returns the point's group with this label, or nil.
func (p *Point) Group(label string) *Group {
	if i := slices.IndexFunc(p.Groups, func(g *Group) bool { return g.Label == label }); i >= 0 {
		return p.Groups[i]
	}
	return nil
}

// OnTrace reports whether a trace moves the point's nodes.
func (p *Point) OnTrace() bool {
	return p.Settings.Mobility != nil && len(p.Settings.Mobility.Trace) > 0
}

// Static reports whether the point's network never changes.
func (p *Point) Static() bool {
	return len(p.Settings.Faults) == 0 && (p.Settings.Mobility == nil || p.Settings.Mobility.Model == "static")
}

// Runs returns the runs of all groups.
func (s *Study) Runs() []*runs.Run { return RunsOf(s.Groups) }

// RunsOf returns the runs of these groups.
func RunsOf(groups []*Group) []*runs.Run {
	var all []*runs.Run
	for _, group := range groups {
		all = append(all, group.Runs...)
	}
	return all
}

// GroupsAt returns the groups of these points.
func GroupsAt(points []*Point) []*Group {
	var groups []*Group
	for _, point := range points {
		groups = append(groups, point.Groups...)
	}
	return groups
}

// PointsOf returns the points of these groups, each once.
func PointsOf(groups []*Group) []*Point {
	var points []*Point
	for _, group := range groups {
		points = AppendNew(points, group.Point)
	}
	return points
}

// Informative keeps the metrics that are other than 0 in some run.
func (s *Study) Informative(candidates []metrics.Metric) []metrics.Metric {
	all := s.Runs()
	return slices.DeleteFunc(slices.Clone(candidates), func(metric metrics.Metric) bool {
		return !slices.ContainsFunc(all, func(run *runs.Run) bool { return run.Metrics[metric.Name] != 0 })
	})
}

// ByLabel splits groups by algorithm, in order of appearance.
func ByLabel(groups []*Group) [][]*Group {
	return Split(groups, func(g *Group) string { return g.Label })
}

// Split gathers the items that have the same key, in order of appearance.
func Split[T any](items []T, key func(T) string) [][]T {
	var parts [][]T
	places := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k] = len(parts)
			parts = append(parts, nil)
		}
		parts[places[k]] = append(parts[places[k]], item)
	}
	return parts
}

// GroupsOf returns the groups with this label.
func (s *Study) GroupsOf(label string) []*Group {
	return slices.DeleteFunc(slices.Clone(s.Groups), func(g *Group) bool { return g.Label != label })
}

func declaration(set *runs.Set, name string) election.Declaration {
	for _, declared := range set.Algorithms {
		if declared.Name == name {
			return declared
		}
	}
	return election.Declaration{Name: name}
}
