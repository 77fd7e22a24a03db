package study

import (
	"slices"
	"strconv"

	"electsim/internal/table"
)

// Summary returns the records of summary.csv, which holds means whatever the tables show.
func (s *Study) Summary() [][]string {
	records := [][]string{slices.Concat(s.Set.SweptKeys, []string{"algorithm", "metric", "n", "mean", "ci_low", "ci_high", "runs"})}
	for _, group := range s.Groups {
		for _, metric := range s.All {
			mean := group.Results[metric.Name].Mean
			records = append(records, slices.Concat(group.Point.Labels, []string{group.Label, metric.Name},
				table.Data(float64(mean.N), mean.Value, mean.Low, mean.High), []string{strconv.Itoa(len(group.Runs))}))
		}
	}
	return records
}

// Comparisons returns the records of comparisons.csv.
func (s *Study) Comparisons() [][]string {
	records := [][]string{slices.Concat(s.Set.SweptKeys,
		[]string{"algorithm", "baseline", "metric", "pairs", "difference", "ci_low", "ci_high", "p", "p_holm"})}
	for _, group := range s.Groups {
		for _, metric := range s.All {
			if c := group.Results[metric.Name].Versus; c != nil {
				d := c.Difference
				records = append(records, slices.Concat(group.Point.Labels, []string{group.Label, s.Baseline, metric.Name},
					table.Data(float64(d.N), d.Value, d.Low, d.High, c.P, c.Holm)))
			}
		}
	}
	return records
}
