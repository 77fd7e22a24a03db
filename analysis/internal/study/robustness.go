package study

import (
	"cmp"
	"slices"

	"electsim/internal/results"
)

// Variant is a study under other assumptions. Its Study is nil if the variation was skipped.
type Variant struct {
	results.Variation
	Study *Study
}

// Counterpart returns the variant's group with the same labels as one of the base study, or nil.
func (v Variant) Counterpart(group *Group) *Group {
	if v.Study == nil {
		return nil
	}
	for _, point := range v.Study.Points {
		if slices.Equal(point.Labels, group.Point.Labels) {
			return point.Group(group.Label)
		}
	}
	return nil
}

// Verdict is what the variant says of one of the base study's comparisons.
func (v Variant) Verdict(group *Group, metric string) Verdict {
	other := v.Counterpart(group)
	if other == nil || other.Results[metric] == nil || other.Results[metric].Versus == nil {
		return ""
	}
	return other.Results[metric].Versus.Verdict
}

// Robustness returns the records of robustness.csv.
func (s *Study) Robustness(variants []Variant) [][]string {
	records := [][]string{slices.Concat([]string{"variation"}, s.Set.SweptKeys,
		[]string{"algorithm", "baseline", "metric", "verdict", "base_verdict"})}
	for _, variant := range variants {
		for _, group := range s.Groups {
			for _, metric := range s.All {
				base := group.Results[metric.Name].Versus
				if variant.Study == nil || base == nil || base.Verdict == "" {
					continue
				}
				verdict := cmp.Or(variant.Verdict(group, metric.Name), TooFewRuns)
				records = append(records, slices.Concat([]string{variant.Label}, group.Point.Labels,
					[]string{group.Label, s.Baseline, metric.Name, string(verdict), string(base.Verdict)}))
			}
		}
	}
	return records
}
