// Package runs loads results folders as one set of runs.
package runs

import (
	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Set is one or several results folders. Shards of a campaign give the same Set as the whole.
type Set struct {
	// Name, Title, Baseline, Report, Until and Robustness come from the first folder.
	Name, Title, Baseline string
	Report                scenario.Report
	Until                 *scenario.Until
	Robustness            []results.Variation
	// SweptKeys name the entries of each point's Labels. Where folders differ in settings that
	// they do not sweep, those settings, or else "folder", are among them.
	SweptKeys []string
	// Linked maps a swept key to the one that it moves with in every folder.
	Linked map[string]string
	Points []results.Point
	// Algorithms declares each algorithm that is used.
	Algorithms []election.Declaration
	// Kinds lists every kind of message, and Notes every key of the algorithms' own notes.
	Kinds, Notes []string
	// Runs are in the order of runs.csv: by point, algorithm and repetition. Failed ones are among them.
	Runs []*Run
	// Gaps are the planned runs that are not in Runs: damaged, or not yet done.
	Gaps []results.PlannedRun
	// Warnings must reach whoever reads a table of these runs. They cover the Gaps too.
	Warnings []lang.Message
	// Caveats say what looks unintended in the plans' sweeps.
	Caveats []lang.Message
}

// Run is one row of runs.csv. Point indexes Set.Points, and Algorithm is the label.
type Run struct {
	results.PlannedRun
	// Dir is the run's folder.
	Dir    string
	Record *results.Record
	// Metrics is nil for a failed run, and has no entry for a moment that never came.
	Metrics map[string]float64
	Details metrics.Details
	// standIn is a finished run's metrics in the same settings, for a failed run.
	standIn map[string]float64
}

// group is one algorithm, by its label, at one point.
type group struct {
	point     int
	algorithm string
}

// OK reports whether the run came to its end, and so has metrics.
func (r *Run) OK() bool { return r.Record.Status == results.OK }
