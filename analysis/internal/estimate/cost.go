package estimate

import (
	"electsim/analysis/internal/metrics"
	"electsim/internal/tuning"
)

// CostMetric is what an algorithm pays for its results.
const CostMetric = "frame_rate"

// CostMargin is the ratio up to which a cost counts as no higher than a rival's, or than a budget.
const CostMargin = tuning.CostMargin

// weighCosts marks each comparison that is won with more frames. The tests must have been judged.
func (s *Study) weighCosts() {
	for _, group := range s.Groups {
		for other, cost := range group.Results[CostMetric].Against {
			for _, metric := range s.Table.Metrics {
				c := group.Results[metric.Name].Against[other]
				c.CostRatio = cost.MedianRatio
				if c.Verdict.Favours(metric) && sendsMore(group, other) {
					c.TradeOff, other.Results[metric.Name].Against[group].TradeOff = true, true
				}
			}
		}
	}
}

func sendsMore(group, other *Group) bool {
	ours, theirs := group.Results[CostMetric], other.Results[CostMetric]
	return ours.Against[other].Verdict == Higher && ours.Median.Value > CostMargin*theirs.Median.Value
}

// PaysToBeat reports whether a group's win over another is bought with more frames. A tuned algorithm that keeps to
// its budget pays no more than the other was allowed to.
func (g *Group) PaysToBeat(other *Group, metric metrics.Metric) bool {
	return g.Beats(other, metric) && g.Results[metric.Name].Against[other].TradeOff && !g.KeepsBudget()
}
