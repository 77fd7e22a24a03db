package estimate

import (
	"cmp"
	"maps"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
)

// Outage is the metric whose causes are its own parts.
const Outage = "outage"

// OutageParts name the metrics that add up to it.
var OutageParts = []string{"outage_gone", "outage_none", "outage_rival", "outage_stale"}

// Cause is one thing that a metric is made of: a wait, as `electsim explain` names it, or one of the OutageParts.
type Cause struct {
	Name  string
	Share float64
}

// Causes returns the largest first, or nil if the metric has none. A share is the mean of the finished runs' shares,
// so that one long run does not speak for all.
func (g *Group) Causes(metric metrics.Metric) []Cause {
	sums, counted := map[string]float64{}, 0.0
	for _, run := range g.Runs {
		parts, whole := partsOf(run, metric.Name), run.Values[metric.Name]
		if len(parts) == 0 || !isFinite(whole) || whole == 0 {
			continue
		}
		counted++
		for name, part := range parts {
			sums[name] += part / whole
		}
	}
	var causes []Cause
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		if sums[name] > 0 {
			causes = append(causes, Cause{name, sums[name] / counted})
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Share, a.Share) })
	return causes
}

func partsOf(run *runs.Run, metric string) map[string]float64 {
	if metric != Outage {
		return run.Details.Causes[metric]
	}
	parts := map[string]float64{}
	for _, name := range OutageParts {
		parts[name] = run.Values[name]
	}
	return parts
}

// HelloShare is the median share of hellos among the frames of a whole run, or NaN.
func (g *Group) HelloShare() float64 {
	sent := lists.Filter(g.Runs, func(run *runs.Run) bool { return run.Values["frames"] > 0 })
	return stats.Median(lists.Map(sent, func(run *runs.Run) float64 {
		return run.Values["hello_frames"] / run.Values["frames"]
	})).Value
}
