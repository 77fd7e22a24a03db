package runs

import (
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// Value returns a run's outcome by a metric. It is +Inf if the run is unfinished, and not ok if the value is missing.
func (r *Run) Value(metric metrics.Metric) (value float64, ok bool) {
	value, ok = r.Metrics[metric.Name]
	switch {
	case !metric.FinishLine():
		return value, ok
	case !r.OK():
		// A panic or a storm reaches no finish line. It earns no long life for the batteries either.
		blamed := r.Record.Outcome != results.PartFailed && metric.Finish != metrics.FirstDeath
		return math.Inf(1), blamed && r.expects(metric.Finish, r.standIn)
	case !r.expects(metric.Finish, r.Metrics):
		// A line that is crossed by luck in some runs would be judged on those runs alone.
		return 0, false
	case !ok:
		return math.Inf(1), true
	}
	return value, true
}

// expects reports whether the run should reach a moment.
func (r *Run) expects(finish metrics.Finish, values map[string]float64) bool {
	details := r.Details
	details.Promise = metrics.Aim(details.Promise, r.Record.Algorithm.Params)
	return finish.Expected(&details, values)
}

// Horizon returns the time that an unfinished run is known to exceed by a metric, or NaN if the metric is no time.
func (r *Run) Horizon(metric metrics.Metric) float64 {
	settings := &r.Record.Settings
	length := (settings.Duration - settings.Start).Std()
	switch {
	case metric.Unit != "s" || !metric.FinishLine():
		return math.NaN()
	case metric.Finish == metrics.FirstDeath:
		return settings.Duration.Std().Seconds()
	case metric.Finish == metrics.Recovery:
		return r.Details.Unrecovered
	case metric.Name == "agreed_lasting_s":
		return (length - metrics.LastingSpan(length)).Seconds()
	}
	return length.Seconds()
}

// describeFailures gives each failed run what it takes to tell which finish lines it missed, since it has no
// metrics of its own: the promise of its algorithm's other runs, and the metrics of a run in the same settings.
func (s *Set) describeFailures() {
	promises, standIns := map[group]election.Promise{}, map[int]map[string]float64{}
	for _, run := range s.Runs {
		if run.OK() {
			promises[group{run.Point, run.Algorithm}] = run.Details.Promise
			if standIns[run.Point] == nil || run.Metrics["leader_crashes"] > 0 {
				standIns[run.Point] = run.Metrics
			}
		}
	}
	for _, run := range s.Runs {
		if run.OK() {
			continue
		}
		run.standIn, run.Details.Promise = standIns[run.Point], promises[group{run.Point, run.Algorithm}]
		place := slices.IndexFunc(s.Algorithms, func(d election.Declaration) bool { return d.Name == run.Record.Algorithm.Use })
		if run.Details.Promise == "" && place >= 0 {
			run.Details.Promise = s.Algorithms[place].Promise
		}
	}
}

// Metrics lists the metrics of the set, in the order of runs.csv.
func (s *Set) Metrics() []metrics.Metric {
	all := metrics.All(s.Kinds...)
	for _, key := range s.Notes {
		all = append(all, metrics.OfNote(key)...)
	}
	return all
}

// listNotes lists the keys of the runs' notes, and warns where there are too many.
func (s *Set) listNotes() {
	for _, run := range s.Runs {
		s.Notes = append(s.Notes, run.Details.Notes...)
	}
	slices.Sort(s.Notes)
	s.Notes = slices.Compact(s.Notes)
	if len(s.Notes) >= metrics.MostNotes {
		s.Notes = s.Notes[:metrics.MostNotes]
		s.warn(lang.Warning("many-notes", "Only %d keys of the algorithms' notes become metrics.", metrics.MostNotes))
	}
}
