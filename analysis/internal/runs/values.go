package runs

import (
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// listMetrics gives the table its columns, with one for each kind of message and three for each key of a note.
func (t *Table) listMetrics() {
	var kinds, notes []string
	addKinds := func(declared []election.Kind) {
		for _, kind := range declared {
			if !slices.Contains(kinds, kind.Name) {
				kinds = append(kinds, kind.Name)
			}
		}
	}
	for _, algorithm := range t.Algorithms {
		addKinds(algorithm.Kinds)
	}
	for _, run := range t.Runs {
		// An algorithm's parameters can give it more kinds than the plan declares.
		addKinds(run.Details.Kinds)
		notes = append(notes, run.Details.Notes...)
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	if len(notes) >= metrics.MostNotes {
		notes = notes[:metrics.MostNotes]
		t.warn(lang.Warning("many-notes", "Only %d keys of the algorithms' notes become metrics.", metrics.MostNotes))
	}
	t.Metrics = metrics.All(kinds...)
	for _, key := range notes {
		t.Metrics = append(t.Metrics, metrics.OfNote(key)...)
	}
}

// completeValues tells unfinished runs from missing values. A log gives no number for a moment that never came,
// whether or not that moment was to be expected.
func (t *Table) completeValues() {
	// A failed run has no metrics, so the other runs show which finish lines it missed.
	promises, sameSettings := map[group]election.Promise{}, map[int]map[string]float64{}
	for _, run := range t.Runs {
		if !run.OK() {
			continue
		}
		promises[group{run.Point, run.Algorithm}] = run.Details.Promise
		if sameSettings[run.Point] == nil || run.Values["leader_crashes"] > 0 {
			sameSettings[run.Point] = run.Values
		}
		run.completeValues(t.Metrics)
	}
	for _, run := range t.Runs {
		// An algorithm is not to blame when an agent, the broker or ns-3 fails.
		if run.OK() || run.Record.Outcome == results.PartFailed {
			continue
		}
		promise, known := promises[group{run.Point, run.Algorithm}]
		if !known {
			promise = t.Declaration(run.Record.Algorithm.Use).Promise
		}
		run.Details.Promise = promise
		run.Values = run.valuesOfFailure(t.Metrics, sameSettings[run.Point])
	}
}

func (r *Run) completeValues(all []metrics.Metric) {
	for _, metric := range all {
		_, measured := r.Values[metric.Name]
		_, countsKind := metrics.KindOf(metric.Name)
		switch {
		case countsKind && !measured:
			r.Values[metric.Name] = 0
		case !metric.FinishLine():
		case !r.expects(metric.Finish, r.Values):
			// A line that some runs cross by luck would be judged on those runs alone.
			delete(r.Values, metric.Name)
		case !measured:
			r.Values[metric.Name] = math.Inf(1)
		}
	}
}

// valuesOfFailure counts a panic or a storm as a broken promise that reached no finish line. It earns no long life
// for the batteries.
func (r *Run) valuesOfFailure(all []metrics.Metric, sameSettings map[string]float64) map[string]float64 {
	values := map[string]float64{}
	for _, metric := range all {
		switch {
		case metric.Flag && r.Details.Promise != election.Nothing:
			values[metric.Name] = 0
		case metric.Finish != metrics.FirstDeath && r.expects(metric.Finish, sameSettings):
			values[metric.Name] = math.Inf(1)
		}
	}
	return values
}

// expects reports whether the run should reach a finish line.
func (r *Run) expects(finish metrics.Finish, values map[string]float64) bool {
	details := r.Details
	details.Promise = r.Aim()
	return finish.Expected(&details, values)
}

// Aim returns the promise that the run is judged by.
func (r *Run) Aim() election.Promise {
	return metrics.Aim(r.Details.Promise, r.Record.Algorithm.Params)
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
