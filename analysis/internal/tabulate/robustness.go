package tabulate

import (
	"cmp"
	"fmt"
	"strings"

	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// Robustness tabulates which conclusions hold, reverse or fade under each variation. It makes no table without
// variations. Settings at which a conclusion fares alike share a row.
func Robustness(s *wording.Study) []*table.Table {
	conclusions, tried := s.Conclusions(), s.Tried()
	if len(tried) == 0 || len(conclusions) == 0 {
		return nil
	}
	t := &table.Table{
		Lang: s.Lang, Name: "robustness", Title: s.Titled(s.Lang.Say("Robustness of the conclusions")), Headed: 1,
		Caption: s.Lang.Say("Each difference from %s, and the variations under which it holds, reverses or can no longer be told.",
			s.BaselineName()),
		Keys: pivot{Study: s}.keys([]string{study.MetricKey, s.Compare}),
		Columns: []table.Column{
			{Heading: s.Lang.Say("Conclusion"), Fields: []string{"conclusion"}, Prose: true},
			{Heading: s.Lang.Say("Holds"), Fields: []string{"holds"}, Prose: true},
			{Heading: s.Lang.Say("Reverses"), Fields: []string{"reverses"}, Prose: true},
			{Heading: s.Lang.Say("Untold"), Fields: []string{"undecided"}, Prose: true},
		},
		Warnings: s.Brief(s.FigureCaveats(s.Groups, s.Main)),
	}
	subject := func(c wording.Conclusion) string { return c.Metric.Name + " " + s.Contender(c.Group) }
	outcome := func(c wording.Conclusion) string { return fmt.Sprint(c.Verdict, c.Fates) }
	for _, own := range study.Split(conclusions, subject) {
		for _, alike := range study.Split(own, outcome) {
			t.Rows = append(t.Rows, robustnessRow(s, alike))
		}
	}
	var legend []string
	for i, variant := range tried {
		legend = append(legend, s.Lang.Say("%s: %s", letter(i), s.Variation(variant))+".")
	}
	t.Notes = []string{strings.Join(legend, " ")}
	return []*table.Table{t}
}

func robustnessRow(s *wording.Study, alike []wording.Conclusion) table.Row {
	var groups []*study.Group
	for _, c := range alike {
		groups = append(groups, c.Group)
	}
	first := alike[0]
	conclusion := wording.Words(s.Verdict(first.Verdict), s.At(groups, s.Compare))
	row := proseRow(table.Label{}, conclusion)
	row.Labels = pivot{Study: s}.labels(entry{group: first.Group, metric: first.Metric}, []string{study.MetricKey, s.Compare})
	for _, wanted := range []wording.Fate{wording.Holds, wording.Reverses, wording.Fades} {
		var letters, labels []string
		for i, variant := range s.Tried() {
			if first.Fates[i] == wanted {
				letters, labels = append(letters, letter(i)), append(labels, variant.Label)
			}
		}
		row.Cells = append(row.Cells, table.Cell{
			Value: cmp.Or(strings.Join(letters, " "), table.Blank), Data: []string{strings.Join(labels, " ")},
		})
	}
	return row
}

// letter stands for a variation, to keep the table narrow.
func letter(i int) string {
	const letters = 26
	return string(rune('A'+i%letters)) + strings.Repeat("'", i/letters)
}
