package chapter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// quotes gives every number of a study's tables, for prose to quote. Its keys start with prefix.
func quotes(s *wording.Study, prefix string, shown []metrics.Metric) []document.Quotes {
	var all []document.Quotes
	spellings := make([]keySpelling, 1+len(s.Set.SweptKeys))
	for _, group := range s.Groups {
		key := prefix
		for i, label := range slices.Concat([]string{group.Label}, group.Point.Labels) {
			key += "/" + spellings[i].of(label)
		}
		own := document.Quotes{About: s.Describe(group)}
		for _, metric := range shown {
			own.List = append(own.List, quote(s, key+"/"+metric.Name, group, metric)...)
		}
		all = append(all, own)
	}
	return all
}

// quote gives the estimate that programs read and, but for a flag, the median.
func quote(s *wording.Study, key string, group *study.Group, metric metrics.Metric) []document.Quote {
	result := group.Results[metric.Name]
	written := func(key, value, spread, runs string) document.Quote {
		return document.Quote{
			Key: key, Value: value, Interval: wording.Words(value, spread), Runs: runs, Ratio: table.Blank, Test: table.Blank,
			Percent: metric.Share && !metric.Flag && value != table.Blank && value != wording.Never,
		}
	}
	value, spread := s.WrittenMedian(result.Median, metric, result.Horizon)
	median := written(key+"/median", value, spread, tabulate.Finished(result))
	switch {
	case metric.Flag:
		value, spread = tabulate.Count(group, metric), ""
	case s.Statistic != study.Median:
		value, spread = s.WrittenMean(result.Mean, metric)
	}
	quoted := written(key, value, spread, fmt.Sprintf("%d/%d", result.Mean.N, group.Planned()))
	if c := result.Versus; c != nil && c.Pairs() > 0 {
		quoted.Ratio, quoted.Test = s.WrittenRatio(s.QuotedRatio(c)), s.Lang.P(c.Holm, stats.Alpha)
		median.Ratio, median.Test = s.WrittenRatio(c.MedianRatio()), fmt.Sprintf("%d/%d", c.Wins, c.Pairs())
	}
	if metric.Flag {
		return []document.Quote{quoted}
	}
	return []document.Quote{quoted, median}
}

func keyPattern(s *wording.Study) string {
	if s.Part != "" {
		return "NAME/STUDY/ALGORITHM/SWEPT VALUES/METRIC"
	}
	parts := []string{"NAME", "ALGORITHM"}
	for _, key := range s.Set.SweptKeys {
		parts = append(parts, strings.ToUpper(markup.Slug(key)))
	}
	return strings.Join(append(parts, "METRIC"), "/")
}

// keySpelling gives each label of one dimension its own spelling in keys.
type keySpelling struct {
	known map[string]string
	taken markup.Slugs
}

var typeable = regexp.MustCompile(`^[A-Za-z0-9._+-]+$`)

// of keeps a label that can be typed in LaTeX as it is. Another's slug is marked, to keep it apart from those.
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
