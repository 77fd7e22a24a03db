package report_test

import (
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/tabletest"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/spreadsheet"
	"electsim/internal/units"
)

var never = tabletest.Never

// planted has the algorithms a, b, c… with these times to agreement at 5, 10 and 20 nodes, give or take 2%.
func planted(repetitions int, times ...[3]float64) *runs.Table {
	table := tabletest.New("nodes")
	for i, nodes := range []string{"5", "10", "20"} {
		for j, own := range times {
			values := make([]float64, repetitions)
			for r := range values {
				values[r] = own[i] * (1 + 0.02*float64(r)/float64(repetitions))
			}
			if (i+j)%2 == 1 {
				// The noise runs the other way for the next algorithm and size, so that it favours nobody.
				slices.Reverse(values)
			}
			tabletest.Add(table, []string{nodes}, string(rune('a'+j)), "agreed_s", values...)
		}
	}
	return table
}

func part(t *testing.T, table *runs.Table, block scenario.Report) report.Part {
	if block.Metrics == nil {
		block.Metrics = units.List{"agreed_s"}
	}
	study, presentation := tabletest.Study(t, table, block)
	return report.Part{Study: study, Presentation: presentation}
}

func compose(t *testing.T, table *runs.Table, block scenario.Report) *document.Document {
	p := part(t, table, block)
	return report.Compose(report.Input{Lang: p.Presentation.Lang, Name: "test", Parts: []report.Part{p}})
}

// answer returns the paragraph that the terminal ends with.
func answer(d *document.Document) string { return d.Terminal[len(d.Terminal)-1].Paragraph.String() }

func prose(d *document.Document) string {
	var text []string
	for _, section := range d.Sections {
		for _, block := range section.Blocks {
			text = append(text, lists.Map(append(block.Items, block.Paragraph), document.Paragraph.String)...)
		}
	}
	return strings.Join(text, "\n")
}

func expect(t *testing.T, text string, want ...string) {
	t.Helper()
	text = strings.ReplaceAll(text, "\u00a0", " ")
	for _, part := range append(want, "!%!", "!NaN", "!Inf") {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			t.Errorf("want %q of\n%s", part, text)
		}
	}
}

type times = [3]float64

func TestTheAnswerFollowsPlantedResults(t *testing.T) {
	for name, c := range map[string]struct {
		table *runs.Table
		block scenario.Report
		want  []string
	}{
		"everywhere": {table: planted(12, times{1, 4, 16}, times{20, 40, 80}), want: []string{
			"a agrees sooner than b in every setting: 16.1 s against 81 s at 20 nodes.", "!same holds",
			"rises from 1.01 s at 5 nodes to 16.1 s at 20 nodes",
		}},
		"alike are named together": {table: planted(12, times{2, 2, 2}, times{2, 2, 2}, times{4, 4, 4}), want: []string{
			"a and b agree sooner than c in every setting: 2.02 s and 2.02 s against 4.0 s at 20 nodes",
			"; the test does not tell a from b.",
			"!rises",
		}},
		"contenders meet each other": {table: planted(12, times{9, 9, 9}, times{2, 2, 2}, times{4, 4, 4}), want: []string{
			"b agrees sooner than c and a",
		}},
		"no difference": {table: planted(12, times{5, 5, 5}, times{5, 5, 5}), want: []string{
			"the test does not tell a from b", "!sooner", "!too few",
		}},
		"crossing": {table: planted(12, times{1, 20, 50}, times{10, 10, 10}), want: []string{
			"At 20 nodes, b agrees sooner than a", "The same holds at 10 nodes; at 5 nodes, however, a agrees sooner than b.",
		}},
		"fading": {table: planted(12, times{10, 5, 5}, times{10, 10, 10}), want: []string{
			"The same holds at 10 nodes; at 5 nodes the test does not tell a from b.",
		}},
		"too few runs": {table: planted(6, times{1, 4, 16}, times{20, 40, 80}), want: []string{
			"from too few runs to tell them apart", "!sooner", "!does not tell", "!rises",
		}},
		"never finishing": {table: planted(12, times{1, 1, 1}, times{2, 2, never}), want: []string{
			"a agrees sooner than b in every setting: 1.01 s against > 295 s at 20 nodes.",
		}},
		"in French": {planted(12, times{1, 4, 16}, times{20, 40, 80}), scenario.Report{Lang: "fr"}, []string{
			"a atteint l'accord plus tôt que b dans tous les cas : 16,1 s contre 81 s à 20 nœuds.", "! the ",
		}},
		"between a key's values": {planted(12, times{1, 4, 16}), scenario.Report{Compare: "nodes"}, []string{
			"a (nodes: 5) agrees sooner than a (nodes: 10 and 20)",
		}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, answer(compose(t, c.table, c.block)), c.want...) })
	}
}

func TestALeadThatOnlyUnfinishedRunsGiveIsDoubted(t *testing.T) {
	table := tabletest.New()
	tabletest.Add(table, nil, "a", "agreed_s", tabletest.Steps(24, 9)...)
	tabletest.Add(table, nil, "b", "agreed_s", append(tabletest.Steps(3, 1), slices.Repeat([]float64{never}, 21)...)...)
	expect(t, answer(compose(t, table, scenario.Report{})), "a agrees sooner than b", "rests on unfinished runs")
}

func TestAVoidResultNamesNoWinnerAnywhere(t *testing.T) {
	table := planted(12, times{1, 2, 3}, times{20, 40, 80})
	for _, run := range table.Runs {
		run.Values["mean_degree"] = 0
	}
	d := compose(t, table, scenario.Report{})
	expect(t, prose(d), "rules out any conclusion", "!agrees sooner", "!rises")
	expect(t, d.Terminal[0].Table.Text(), "Hardly any node", "!◄")
	figures, tables := document.Contents(d.Sections)
	for _, f := range figures {
		expect(t, strings.Join(f.Warnings, " "), "Hardly any node")
	}
	for _, each := range tables {
		expect(t, string(spreadsheet.CSV(each.Records())), "!,lower", "!,higher", "!choose")
	}
	for _, file := range []string{"comparisons.csv", "trends.csv"} {
		expect(t, string(spreadsheet.CSV(d.Data[file])), ",void", "!,lower", "!,higher", "!,rises")
	}
}

func TestCellsThatTheTestTellsApartReadDifferently(t *testing.T) {
	table := tabletest.New()
	values := []float64{13, 14, 15, 16, 16, 16.2, 17, 18, 19, 20}
	tabletest.Add(table, nil, "a", "recovery_s", values...)
	tabletest.Add(table, nil, "b", "recovery_s", lists.Map(values, func(v float64) float64 { return v + 0.02 })...)
	d := compose(t, table, scenario.Report{Metrics: units.List{"recovery_s"}})
	expect(t, d.Terminal[0].Table.Text(), "16.10 [14.00, 19.00]◄", "16.12 [")
	expect(t, answer(d), "16.10 s against 16.12 s")
}

func TestVariationsLimitTheAnswer(t *testing.T) {
	varied := func(variations map[string]times) *document.Document {
		table := planted(12, times{1, 2, 3}, times{20, 40, 80})
		table.Variations = []runs.Variation{
			{Variation: results.Variation{Label: "fading", Skipped: new(lang.Verbatim("the radio is ideal"))}},
		}
		for label, a := range variations {
			other := planted(12, a, times{20, 40, 80})
			for _, run := range other.Runs {
				run.Run += label
			}
			table.Variations = append(table.Variations, runs.Variation{Variation: results.Variation{Label: label}, Table: other})
		}
		return compose(t, table, scenario.Report{})
	}
	expect(t, answer(varied(map[string]times{"same": {1, 2, 3}})), "These differences hold under every other assumption")
	expect(t, answer(varied(map[string]times{"close": {1, 40, 3}})), "under “close” some differences no longer show")
	d := varied(map[string]times{"other": {1, 40, 240}})
	expect(t, prose(d), "The order reverses under “other”, where b agrees sooner than a at 20 nodes.",
		"“fading” was left out: the radio is ideal.", "72 runs, and 72 more under other assumptions")
	expect(t, string(spreadsheet.CSV(d.Data["robustness.csv"])),
		"other,10,b,a,agreed_s,undecided,higher\n", "other,20,b,a,agreed_s,lower,higher\n", "!fading")
	figures, _ := document.Contents(d.In(document.Body))
	expect(t, string(spreadsheet.CSV(figures[1].Records())), ",b,As in the study,26.6", ",b,other,0.33")
}

func TestAlgorithmsAreDescribedAsTheyRan(t *testing.T) {
	table := tabletest.New()
	for _, algorithm := range builtin.All() {
		if slices.Contains([]string{"hatzis", "vkt-lean", "flooding"}, algorithm.Name) {
			table.Algorithms = append(table.Algorithms, algorithm.Declaration)
			tabletest.Add(table, nil, algorithm.Name, "agreed_s", 1)
		}
	}
	table.Algorithms = append(table.Algorithms, election.Declaration{Name: "mine",
		About: election.About{Source: "My thesis"}})
	tabletest.Add(table, nil, "mine", "agreed_s", 1)
	for i, choice := range table.Points[0].Algorithms {
		if choice.Use == "hatzis" {
			table.Points[0].Algorithms[i].Params = election.Params{"announce": true}
		}
	}
	expect(t, prose(compose(t, table, scenario.Report{})),
		"floods the result", "!Nothing is relayed", "Hatzis and Flooding are reconstructions",
		"VKT-Lean is electsim's own design",
		"Source: My thesis.")
}

func TestAChapterOfStudiesSaysEachThingOnceAndNamesAFailedStudy(t *testing.T) {
	named := func(name string) report.Part {
		p := part(t, planted(12, times{1, 2, 3}, times{20, 40, 80}), scenario.Report{})
		p.Name = name
		return p
	}
	d := report.Compose(report.Input{Lang: lang.English, Name: "all", Parts: []report.Part{
		named("one"), {Name: "broken", Failure: lang.Verbatim("ns-3 died.")}, named("two"),
	}})
	titles := lists.Map(d.In(document.Body, document.Background), func(s document.Section) string { return s.Title })
	expect(t, strings.Join(titles, "|"), "Introduction|Algorithms|Method|one|broken|two|Which to choose|Threats "+
		"to validity")
	expect(t, prose(d), "The study “broken” is not complete: ns-3 died.", "come from 72 runs.")
	if len(d.Sources) != 2 || len(d.Warnings) != 1 || d.Data["summary.csv"][0][0] != "study" {
		t.Errorf("the sources are %v and the warnings %v", d.Sources, d.Warnings)
	}
}

func TestEveryPrintedTableAndFigureIsReferredTo(t *testing.T) {
	d := compose(t, planted(12, times{1, 2, 3}, times{20, 40, 80}), scenario.Report{Metrics: units.List{}})
	printed := d.In(document.Body, document.Background, document.Appendix)
	referred := map[any]bool{}
	for _, section := range printed {
		for _, block := range section.Blocks {
			for _, span := range block.Paragraph {
				for _, f := range span.Figures {
					referred[f] = true
				}
				for _, each := range span.Tables {
					referred[each] = true
				}
			}
		}
	}
	if figures, tables := document.Contents(printed); len(referred) != len(figures)+len(tables) || len(tables) < 5 {
		t.Errorf("%d of %d figures and %d tables are referred to", len(referred), len(figures), len(tables))
	}
}

func TestAnyNoteMakesAKeyThatLaTeXCanRead(t *testing.T) {
	table := planted(2, times{1, 2, 3})
	table.Metrics = append(table.Metrics, metrics.OfNote("battery %")...)
	tabletest.Add(table, []string{"5"}, "a", "note_battery %_last", 50, 50)
	var keys []string
	for _, quote := range compose(t, table, scenario.Report{}).Quotes[0].List {
		keys = append(keys, quote.Key)
	}
	expect(t, strings.Join(keys, " "), "test/a/5/(note_battery", "!%")
}
