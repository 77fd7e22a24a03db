package estimate

import (
	"maps"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/internal/results"
)

// Variant is a study under other assumptions. Its Study is nil if the variation was skipped.
type Variant struct {
	results.Variation
	Study *Study
}

// Tried returns the variants that were run.
func (s *Study) Tried() []Variant {
	return lists.Filter(s.Variants, func(variant Variant) bool { return variant.Study != nil })
}

// Counterpart returns the variant's group with the same labels as one of the base study, or nil.
func (v Variant) Counterpart(group *Group) *Group {
	i := slices.IndexFunc(v.Study.Groups, func(other *Group) bool { return maps.Equal(other.Labels, group.Labels) })
	if i < 0 {
		return nil
	}
	return v.Study.Groups[i]
}

// Verdict is what the variant says of one of the base study's comparisons.
func (v Variant) Verdict(group, other *Group, metric string) Verdict {
	if ours := v.Counterpart(group); ours != nil && ours.Results[metric] != nil {
		if c := ours.Results[metric].Against[v.Counterpart(other)]; c != nil && c.Verdict != "" {
			return c.Verdict
		}
	}
	return TooFewRuns
}

// Exception is a variation under which a leader is not significantly better than a group that was behind it.
type Exception struct {
	Variant       Variant
	Leader, Rival *Group
	// Reversed means that the rival is significantly better there.
	Reversed bool
}

// Exceptions puts each contest's outcome on a metric to the test of the variations.
func (s *Study) Exceptions(metric metrics.Metric) []Exception {
	var found []Exception
	for _, variant := range s.Tried() {
		for _, contest := range s.Contests {
			ranking := contest.Rankings[metric.Name]
			for _, rival := range ranking.Behind {
				if verdict := variant.Verdict(ranking.Leader(), rival, metric.Name); !verdict.Favours(metric) {
					found = append(found, Exception{variant, ranking.Leader(), rival, verdict.Decided()})
				}
			}
		}
	}
	return found
}
