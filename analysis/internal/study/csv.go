package study

import (
	"cmp"
	"slices"
	"strconv"

	"electsim/internal/table"
)

// WantedWidth is the half interval, as a share of the median, that the report says how many runs would give.
const WantedWidth = 0.1

func (s *Study) head(columns ...string) [][]string {
	return [][]string{slices.Concat(s.Set.SweptKeys, columns)}
}

// Summary returns the records of summary.csv.
func (s *Study) Summary() [][]string {
	records := s.head("algorithm", "metric", "n", "mean", "ci_low", "ci_high", "runs",
		"median", "median_low", "median_high", "unfinished", "runs_for_10_percent")
	for _, group := range s.Groups {
		for _, metric := range s.All {
			r := group.Results[metric.Name]
			records = append(records, slices.Concat(group.Point.Labels, []string{group.Label, metric.Name}, table.Data(
				float64(r.Mean.N), r.Mean.Value, r.Mean.Low, r.Mean.High, float64(len(group.Runs)),
				r.Median.Value, r.Median.Low, r.Median.High, float64(r.Unfinished), r.Median.RunsFor(WantedWidth))))
		}
	}
	return records
}

// Comparisons returns the records of comparisons.csv.
func (s *Study) Comparisons() [][]string {
	records := s.head("algorithm", "baseline", "metric", "pairs", "difference", "ci_low", "ci_high", "p", "p_holm",
		"wins", "losses", "ties", "verdict", "median", "baseline_median", "median_ratio")
	for _, group := range s.Groups {
		for _, metric := range s.All {
			c := group.Results[metric.Name].Versus
			if c == nil {
				continue
			}
			d := c.Difference
			records = append(records, slices.Concat(group.Point.Labels, []string{group.Label, s.Baseline, metric.Name},
				table.Data(float64(d.N), d.Value, d.Low, d.High, c.P, c.Holm, float64(c.Wins), float64(c.Losses), float64(c.Ties)),
				[]string{string(c.Verdict)}, table.Data(c.Ours, c.Theirs, c.MedianRatio())))
		}
	}
	return records
}

// TrendRecords returns the records of trends.csv. The swept keys are those of a trend's first point.
func (s *Study) TrendRecords() [][]string {
	records := s.head("algorithm", "metric", "along", "from", "to", "median_from", "median_to", "p", "p_holm", "shape", "power")
	axes := s.Axes
	if main := s.MainAxis(); main != nil {
		axes = AppendNew(slices.Clip(axes), main)
	}
	for _, axis := range axes {
		for _, metric := range s.Main {
			for _, t := range s.Trends(axis, metric) {
				first, last := t.Groups[0], t.Groups[len(t.Groups)-1]
				power := ""
				if t.Power != 0 {
					power = strconv.Itoa(t.Power)
				}
				records = append(records, slices.Concat(
					first.Point.Labels, []string{first.Label, metric.Name, cmp.Or(axis.Measure, axis.Key)},
					table.Data(axis.X[first.Point], axis.X[last.Point], first.Results[metric.Name].Median.Value,
						last.Results[metric.Name].Median.Value, t.Ends.P, t.Ends.Holm),
					[]string{string(t.Shape), power}))
			}
		}
	}
	return records
}
