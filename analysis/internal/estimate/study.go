package estimate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/scenario"
)

// Study is all that the runs of one experiment show. Nothing changes it after New.
type Study struct {
	options.Selection
	Table *runs.Table
	// Points are those that the filter keeps, and Groups those of all the points, in order.
	Points []*Point
	Groups []*Group
	// Main are the metrics of the main table and the prose: the user's, or those that suit the study.
	Main []metrics.Metric
	// Axes has the swept keys that take several values. MainAxis is what curves are drawn against, or nil.
	Axes     []*Axis
	MainAxis *Axis
	Contests []*Contest
	// Focus is the contest whose values the prose quotes.
	Focus  *Contest
	Trends []*Trend
	// Front is nil if the study sets no metric against another.
	Front    *Front
	Caveats  []Caveat
	Variants []Variant
	// Tuned has the outcomes of the tuning, if there was one. Those that are not feasible have no group.
	Tuned []*Tuned
	// Checked has each of the Claims in each contest that it is about.
	Checked []CheckedClaim
}

// Point is one combination of the sweep.
type Point struct {
	runs.Point
	Groups []*Group
}

// Group is the repetitions of one algorithm at one point.
type Group struct {
	Point *Point
	scenario.Choice
	// Labels has the group's label for each swept key, and for options.AlgorithmKey.
	Labels map[string]string
	// Declared is what the algorithm declares under its default parameters.
	Declared election.Declaration
	// Runs include those that failed. Missing counts the planned runs that are not done or are damaged.
	Runs    []*runs.Run
	Missing int
	Contest *Contest
	// Tuned is nil unless tuning chose the group's settings.
	Tuned *Tuned
	// Results has an entry for every metric of the table.
	Results map[string]*Result
	name    string
}

// Result is what a group's runs say of one metric.
type Result struct {
	// Estimate is the report's statistic: the Median, or on request the Mean. That of a flag is always the Mean.
	stats.Estimate
	// Mean is over the runs that finished. Median is over all, with the unfinished ones as +Inf.
	Mean, Median stats.Estimate
	Unfinished   int
	// Horizon is the time that every unfinished run is known to exceed, or NaN.
	Horizon float64
	// Against has the comparison with each other group of the contest.
	Against map[*Group]*Comparison
	// Best marks a result that is significantly better than all the others of its contest, and not by a trade-off.
	Best bool
}

// FinishedShare is the share of the runs that crossed the metric's finish line.
func (r *Result) FinishedShare() stats.Estimate {
	finished := slices.Repeat([]float64{1}, r.Mean.N)
	return stats.Proportion(append(finished, make([]float64, r.Unfinished)...))
}

// New works out what a table of runs shows.
func New(table *runs.Table, selection options.Selection) *Study {
	s := &Study{Selection: selection, Table: table}
	s.groupRuns()
	for _, group := range s.Groups {
		for _, metric := range table.Metrics {
			group.Results[metric.Name] = s.summarise(group, metric)
		}
	}
	s.findTuned()
	s.findAxes()
	if s.Main = s.Chosen; len(s.Main) == 0 {
		s.Main = s.defaultMetrics()
	}
	s.Caveats = s.caveatsOnSettings()
	s.compareAll()
	s.weighCosts()
	s.rankAll()
	s.Trends, s.Front, s.Checked = s.findTrends(), s.findFront(), s.checkClaims()
	s.Caveats = slices.Concat(s.Caveats, s.tuningCaveats(), s.caveatsOnRuns())
	for _, variation := range table.Variations {
		variant := Variant{Variation: variation.Variation}
		if variation.Table != nil {
			variant.Study = New(variation.Table, selection)
		}
		s.Variants = append(s.Variants, variant)
	}
	return s
}

func (s *Study) groupRuns() {
	type place struct {
		point int
		label string
	}
	groups := map[place]*Group{}
	for index, planned := range s.Table.Points {
		point := &Point{Point: planned}
		for _, choice := range planned.Algorithms {
			if labels := options.Labels(s.Table, planned, choice); s.Keeps(labels) {
				group := &Group{
					Point: point, Choice: choice, Labels: labels, Declared: s.Table.Declaration(choice.Use),
					Results: map[string]*Result{},
				}
				group.name = printedName(choice, group.Declared)
				groups[place{index, choice.Label}], point.Groups = group, append(point.Groups, group)
			}
		}
		if point.Groups != nil {
			s.Points, s.Groups = append(s.Points, point), append(s.Groups, point.Groups...)
		}
	}
	for _, run := range s.Table.Runs {
		if group := groups[place{run.Point, run.Algorithm}]; group != nil {
			group.Runs = append(group.Runs, run)
		}
	}
	for _, gap := range s.Table.Gaps {
		if group := groups[place{gap.Point, gap.Algorithm}]; group != nil {
			group.Missing++
		}
	}
	for _, rivals := range lists.GroupBy(s.Groups, func(group *Group) string { return s.Apart(group, s.Compare) }) {
		contest := &Contest{Groups: rivals, Rankings: map[string]*Ranking{}}
		for _, group := range rivals {
			group.Contest = contest
			if group.Labels[s.Compare] == s.Baseline {
				contest.Baseline = group
			}
		}
		s.Contests = append(s.Contests, contest)
	}
}

func (s *Study) summarise(group *Group, metric metrics.Metric) *Result {
	all := group.Values(metric.Name)
	finished := lists.Filter(all, isFinite)
	r := &Result{
		Mean: stats.Mean(finished).Within(metric.Range()), Median: stats.Median(all),
		Unfinished: len(all) - len(finished), Horizon: math.NaN(), Against: map[*Group]*Comparison{},
	}
	if metric.Flag {
		r.Mean = stats.Proportion(finished)
	}
	if r.Estimate = r.Median; metric.Flag || s.Statistic == options.Mean {
		r.Estimate = r.Mean
	}
	if r.Unfinished > 0 {
		unfinished := lists.Filter(group.Runs, func(run *runs.Run) bool { return !isFinite(run.Values[metric.Name]) })
		r.Horizon = slices.Min(lists.Map(unfinished, func(run *runs.Run) float64 { return run.Horizon(metric) }))
	}
	return r
}

// estimate applies the report's statistic to counts that are no metric.
func (s *Study) estimate(counts []float64) stats.Estimate {
	if s.Statistic == options.Mean {
		return stats.Mean(counts).Within(0, math.Inf(1))
	}
	return stats.Median(counts)
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// Dimensions lists what tells groups apart: the swept keys that move on their own, and the algorithm.
func (s *Study) Dimensions() []string { return append(s.Table.Dimensions(), options.AlgorithmKey) }

// Apart is the same for groups that differ only in these dimensions.
func (s *Study) Apart(group *Group, dimensions ...string) string {
	others := lists.Filter(s.Dimensions(), func(dimension string) bool { return !slices.Contains(dimensions, dimension) })
	return fmt.Sprintf("%q", lists.Map(others, func(dimension string) string { return group.Labels[dimension] }))
}

// Informative keeps the metrics that are other than 0 in some run.
func (s *Study) Informative(candidates []metrics.Metric) []metrics.Metric {
	all := RunsOf(s.Groups)
	return lists.Filter(candidates, func(metric metrics.Metric) bool {
		return slices.ContainsFunc(all, func(run *runs.Run) bool { return run.OK() && run.Values[metric.Name] != 0 })
	})
}

// Values returns a metric from each run that it applies to.
func (g *Group) Values(metric string) []float64 {
	var values []float64
	for _, run := range g.Runs {
		if value, applies := run.Values[metric]; applies {
			values = append(values, value)
		}
	}
	return values
}

// Name is what readers see of the algorithm.
func (g *Group) Name() string { return g.name }

// printedName prefers the user's name and then the user's label to the algorithm's own title.
func printedName(choice scenario.Choice, declared election.Declaration) string {
	if choice.Label != choice.Use {
		return cmp.Or(choice.Name, choice.Label)
	}
	return cmp.Or(choice.Name, describe.Current(declared).About.Title, choice.Label)
}

// Planned counts the runs that the group should have.
func (g *Group) Planned() int { return len(g.Runs) + g.Missing }

// Versus returns the group's comparison with the baseline. It is nil for the baseline, and where there is none.
func (g *Group) Versus(metric string) *Comparison {
	return g.Results[metric].Against[g.Contest.Baseline]
}

// Typical is the median of a metric over all the runs of some groups, or NaN. It describes their network.
func Typical(groups []*Group, metric string) float64 {
	values := lists.Map(groups, func(group *Group) []float64 { return group.Values(metric) })
	return stats.Median(slices.Concat(values...)).Value
}

// RunsOf returns the runs of these groups.
func RunsOf(groups []*Group) []*runs.Run {
	return slices.Concat(lists.Map(groups, func(group *Group) []*runs.Run { return group.Runs })...)
}

// GroupsAt returns the groups of these points.
func GroupsAt(points []*Point) []*Group {
	return slices.Concat(lists.Map(points, func(point *Point) []*Group { return point.Groups })...)
}

// PointsOf returns the points of these groups, each once.
func PointsOf(groups []*Group) []*Point {
	return lists.Distinct(groups, func(group *Group) *Point { return group.Point })
}

// ByAlgorithm gathers the groups that have the same label.
func ByAlgorithm(groups []*Group) [][]*Group {
	return lists.GroupBy(groups, func(group *Group) string { return group.Label })
}
