package tabulate

import (
	"fmt"
	"slices"

	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// Tests tabulates the paired comparisons behind the findings. It makes no table if there are none.
func Tests(s *wording.Study) []*table.Table {
	p := pivot{Study: s}
	entries := slices.DeleteFunc(entriesOf(s.Groups, study.Union(s.Main, Notes(s)...), Standing(s)), func(e entry) bool {
		return e.group.Results[e.metric.Name].Versus == nil || e.metric.Flag
	})
	groups, shown := subjects(entries)
	if len(groups) == 0 {
		return nil
	}
	dimensions := slices.Concat([]string{study.MetricKey}, s.Set.SweptKeys, []string{study.AlgorithmKey})
	t := &table.Table{
		Lang: s.Lang, Name: "paired-tests", Keys: p.keys(dimensions), Headed: 1,
		Title: s.Titled(s.Lang.Say("Paired comparisons with %s", s.BaselineName())),
		Caption: s.Lang.Say("The repetitions in which the value is lower and higher than the baseline's, the ratio of " +
			"the medians, and Wilcoxon's signed-rank test with Holm's correction."),
		Columns: []table.Column{
			{Fields: []string{"pairs", "difference", "ci_low", "ci_high", "ratio", "p"}, DataOnly: true},
			{Heading: s.Lang.Say("Lower"), Fields: []string{"wins"}},
			{Heading: s.Lang.Say("Higher"), Fields: []string{"losses", "ties"}},
			{Heading: s.Lang.Say("Ratio"), Fields: []string{"median_ratio"}},
			{Heading: "p", Fields: []string{"p_holm"}},
			{Heading: s.Lang.Say("Verdict"), Fields: []string{"verdict"}, Prose: true},
		},
		Warnings: s.Brief(s.Caveats(groups, shown)),
	}
	for _, part := range p.partition(entries, dimensions) {
		e := part[0]
		// A note that only one of the two algorithms makes would fill pages with empty rows.
		unshared := e.group.Results[e.metric.Name].Versus.Pairs() == 0 && !study.Among(s.Main, e.metric.Name)
		t.Rows = append(t.Rows, table.Row{Labels: p.labels(e, dimensions), Cells: p.testCells(e), DataOnly: e.dataOnly || unshared})
	}
	return []*table.Table{t}
}

func (p pivot) testCells(e entry) []table.Cell {
	c := e.group.Results[e.metric.Name].Versus
	d := c.Difference
	cells := []table.Cell{
		{Data: table.Data(float64(d.N), d.Value, d.Low, d.High, p.QuotedRatio(c), c.P)},
		{Value: fmt.Sprintf("%d/%d", c.Wins, c.Pairs()), Data: table.Data(float64(c.Wins)), Anchor: anchor(p.Study, e.group)},
		{Value: fmt.Sprintf("%d/%d", c.Losses, c.Pairs()), Data: table.Data(float64(c.Losses), float64(c.Ties))},
		{Value: p.WrittenRatio(c.MedianRatio()), Data: table.Data(c.MedianRatio())},
		{Value: p.Lang.P(c.Holm, stats.Alpha), Data: table.Data(c.Holm)},
		{Value: p.Verdict(c.Verdict), Data: []string{string(c.Verdict)}},
	}
	if p.Voided(e.group.Point, e.metric) {
		cells[len(cells)-1].Value = p.Lang.Say("see the warning")
	}
	if c.Pairs() == 0 {
		for i := range cells {
			cells[i].Value = table.Blank
		}
	}
	return cells
}
