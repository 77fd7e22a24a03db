// Package options checks what the user asks of a report, in a scenario's report block or with flags, against what
// the runs hold.
package options

import (
	"cmp"
	"maps"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// The two dimensions of a table beside the swept keys.
const (
	AlgorithmKey = "algorithm"
	MetricKey    = "metric"
)

// The statistics of which a report uses one throughout.
const (
	Mean   = "mean"
	Median = "median"
)

// What curves can be drawn against, beside the swept keys.
const (
	Degree  = "degree"
	Density = "density"
)

// Options are a report's choices, checked and with their defaults filled in.
type Options struct {
	Selection
	Presentation
}

// Selection says what is worked out.
type Selection struct {
	// Chosen are the metrics that the user named.
	Chosen []metrics.Metric
	// Compare is the dimension whose values are tested against each other: algorithm, or a swept key.
	Compare string
	// Baseline is one of those values. It is empty when there is nothing to compare.
	Baseline  string
	Statistic string
	// Against is a swept key, Degree, Density or empty.
	Against string
	// Tradeoff is empty, or the metrics along the horizontal and the vertical axis.
	Tradeoff []metrics.Metric
	// Filter holds the labels that are kept, for each dimension that is filtered.
	Filter map[string][]string
	Claims []Claim
}

// Presentation says how it is shown.
type Presentation struct {
	Lang lang.Lang
	Name string
	// Rows and Columns name dimensions. Rows is empty when the user left it open.
	Rows    []string
	Columns string
	// TwoColumns sets the LaTeX for a paper.
	TwoColumns bool
}

// Resolve checks a report block against a table of runs. A fault in the block is an *Error.
func Resolve(table *runs.Table, block scenario.Report) (Options, error) {
	var o Options
	for _, resolve := range []func(*runs.Table, scenario.Report) error{
		o.resolvePresentation, o.resolveKeys, o.resolveMetrics, o.resolveFilter, o.resolveBaseline, o.resolveClaims,
	} {
		if err := resolve(table, block); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (p *Presentation) resolvePresentation(table *runs.Table, block scenario.Report) error {
	language, err := choose("lang", cmp.Or(block.Lang, string(lang.English)), lang.Codes())
	if err != nil {
		return err
	}
	p.Lang, p.Name = lang.Lang(language), cmp.Or(block.Name, table.Name)
	const oneColumn, twoColumns = "one-column", "two-column"
	layout, err := choose("layout", cmp.Or(block.Layout, oneColumn), []string{oneColumn, twoColumns})
	if err != nil {
		return err
	}
	p.TwoColumns = layout == twoColumns
	dimensions := append(table.Dimensions(), AlgorithmKey, MetricKey)
	if p.Rows, err = chooseAll("rows", block.Rows, dimensions); err != nil {
		return err
	}
	columns := MetricKey
	for _, dimension := range dimensions {
		if !slices.Contains(p.Rows, dimension) {
			columns = dimension
		}
	}
	if p.Columns, err = choose("columns", cmp.Or(block.Columns, columns), dimensions); err != nil {
		return err
	}
	if slices.Contains(p.Rows, p.Columns) {
		return refuse("rows", p.Columns+" makes the columns, so it cannot make rows too; choose other columns")
	}
	return nil
}

func (s *Selection) resolveKeys(table *runs.Table, block scenario.Report) (err error) {
	if s.Statistic, err = choose("statistic", cmp.Or(block.Statistic, Median), []string{Mean, Median}); err != nil {
		return err
	}
	if block.Against != "" {
		s.Against, err = choose("against", block.Against, slices.Concat(table.SweptKeys, []string{Degree, Density}))
		if err != nil {
			return err
		}
	}
	lacksArea := func(point runs.Point) bool { return point.Area() == 0 }
	switch {
	case s.Against != "" && len(table.SweptKeys) == 0:
		return refuse("against", "curves need a sweep")
	case s.Against == Density && slices.ContainsFunc(table.Points, lacksArea):
		return refuse("against", "density needs a mobility model with an area; degree is measured in any network")
	}
	s.Compare, err = choose("compare", cmp.Or(block.Compare, AlgorithmKey), append(table.Dimensions(), AlgorithmKey))
	return err
}

// knownMetrics names those of a table. Only runs tell what an algorithm notes, so without any a wanted note is trusted.
func knownMetrics(table *runs.Table, wanted []string) []string {
	known := lists.Map(table.Metrics, func(metric metrics.Metric) string { return metric.Name })
	for _, word := range splitLists(wanted) {
		if _, isNote := metrics.NoteOf(word); isNote && len(table.Runs) == 0 {
			known = append(known, word)
		}
	}
	return known
}

func (s *Selection) resolveMetrics(table *runs.Table, block scenario.Report) error {
	known := knownMetrics(table, slices.Concat(block.Metrics, block.Tradeoff))
	names, err := chooseAll("metrics", block.Metrics, known)
	if err != nil {
		return err
	}
	s.Chosen = metrics.Named(names...)
	names, err = chooseAll("tradeoff", block.Tradeoff, known)
	if err != nil || len(names) == 0 {
		return err
	}
	s.Tradeoff = metrics.Named(names...)
	if len(names) != 2 || s.Tradeoff[0].Better == metrics.Neither || s.Tradeoff[1].Better == metrics.Neither {
		return refuse("tradeoff", "name two metrics that each have a better end, such as message_rate and recovery_s")
	}
	return nil
}

func (s *Selection) resolveFilter(table *runs.Table, block scenario.Report) (err error) {
	if s.Filter, err = matchFilter("filter", table, block.Filter); err == nil && s.labels(table, AlgorithmKey) == nil {
		return refuse("filter", "no run has all of these values")
	}
	return err
}

// matchFilter spells a filter's dimensions and labels as the table does.
func matchFilter(key string, table *runs.Table, written map[string]units.List) (map[string][]string, error) {
	filter := map[string][]string{}
	for _, word := range slices.Sorted(maps.Keys(written)) {
		dimension, err := choose(key, word, slices.Concat(table.SweptKeys, []string{AlgorithmKey}))
		if err != nil {
			return nil, err
		}
		for _, wanted := range written[word] {
			labels, err := matchLabels(key, wanted, allLabels(table, dimension))
			if err != nil {
				return nil, err
			}
			filter[dimension] = append(filter[dimension], labels...)
		}
	}
	return filter, nil
}

// allLabels lists the values of a dimension, with the algorithms that tuning has left without runs.
func allLabels(table *runs.Table, dimension string) []string {
	labels := new(Selection).labels(table, dimension)
	for _, point := range table.Points {
		for _, tuned := range point.Tuned {
			labels = lists.AppendNew(labels, Labels(table, point, scenario.Choice{Label: tuned.Algorithm})[dimension])
		}
	}
	return labels
}

// resolveBaseline falls back on the first value when none is named or the filter drops it.
func (s *Selection) resolveBaseline(table *runs.Table, block scenario.Report) (err error) {
	kept := s.labels(table, s.Compare)
	switch {
	case block.Baseline != "":
		s.Baseline, err = matchLabel("baseline", block.Baseline, kept)
	case s.Compare == AlgorithmKey && slices.Contains(kept, table.Baseline):
		s.Baseline = table.Baseline
	default:
		s.Baseline = kept[0]
	}
	if len(kept) == 1 {
		s.Baseline = ""
	}
	return err
}

// labels lists the values of a dimension that the filter keeps.
func (s *Selection) labels(table *runs.Table, dimension string) []string {
	var labels []string
	for _, point := range table.Points {
		for _, choice := range point.Algorithms {
			if own := Labels(table, point, choice); s.Keeps(own) {
				labels = lists.AppendNew(labels, own[dimension])
			}
		}
	}
	return labels
}

// Labels places an algorithm at a point, by its label for each swept key and for AlgorithmKey.
func Labels(table *runs.Table, point runs.Point, choice scenario.Choice) map[string]string {
	labels := map[string]string{AlgorithmKey: choice.Label}
	for i, key := range table.SweptKeys {
		labels[key] = point.Labels[i]
	}
	return labels
}

// Keeps reports whether the filter keeps what has these Labels.
func (s *Selection) Keeps(labels map[string]string) bool {
	for key, kept := range s.Filter {
		if !slices.Contains(kept, labels[key]) {
			return false
		}
	}
	return true
}
