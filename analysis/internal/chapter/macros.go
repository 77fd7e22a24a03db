package chapter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// quote gives the document every number of the tables, for prose to quote.
func (c *chapter) quote(d *document.Document) {
	parts := []string{"NAME", "ALGORITHM"}
	for _, key := range c.Set.SweptKeys {
		parts = append(parts, strings.ToUpper(markup.Slug(key)))
	}
	d.KeyPattern = strings.Join(append(parts, "METRIC"), "/")
	spellings := make([]keySpelling, 1+len(c.Set.SweptKeys))
	for _, group := range c.Groups {
		key := d.Prefix
		for i, label := range slices.Concat([]string{group.Label}, group.Point.Labels) {
			key += "/" + spellings[i].of(label)
		}
		quotes := document.Quotes{About: c.Describe(group)}
		for _, metric := range c.shown {
			cell, result := tabulate.Cell(c.Study, group, metric), group.Results[metric.Name]
			spread, _, _ := strings.Cut(cell.Spread, " (")
			q := document.Quote{
				Key: key + "/" + metric.Name, Value: cell.Value, Interval: strings.TrimSpace(cell.Value + " " + spread),
				Runs: fmt.Sprintf("%d/%d", result.Shown.N, group.Planned()), Ratio: table.Blank, Test: table.Blank,
				Percent: metric.Share && !study.IsVerdict(metric) && result.Shown.N > 0,
			}
			if versus := result.Versus; versus != nil && versus.Difference.N > 0 {
				q.Ratio, q.Test = cmp.Or(c.WrittenRatio(versus.Ratio), q.Ratio), c.Lang.P(versus.Holm, stats.Alpha)
			}
			quotes.List = append(quotes.List, q)
		}
		d.Quotes = append(d.Quotes, quotes)
	}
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
