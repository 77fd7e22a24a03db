// Package study groups runs by settings and algorithm, and works out each group's statistics.
package study

import (
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/election"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Study is the part of a set of runs that a report is about.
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
}

// Point is one combination of the sweep.
type Point struct {
	results.Point
	Groups []*Group
	// index is its place in the set's points.
	index int
}

// Group is the repetitions of one algorithm at one point.
type Group struct {
	// Number is its place among the study's groups, from 1.
	Number int
	Point  *Point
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
	Mean stats.Estimate
	// Shown is the mean or the median, as the options ask.
	Shown stats.Estimate
	// Versus is nil for the baseline itself, and at a point that lacks it.
	Versus *Comparison
	// Best marks a result that is significantly better than every other at its point.
	Best bool
}

// New groups a set's runs and compares the groups.
func New(set *runs.Set, options Options) *Study {
	s := &Study{Options: options, Set: set, Points: options.keptPoints(set), All: metrics.All(set.Kinds...)}
	type place struct {
		point int
		label string
	}
	groups := map[place]*Group{}
	for _, point := range s.Points {
		for _, choice := range point.Algorithms {
			group := &Group{Number: len(s.Groups) + 1, Point: point, Choice: choice, Results: map[string]*Result{}}
			group.Declared = declaration(set, choice.Use)
			groups[place{point.index, choice.Label}] = group
			point.Groups = append(point.Groups, group)
			s.Groups = append(s.Groups, group)
			s.Algorithms = AppendNew(s.Algorithms, choice.Label)
		}
	}
	for _, run := range set.Runs {
		if group := groups[place{run.Point, run.Algorithm}]; group != nil {
			group.Runs = append(group.Runs, run)
		}
	}
	for _, gap := range set.Gaps {
		if group := groups[place{gap.Point, gap.Algorithm}]; group != nil {
			group.Missing++
		}
	}
	for _, metric := range s.All {
		for _, group := range s.Groups {
			values := group.Values(metric.Name)
			group.Results[metric.Name] = &Result{Mean: stats.Mean(values), Shown: s.Estimate(values)}
		}
		s.compareWithBaseline(metric)
		s.markBest(metric)
	}
	return s
}

// Estimate returns the mean or the median, as the options ask.
func (s *Study) Estimate(values []float64) stats.Estimate {
	if s.Median {
		return stats.Median(values)
	}
	return stats.Mean(values)
}

// Values returns a metric from each run that has it.
func (g *Group) Values(metric string) []float64 {
	var values []float64
	for _, run := range g.Runs {
		if value, ok := run.Metrics[metric]; ok {
			values = append(values, value)
		}
	}
	return values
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

// IsVerdict reports whether a metric is 0 or 1 in each run, so that tables count it.
func IsVerdict(metric metrics.Metric) bool {
	return metric.Name == Converged || metric.Name == "promise_at_end"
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
