package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// quotes gives every number of a study for prose to quote, whether or not a table shows it.
func (s *study) quotes(prefix string) []document.Quotes {
	if s.name != "" {
		prefix += "/" + markup.Slug(s.name)
	}
	quoted := metrics.Union(s.Main, lists.Filter(s.Table.Metrics, func(metric metrics.Metric) bool {
		return slices.ContainsFunc(s.Groups, func(g *estimate.Group) bool { return g.Results[metric.Name].Median.N > 0 })
	})...)
	var metricSpelling keySpelling
	spellings := make([]keySpelling, 1+len(s.Table.SweptKeys))
	return lists.Map(s.Groups, func(group *estimate.Group) document.Quotes {
		key := prefix
		for i, label := range slices.Concat([]string{group.Label}, group.Point.Labels) {
			key += "/" + spellings[i].of(label)
		}
		own := document.Quotes{About: s.describe(group)}
		for _, metric := range quoted {
			own.List = append(own.List, s.quote(key+"/"+metricSpelling.of(metric.Name), group, metric)...)
		}
		return own
	})
}

// quote gives the report's statistic under the key and, but for a flag, the median under KEY/median.
func (s *study) quote(key string, group *estimate.Group, metric metrics.Metric) []document.Quote {
	result := group.Results[metric.Name]
	written := func(key, value, spread, runs string) document.Quote {
		return document.Quote{
			Key: key, Value: value, Interval: words(value, spread), Runs: runs, Ratio: table.Blank, Test: table.Blank,
			Percent: metric.Share && !metric.Flag && value != table.Blank && value != never,
		}
	}
	value, spread := s.written(group, metric)
	shown := written(key, value, spread, fmt.Sprintf("%d/%d", result.Mean.N, group.Planned()))
	value, spread = s.writtenMedian(group, metric)
	median := written(key+"/median", value, spread, finished(result))
	if c := group.Versus(metric.Name); c != nil && c.Pairs() > 0 {
		shown.Ratio, shown.Test = s.writtenRatio(c.Ratio), s.Lang.P(c.Holm, stats.Alpha)
		median.Ratio, median.Test = s.writtenRatio(c.MedianRatio), fmt.Sprintf("%d/%d", c.Wins, c.Pairs())
	}
	if metric.Flag {
		return []document.Quote{shown}
	}
	return []document.Quote{shown, median}
}

func keyPattern(s *study) string {
	if s.name != "" {
		return "NAME/STUDY/ALGORITHM/SWEPT VALUES/METRIC"
	}
	keys := lists.Map(s.Table.SweptKeys, func(key string) string { return strings.ToUpper(markup.Slug(key)) })
	return strings.Join(slices.Concat([]string{"NAME", "ALGORITHM"}, keys, []string{"METRIC"}), "/")
}

// keySpelling gives each label of one dimension its own spelling in keys.
type keySpelling struct {
	known map[string]string
	taken markup.Slugs
}

var typeable = regexp.MustCompile(`^[A-Za-z0-9._+-]+$`)

// of keeps a label that can be typed in LaTeX as it is. Another's slug is put in brackets, apart from those.
func (k *keySpelling) of(label string) string {
	if typeable.MatchString(label) {
		return label
	}
	if k.known == nil {
		k.known, k.taken = map[string]string{}, markup.Slugs{}
	}
	if k.known[label] == "" {
		k.known[label] = "(" + k.taken.New(label) + ")"
	}
	return k.known[label]
}
