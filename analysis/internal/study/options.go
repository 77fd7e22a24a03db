package study

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// The two dimensions of a table beside the swept keys.
const (
	AlgorithmKey = "algorithm"
	MetricKey    = "metric"
)

// The statistics that a user can ask for. Without one, people get medians and programs means.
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
	Lang lang.Lang
	Name string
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
	// Rows and Columns name dimensions. Rows is empty when the user left it open.
	Rows    []string
	Columns string
	// Filter holds the labels that are kept, for each dimension that is filtered.
	Filter map[string][]string
}

// Resolve checks a report block against what a set holds. Its errors name the block's keys.
func Resolve(set *runs.Set, block scenario.Report) (Options, error) {
	o := Options{Name: cmp.Or(block.Name, set.Name)}
	language, err := choose("lang", cmp.Or(block.Lang, string(lang.English)), lang.Codes())
	if err != nil {
		return o, err
	}
	o.Lang = lang.Lang(language)
	for _, resolve := range []func(*runs.Set, scenario.Report) error{
		o.resolveWords, o.resolveMetrics, o.resolveLayout, o.resolveFilter, o.resolveBaseline,
	} {
		if err := resolve(set, block); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o *Options) resolveWords(set *runs.Set, block scenario.Report) (err error) {
	if block.Statistic != "" {
		o.Statistic, err = choose("statistic", block.Statistic, []string{Mean, Median})
		if err != nil {
			return err
		}
	}
	if block.Against != "" {
		o.Against, err = choose("against", block.Against, slices.Concat(set.SweptKeys, []string{Degree, Density}))
		if err != nil {
			return err
		}
	}
	hasNoArea := func(point results.Point) bool { return math.IsNaN(density(point.Settings)) }
	switch {
	case o.Against != "" && len(set.SweptKeys) == 0:
		return refuse("against", "curves need a sweep")
	case o.Against == Density && slices.ContainsFunc(set.Points, hasNoArea):
		return refuse("against", "density needs a mobility model with an area; degree is measured in any network")
	}
	o.Compare, err = choose("compare", cmp.Or(block.Compare, AlgorithmKey), append(Dimensions(set), AlgorithmKey))
	return err
}

// Dimensions lists the swept keys but those that only move with another.
func Dimensions(set *runs.Set) []string {
	return slices.DeleteFunc(slices.Clone(set.SweptKeys), func(key string) bool { return set.Linked[key] != "" })
}

// OptionError is a fault in one key of a report block, or in the flag of that name.
type OptionError struct {
	Key, Problem string
	Flag         bool
}

func (e *OptionError) Error() string {
	if e.Flag {
		return "--" + e.Key + ": " + e.Problem
	}
	return "report." + e.Key + ": " + e.Problem
}

func refuse(key, problem string) error {
	return badinput.Mark(&OptionError{Key: key, Problem: problem})
}

// choose finds a word among the choices, whatever its case.
func choose(key, word string, choices []string) (string, error) {
	word = strings.TrimSpace(word)
	if slices.Contains(choices, word) {
		return word, nil
	}
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, word) }); i >= 0 {
		return choices[i], nil
	}
	return "", refuse(key, `there is no "`+word+`"; `+badinput.Suggest(word, choices))
}

// chooseAll is choose for a list, whose entries may themselves be lists with commas.
func chooseAll(key string, words, choices []string) ([]string, error) {
	var chosen []string
	for _, word := range splitLists(words) {
		choice, err := choose(key, word, choices)
		if err != nil {
			return nil, err
		}
		chosen = AppendNew(chosen, choice)
	}
	return chosen, nil
}

func splitLists(lists []string) []string {
	var words []string
	for word := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if strings.TrimSpace(word) != "" {
			words = append(words, strings.TrimSpace(word))
		}
	}
	return words
}

// AppendNew appends an item that the list lacks.
func AppendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Union appends the metrics that a list lacks.
func Union(list []metrics.Metric, more ...metrics.Metric) []metrics.Metric {
	list = slices.Clip(list)
	for _, metric := range more {
		if !Among(list, metric.Name) {
			list = append(list, metric)
		}
	}
	return list
}

// Among reports whether a list has the metric of this name.
func Among(list []metrics.Metric, name string) bool {
	return slices.ContainsFunc(list, func(metric metrics.Metric) bool { return metric.Name == name })
}

func (o *Options) resolveMetrics(set *runs.Set, block scenario.Report) error {
	var known []string
	for _, metric := range set.Metrics() {
		known = append(known, metric.Name)
	}
	if len(set.Runs) == 0 {
		// Only runs tell what an algorithm notes.
		for _, word := range splitLists(slices.Concat(block.Metrics, block.Tradeoff)) {
			if _, isNote := metrics.NoteOf(word); isNote {
				known = append(known, word)
			}
		}
	}
	names, err := chooseAll("metrics", block.Metrics, known)
	if err != nil {
		return err
	}
	o.Chosen = Lookup(names...)
	names, err = chooseAll("tradeoff", block.Tradeoff, known)
	if err != nil || len(names) == 0 {
		return err
	}
	o.Tradeoff = Lookup(names...)
	if len(names) != 2 || o.Tradeoff[0].Better == metrics.Neither || o.Tradeoff[1].Better == metrics.Neither {
		return refuse("tradeoff", "name two metrics that each have a better end, such as message_rate and recovery_s")
	}
	return nil
}

// Lookup returns the metrics of these names, leaving out what is not one.
func Lookup(names ...string) []metrics.Metric {
	var found []metrics.Metric
	for _, name := range names {
		if metric, ok := metrics.Lookup(name); ok {
			found = append(found, metric)
		}
	}
	return found
}

func (o *Options) resolveLayout(set *runs.Set, block scenario.Report) (err error) {
	dimensions := append(Dimensions(set), AlgorithmKey, MetricKey)
	if o.Rows, err = chooseAll("rows", block.Rows, dimensions); err != nil {
		return err
	}
	columns := MetricKey
	for _, dimension := range dimensions {
		if !slices.Contains(o.Rows, dimension) {
			columns = dimension
		}
	}
	if o.Columns, err = choose("columns", cmp.Or(block.Columns, columns), dimensions); err != nil {
		return err
	}
	if slices.Contains(o.Rows, o.Columns) {
		return refuse("rows", o.Columns+" makes the columns, so it cannot make rows too; choose other columns")
	}
	return nil
}

func (o *Options) resolveFilter(set *runs.Set, block scenario.Report) error {
	o.Filter = map[string][]string{}
	for _, word := range slices.Sorted(maps.Keys(block.Filter)) {
		key, err := choose("filter", word, slices.Concat(set.SweptKeys, []string{AlgorithmKey}))
		if err != nil {
			return err
		}
		for _, wanted := range block.Filter[word] {
			labels, err := matchLabels(wanted, labelsOf(set, key))
			if err != nil {
				return err
			}
			o.Filter[key] = append(o.Filter[key], labels...)
		}
	}
	if len(o.keptPoints(set)) == 0 {
		return refuse("filter", "no run has all of these values")
	}
	return nil
}

// matchLabels reads wanted as one label, which may hold commas, or else as a list of them.
func matchLabels(wanted string, labels []string) ([]string, error) {
	if label, err := matchLabel("filter", wanted, labels); err == nil {
		return []string{label}, nil
	}
	var matched []string
	for word := range strings.SplitSeq(wanted, ",") {
		label, err := matchLabel("filter", word, labels)
		if err != nil {
			return nil, err
		}
		matched = append(matched, label)
	}
	return matched, nil
}

// matchLabel also takes 250.0 for 250, 2 for 2s, and [1,9] for [1, 9].
func matchLabel(key, word string, labels []string) (string, error) {
	label, err := choose(key, word, labels)
	if err == nil {
		return label, nil
	}
	amount, amountErr := units.ParseDuration(word)
	for _, label := range labels {
		other, otherErr := units.ParseDuration(label)
		if amountErr == nil && otherErr == nil && amount == other || strings.ReplaceAll(word, " ", "") == strings.ReplaceAll(label, " ", "") {
			return label, nil
		}
	}
	return "", err
}

// resolveBaseline falls back on the first value when none is named or the filter drops it.
func (o *Options) resolveBaseline(set *runs.Set, block scenario.Report) (err error) {
	var kept []string
	for _, point := range o.keptPoints(set) {
		if k := slices.Index(set.SweptKeys, o.Compare); k >= 0 {
			kept = AppendNew(kept, point.Labels[k])
			continue
		}
		for _, choice := range point.Algorithms {
			kept = AppendNew(kept, choice.Label)
		}
	}
	switch {
	case block.Baseline != "":
		o.Baseline, err = matchLabel("baseline", block.Baseline, kept)
	case o.Compare == AlgorithmKey && slices.Contains(kept, set.Baseline):
		o.Baseline = set.Baseline
	default:
		o.Baseline = kept[0]
	}
	if len(kept) == 1 {
		o.Baseline = ""
	}
	return err
}

func labelsOf(set *runs.Set, key string) []string {
	var labels []string
	for _, point := range set.Points {
		if k := slices.Index(set.SweptKeys, key); k >= 0 {
			labels = AppendNew(labels, point.Labels[k])
			continue
		}
		for _, choice := range point.Algorithms {
			labels = AppendNew(labels, choice.Label)
		}
	}
	return labels
}

func (o *Options) keeps(key, label string) bool {
	kept, filtered := o.Filter[key]
	return !filtered || slices.Contains(kept, label)
}

// keptPoints returns what the filter leaves of the set's points, as yet without groups.
func (o *Options) keptPoints(set *runs.Set) []*Point {
	var points []*Point
	for index, point := range set.Points {
		point.Algorithms = slices.DeleteFunc(slices.Clone(point.Algorithms), func(c scenario.Choice) bool { return !o.keeps(AlgorithmKey, c.Label) })
		kept := len(point.Algorithms) > 0
		for k, key := range set.SweptKeys {
			kept = kept && o.keeps(key, point.Labels[k])
		}
		if kept {
			points = append(points, &Point{Point: point, Index: index})
		}
	}
	return points
}
