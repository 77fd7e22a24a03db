// Package tabletest makes tables of runs from literal values, for the tests of the stages that follow package runs.
package tabletest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Never is the value of an unfinished run, and Missing that of a run that was not done.
var Never, Missing = math.Inf(1), math.NaN()

// New returns a table without runs, which sweeps these keys.
func New(sweptKeys ...string) *runs.Table {
	return &runs.Table{Name: "test", SweptKeys: sweptKeys, Metrics: metrics.All()}
}

// Add gives an algorithm at a point its values of one metric, by repetition. The point has a label for each swept
// key, and is a line of nodes on the ideal radio.
func Add(t *runs.Table, point []string, algorithm, metric string, values ...float64) {
	p := slices.IndexFunc(t.Points, func(other runs.Point) bool { return slices.Equal(other.Labels, point) })
	if p < 0 {
		planned := results.Point{Labels: point, Settings: scenario.DefaultSettings()}
		planned.Settings.Topology, planned.Settings.Radio.Model = &scenario.Topology{Shape: "line"}, "ideal"
		if k := slices.Index(t.SweptKeys, estimate.NodesKey); k >= 0 {
			_, _ = fmt.Sscan(point[k], &planned.Settings.Nodes)
		}
		p, t.Points = len(t.Points), append(t.Points, runs.Point{Point: planned, Description: planned.Describe()})
	}
	choices := &t.Points[p].Algorithms
	if !slices.ContainsFunc(*choices, func(choice scenario.Choice) bool { return choice.Label == algorithm }) {
		*choices = append(*choices, scenario.Choice{Use: algorithm, Label: algorithm})
	}
	for i, value := range values {
		planned := results.PlannedRun{Run: fmt.Sprint(point, algorithm, i), Point: p, Algorithm: algorithm, Repetition: i + 1}
		r := slices.IndexFunc(t.Runs, func(run *runs.Run) bool { return run.PlannedRun == planned })
		switch {
		case r >= 0:
			t.Runs[r].Values[metric] = value
		case slices.Contains(t.Gaps, planned):
		case math.IsNaN(value):
			t.Gaps = append(t.Gaps, planned)
		default:
			t.Runs = append(t.Runs, &runs.Run{
				PlannedRun: planned, Values: map[string]float64{metric: value},
				Record:  &results.Record{Status: results.OK, Settings: t.Points[p].Settings, Digest: "log"},
				Details: metrics.Details{Promise: election.Agreement},
			})
		}
	}
}

// Steps returns n values that rise from the first by 1% of it each.
func Steps(n int, first float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = first * (1 + float64(i)/100)
	}
	return values
}

// Study works a table out under a report block.
func Study(t testing.TB, table *runs.Table, block scenario.Report) (*estimate.Study, options.Presentation) {
	t.Helper()
	resolved, err := options.Resolve(table, block)
	if err != nil {
		t.Fatal(err)
	}
	return estimate.New(table, resolved.Selection), resolved.Presentation
}
