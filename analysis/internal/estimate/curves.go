package estimate

import (
	"maps"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/election"
)

// Step is a point of a cumulative distribution: Count of the values, or this Share of them, are at most Time.
type Step struct {
	Time, Share float64
	Count       int
}

func cumulative(counts map[float64]int) []Step {
	var steps []Step
	sum := 0
	for _, time := range slices.Sorted(maps.Keys(counts)) {
		sum += counts[time]
		steps = append(steps, Step{Time: time, Count: sum})
	}
	for i := range steps {
		steps[i].Share = float64(steps[i].Count) / float64(sum)
	}
	return lists.Filter(steps, func(step Step) bool { return isFinite(step.Time) })
}

// FinishTimes gives the share of the runs that had crossed a metric's finish line by each time.
func (g *Group) FinishTimes(metric string) []Step {
	counts := map[float64]int{}
	for _, time := range g.Values(metric) {
		counts[time]++
	}
	return cumulative(counts)
}

// ElectionTimes gives how long nodes stayed in an election, in all the runs together.
func (g *Group) ElectionTimes() []Step {
	counts := map[float64]int{}
	for _, run := range g.Runs {
		for _, bin := range run.Details.ElectionTimes {
			counts[bin.UpTo] += int(bin.Count)
		}
	}
	return cumulative(counts)
}

// Sample counts the nodes that name themselves at one time, and the components, each of which should have one.
type Sample struct {
	Time                float64
	Leaders, Components stats.Estimate
}

// Timeline estimates those counts over a group's runs, which all sample them at the same times.
func (s *Study) Timeline(group *Group) []Sample {
	timelines := lists.Map(group.Runs, func(run *runs.Run) metrics.Timeline { return run.Details.Timeline })
	var samples []Sample
	for i := 0; ; i++ {
		timelines = lists.Filter(timelines, func(t metrics.Timeline) bool { return i < len(t.Leaders) })
		if timelines == nil {
			return samples
		}
		samples = append(samples, Sample{
			Time:       timelines[0].From + float64(i)*timelines[0].Step,
			Leaders:    s.estimate(lists.Map(timelines, func(t metrics.Timeline) float64 { return float64(t.Leaders[i]) })),
			Components: s.estimate(lists.Map(timelines, func(t metrics.Timeline) float64 { return float64(t.Components[i]) })),
		})
	}
}

// Formula sets an algorithm's own prediction, worked out on each run's graph, beside the messages that it counts.
type Formula struct {
	// Prediction is that of the first run, or nil if the group has no estimates.
	Prediction         *election.Prediction
	Predicted, Counted stats.Estimate
}

// Formula has no estimates unless the formula applies to every run, since the runs that it suits are no fair sample.
func (s *Study) Formula(group *Group) Formula {
	done := lists.Filter(group.Runs, (*runs.Run).OK)
	if done == nil || slices.ContainsFunc(done, func(run *runs.Run) bool { return run.Details.Prediction == nil }) {
		return Formula{nil, s.estimate(nil), s.estimate(nil)}
	}
	return Formula{
		done[0].Details.Prediction,
		s.estimate(lists.Map(done, func(run *runs.Run) float64 { return run.Details.Prediction.Messages })),
		s.estimate(lists.Map(done, func(run *runs.Run) float64 { return float64(run.Details.Counted) })),
	}
}
