package tabulate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// cellFields end the CSV headings of a cell's data. The first is the estimate itself.
var cellFields = []string{"", "ci_low", "ci_high", "n", "runs", "ratio", "p_holm"}

// Anchor names the place in the HTML page that lists a group's runs.
func Anchor(group *study.Group) string { return fmt.Sprintf("runs-%d", group.Number) }

// Cell writes one group's result for one metric.
func Cell(s *wording.Study, group *study.Group, metric metrics.Metric) table.Cell {
	result := group.Results[metric.Name]
	cell := table.Cell{Anchor: Anchor(group)}
	if study.IsVerdict(metric) {
		held, runs := floats.Sum(group.Values(metric.Name)), float64(len(group.Runs))
		cell.Value = fmt.Sprintf("%.0f/%.0f", held, runs)
		cell.Data = table.Data(held/runs, math.NaN(), math.NaN(), float64(result.Mean.N), runs)
		return cell
	}
	shown := result.Shown
	cell.Value, cell.Spread = s.Written(shown, wording.Scale(metric), !s.Median)
	cell.Best = result.Best
	cell.Data = table.Data(shown.Value, shown.Low, shown.High, float64(shown.N), float64(len(group.Runs)))
	if shown.N > 0 && shown.N < group.Planned() {
		cell.Spread += fmt.Sprintf(" (%d/%d)", shown.N, group.Planned())
	}
	if c := result.Versus; c != nil {
		cell.Data = append(cell.Data, table.Data(c.Ratio, c.Holm)...)
	}
	return cell
}

// annotate gives a table the caption, notes and warnings that its entries call for.
func (p pivot) annotate(t *table.Table, entries []entry) {
	groups, shown := subjects(entries)
	t.Caption = strings.TrimSpace(p.Lang.Say("%s over %s. %s", p.StatisticPhrase(), p.Repetitions(groups), p.SharedMotion(groups)))
	if !slices.ContainsFunc(shown, func(metric metrics.Metric) bool { return !study.IsVerdict(metric) }) {
		t.Caption = p.Lang.Say("Runs in which it held, out of those done.")
	}
	if t.Any(func(c table.Cell) bool { return c.Value == table.Blank }) {
		t.Notes = append(t.Notes, p.Lang.Say("%s: no run gave a value.", table.Blank))
	}
	if t.Any(func(c table.Cell) bool { return strings.Contains(c.Spread, "/") }) {
		t.Warnings = append(t.Warnings, p.Lang.Say(
			"A value with a count of runs covers only those that gave one. Leaving out runs that never got there flatters an algorithm."))
	}
	t.Warnings = append(t.Warnings, p.Warnings(groups, shown)...)
}

// subjects lists the groups and the metrics that entries are about.
func subjects(entries []entry) (groups []*study.Group, shown []metrics.Metric) {
	seen := map[*study.Group]bool{}
	for _, e := range entries {
		if !seen[e.group] {
			seen[e.group] = true
			groups = append(groups, e.group)
		}
		shown = study.Union(shown, e.metric)
	}
	return groups, shown
}

// Compared lists the main table's metrics: how many runs converged, and those chosen.
func Compared(s *wording.Study) []metrics.Metric {
	return study.Union(study.Lookup(study.Converged), s.Metrics...)
}

// Comparison is the main table.
func Comparison(s *wording.Study, layout Layout) []*table.Table {
	return Results(s, layout, "comparison", s.Lang.Say("Comparison of the algorithms"), Compared(s))
}
