package tabulate

import (
	"math"
	"strconv"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// Runs tabulates each run of a group, for readers who follow a cell to its source.
func Runs(s *wording.Study, group *study.Group, shown []metrics.Metric) *table.Table {
	t := &table.Table{
		Lang: s.Lang, Name: anchor(s, group), Title: s.Titled(s.Describe(group)),
		Keys: []table.Key{{Heading: s.Lang.Say("Repetition")}, {Heading: s.Lang.Say("Run")}},
	}
	for _, metric := range shown {
		t.Columns = append(t.Columns, table.Column{Heading: s.Heading(metric)})
	}
	for _, run := range group.Runs {
		row := table.Row{Labels: []table.Label{{Text: strconv.Itoa(run.Repetition)}, {Text: run.Run}}}
		for _, metric := range shown {
			row.Cells = append(row.Cells, table.Cell{Value: runValue(s, run, metric)})
		}
		t.Rows = append(t.Rows, row)
		if !run.OK() {
			t.Warnings = append(t.Warnings, s.Lang.Say("Repetition %d failed: %s. %s",
				run.Repetition, run.Record.Outcome, run.Record.Error))
		}
		for _, warning := range run.Record.Warnings {
			t.Notes = append(t.Notes, s.Lang.Say("Repetition %d: %s", run.Repetition, warning))
		}
	}
	if group.Missing > 0 {
		t.Warnings = append(t.Warnings, s.Lang.Say("Missing or damaged runs: %d.", group.Missing))
	}
	return t
}

func runValue(s *wording.Study, run *runs.Run, metric metrics.Metric) string {
	value, ok := run.Value(metric)
	switch {
	case !ok:
		return table.Blank
	case math.IsInf(value, 1):
		return s.Beyond(run.Horizon(metric))
	case metric.Flag && value == 0:
		return s.Lang.Say("no")
	case metric.Flag:
		return s.Lang.Say("yes")
	}
	text, _ := s.WrittenMean(stats.Mean([]float64{value}), metric)
	return text
}
