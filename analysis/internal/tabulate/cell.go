package tabulate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// cellFields end the CSV headings of a cell's data. The first is the estimate itself.
var cellFields = []string{
	"", "ci_low", "ci_high", "n", "runs", "ratio", "p_holm", "median", "median_low", "median_high", "unfinished",
}

// anchor names the place in the HTML page that lists a group's runs.
func anchor(s *wording.Study, group *study.Group) string {
	return fmt.Sprintf("%sruns-%d", s.Prefix(), slices.Index(s.Groups, group)+1)
}

// Count writes in how many runs a flag held, of those done. A run that failed counts against it.
func Count(group *study.Group, flag metrics.Metric) string {
	values := group.Finished(flag.Name)
	failed := slices.DeleteFunc(slices.Clone(group.Runs), (*runs.Run).OK)
	if len(values)+len(failed) == 0 {
		return table.Blank
	}
	return fmt.Sprintf("%.0f/%d", floats.Sum(values), len(values)+len(failed))
}

// Finished writes how many runs crossed a metric's finish line, of those that it applies to.
func Finished(result *study.Result) string {
	if result.Median.N == 0 {
		return table.Blank
	}
	return fmt.Sprintf("%d/%d", result.Median.N-result.Unfinished, result.Median.N)
}

func (p pivot) cell(e entry) table.Cell {
	result, done := e.group.Results[e.metric.Name], float64(len(e.group.Runs))
	quoted, ratio, holm := p.Quoted(result), math.NaN(), math.NaN()
	if c := result.Versus; c != nil && !e.metric.Flag {
		ratio, holm = p.QuotedRatio(c), c.Holm
	}
	cell := table.Cell{Anchor: anchor(p.Study, e.group), Best: result.Best && !p.Voided(e.group.Point, e.metric)}
	cell.Value, cell.Spread = p.Written(result, e.metric)
	if shown := p.Shown(result); shown.N > 0 && shown.N < e.group.Planned() {
		cell.Spread = wording.Words(cell.Spread, fmt.Sprintf("(%d/%d)", shown.N, e.group.Planned()))
	}
	if e.metric.Flag {
		cell.Value, cell.Spread, cell.Best = Count(e.group, e.metric), "", false
		quoted = stats.Estimate{N: result.Mean.N, Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
		if cell.Value != table.Blank {
			quoted.Value = floats.Sum(e.group.Finished(e.metric.Name)) / done
		}
	}
	if e.metric.Name == study.Converged && p.counted != nil {
		cell.Value = Finished(e.group.Results[p.counted.Name])
	}
	cell.Data = table.Data(quoted.Value, quoted.Low, quoted.High, float64(quoted.N), done, ratio, holm,
		result.Median.Value, result.Median.Low, result.Median.High, float64(result.Unfinished))
	return cell
}

// annotate gives a table the caption, notes and warnings that its entries call for.
func (p pivot) annotate(t *table.Table, entries []entry) {
	groups, shown := subjects(entries)
	t.Caption = p.StatisticCaption(groups)
	if !slices.ContainsFunc(shown, func(metric metrics.Metric) bool { return !metric.Flag }) {
		t.Caption = p.Lang.Say("Runs in which it held, out of those done.")
	}
	var marks []string
	for _, mark := range []struct{ sign, meaning string }{
		{">", p.Lang.Say(">: not within the run.")},
		{wording.Never, p.Lang.Say("∞: the finish line was not reached.")},
		{"(", p.Lang.Say("In parentheses: the runs that gave a value, of those planned.")},
		{table.Blank, p.Lang.Say("–: the metric does not apply, or no run gave a value.")},
	} {
		if t.Any(func(c table.Cell) bool { return strings.Contains(c.Value+c.Spread, mark.sign) }) {
			marks = append(marks, mark.meaning)
		}
	}
	if marks != nil {
		t.Notes = []string{strings.Join(marks, " ")}
	}
	t.Warnings = p.Brief(p.Caveats(groups, shown))
}

// subjects lists the groups and the metrics that the printed entries are about.
func subjects(entries []entry) (groups []*study.Group, shown []metrics.Metric) {
	seen := map[*study.Group]bool{}
	for _, e := range entries {
		if e.dataOnly {
			continue
		}
		if !seen[e.group] {
			seen[e.group] = true
			groups = append(groups, e.group)
		}
		shown = study.Union(shown, e.metric)
	}
	return groups, shown
}
