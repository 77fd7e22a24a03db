// Package runs is the first stage of a report. It reads results folders into one tidy table, which has a row for
// each run with its settings and its metrics. It knows no statistics.
package runs

import (
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Table holds the runs of one experiment. The shards of a campaign give the same Table as the whole.
type Table struct {
	// Name, Title, Baseline, Report and Until come from the first folder.
	Name, Title, Baseline string
	Report                scenario.Report
	Until                 *scenario.Until
	// So do the question and the claims.
	scenario.Argument
	// Tuning is nil unless the algorithms were tuned. Each point's Tuned indexes its searches.
	Tuning *results.Tuning
	// SweptKeys name the entries of each point's Labels.
	SweptKeys []string
	// Linked maps a swept key to the one that it moves with.
	Linked map[string]string
	Points []Point
	// Algorithms declares each algorithm that is used.
	Algorithms []election.Declaration
	// Metrics are the table's columns of values, in the order of runs.csv.
	Metrics []metrics.Metric
	// Runs are its rows, by point, algorithm and repetition. Failed runs are among them.
	Runs []*Run
	// Gaps are the planned runs that have no row, because they are damaged or not yet done.
	Gaps []results.PlannedRun
	// Warnings are about the folders and the sweep. Whoever reads a result of these runs must see them.
	Warnings []lang.Message
	// Variations are the same experiment under other assumptions.
	Variations []Variation
}

// Point is one combination of the sweep.
type Point struct {
	results.Point
	// Description says which of its settings acted in the runs.
	Description scenario.Description
}

// Run is one row. Point indexes Table.Points, and Algorithm is the label.
type Run struct {
	results.PlannedRun
	// Dir is the run's folder.
	Dir    string
	Record *results.Record
	// Values holds each metric that applies to the run. It is +Inf where the run is unfinished by that metric.
	Values  map[string]float64
	Details metrics.Details
}

// OK reports whether the run came to its end.
func (r *Run) OK() bool { return r.Record.Status == results.OK }

// Variation is an experiment under other assumptions.
type Variation struct {
	results.Variation
	// Table is nil until LoadVariations, and stays nil if the variation was skipped.
	Table *Table
	// dirs are its results folders.
	dirs []string
}

// group is one algorithm, by its label, at one point.
type group struct {
	point     int
	algorithm string
}

// Declaration returns what the algorithm of this name declares. A plan that lacks it gives only the name.
func (t *Table) Declaration(name string) election.Declaration {
	for _, declared := range t.Algorithms {
		if declared.Name == name {
			return declared
		}
	}
	return election.Declaration{Name: name}
}

// Dimensions lists the swept keys, without those that only move with another.
func (t *Table) Dimensions() []string {
	return lists.Filter(t.SweptKeys, func(key string) bool { return t.Linked[key] == "" })
}

// Area is that of the point's mobility model in square metres, or 0 if it has none.
func (p *Point) Area() float64 {
	if motion := p.Settings.Mobility; motion != nil && len(motion.Area) >= 2 {
		return motion.Area[0] * motion.Area[1]
	}
	return 0
}

// OnTrace reports whether a trace moves the point's nodes.
func (p *Point) OnTrace() bool {
	return p.Settings.Mobility.Recordings() != nil
}

// Static reports whether the point's network never changes.
func (p *Point) Static() bool {
	return len(p.Settings.Faults) == 0 && (p.Settings.Mobility == nil || p.Settings.Mobility.Model == "static")
}

// LateFaults are those that strike while the algorithms run.
func (p *Point) LateFaults() []scenario.Fault {
	return lists.Filter(p.Settings.Faults, func(f scenario.Fault) bool { return max(f.At, f.Latest) > p.Settings.Start })
}
