package tabulate

import (
	"slices"
	"strconv"

	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// Tests tabulates the paired comparisons behind the comparison table, or returns nil if there are none.
func Tests(s *wording.Study) *table.Table {
	p := pivot{Study: s}
	entries := slices.DeleteFunc(entriesOf(s.Groups, s.Metrics), func(e entry) bool {
		return e.group.Results[e.metric.Name].Versus == nil || study.IsVerdict(e.metric)
	})
	if len(entries) == 0 {
		return nil
	}
	dimensions := slices.Concat([]string{study.MetricKey}, s.Set.SweptKeys, []string{study.AlgorithmKey})
	t := &table.Table{
		Lang: s.Lang, Name: "paired-tests", Keys: p.keys(dimensions), Headed: 1,
		Title: s.Lang.Say("Paired comparisons with %s", s.Baseline),
		Caption: s.Lang.Say(
			"Mean difference from the baseline ± 95%% confidence interval, over the repetitions in which both have a value, and Wilcoxon's two-sided signed-rank test."),
		Columns: []table.Column{
			{Heading: s.Lang.Say("Pairs"), Fields: []string{"pairs"}},
			{Heading: s.Lang.Say("Difference"), Fields: []string{"difference", "ci_low", "ci_high"}},
			{Heading: s.Lang.Say("Ratio"), Fields: []string{"ratio"}},
			{Heading: "p", Fields: []string{"p"}},
			{Heading: "p\u00a0(Holm)", Fields: []string{"p_holm"}},
		},
	}
	for _, part := range p.partition(entries, dimensions) {
		t.Rows = append(t.Rows, table.Row{Labels: p.labels(part[0], dimensions), Cells: p.testCells(part[0])})
	}
	if t.Any(func(c table.Cell) bool { return c.Spread == "*" }) {
		t.Notes = append(t.Notes, s.Lang.Say("*: significant at 5%% after Holm's correction over the metric's comparisons."))
	}
	groups, shown := subjects(entries)
	t.Caption, t.Warnings = t.Caption+" "+s.SharedMotion(groups), s.Warnings(groups, shown)
	return t
}

func (p pivot) testCells(e entry) []table.Cell {
	c := e.group.Results[e.metric.Name].Versus
	d := c.Difference
	cells := []table.Cell{
		{Value: strconv.Itoa(d.N), Data: table.Data(float64(d.N)), Anchor: Anchor(e.group)},
		{Data: table.Data(d.Value, d.Low, d.High)},
		{Value: p.WrittenRatio(c.Ratio), Data: table.Data(c.Ratio)},
		{Value: p.Lang.P(c.P, stats.Alpha), Data: table.Data(c.P)},
		{Value: p.Lang.P(c.Holm, stats.Alpha), Data: table.Data(c.Holm)},
	}
	cells[1].Value, cells[1].Spread = p.Written(d, wording.Scale(e.metric), true)
	if c.Significant() {
		cells[4].Spread = "*"
	}
	for i := range cells {
		if cells[i].Data[0] == "" {
			cells[i].Value = table.Blank
		}
	}
	return cells
}
