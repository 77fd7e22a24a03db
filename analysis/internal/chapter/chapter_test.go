package chapter_test

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"electsim/analysis/internal/chapter"
	"electsim/analysis/internal/document"
	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/table"
	"electsim/internal/units"
)

var never = math.Inf(1)

// planted is a study of the baseline b and its rival a, whose times to agreement are known.
type planted struct {
	// a and b have the typical time at 5, 10 and 20 nodes. Each repetition adds up to 2%.
	a, b        [3]float64
	repetitions int
	// also has the metrics that every run shares.
	also  map[string]float64
	block scenario.Report
}

func (p planted) study(t *testing.T) *study.Study {
	set := &runs.Set{Name: "planted", SweptKeys: []string{"nodes"}, Baseline: "b"}
	for i, nodes := range []int{5, 10, 20} {
		settings := scenario.DefaultSettings()
		settings.Nodes, settings.Topology, settings.Radio.Model = nodes, &scenario.Topology{Shape: "line"}, "ideal"
		choices := []scenario.Choice{{Use: "a", Label: "a"}, {Use: "b", Label: "b"}}
		set.Points = append(set.Points, results.Point{Labels: []string{strconv.Itoa(nodes)}, Settings: settings, Algorithms: choices})
		for j, typical := range []float64{p.a[i], p.b[i]} {
			for r := range p.repetitions {
				run := &runs.Run{
					PlannedRun: results.PlannedRun{Point: i, Algorithm: choices[j].Label, Repetition: r + 1},
					Record:     &results.Record{Status: results.OK, Settings: settings},
					Metrics:    map[string]float64{"messages": 1, "message_rate": float64(nodes * (1 + j))},
				}
				run.Details.Promise = election.Agreement
				// The noise runs the other way for b and at each next size, so that it favours nobody.
				noise := 1 + 0.02*math.Abs(float64((i+j)%2)-float64(r)/float64(p.repetitions-1))
				if typical != never {
					run.Metrics["agreed_s"], run.Metrics["agreed_lasting_s"] = typical*noise, typical*noise
					run.Metrics["converged"] = 1
				}
				maps.Copy(run.Metrics, p.also)
				set.Runs = append(set.Runs, run)
			}
		}
	}
	p.block.Metrics = units.List{"agreed_s"}
	options, err := study.Resolve(set, p.block)
	logtest.Must(t, err)
	return study.New(set, options)
}

// prose returns all of a document's sentences, with ordinary spaces.
func prose(d *document.Document) string {
	var text []string
	for _, section := range d.Sections {
		for _, paragraph := range section.Paragraphs {
			text = append(text, paragraph.String())
		}
		for _, item := range section.Items {
			text = append(text, item.Text.String())
		}
	}
	return strings.ReplaceAll(strings.Join(text, "\n"), "\u00a0", " ")
}

func expect(t *testing.T, text string, want, unwanted []string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
	for _, part := range append(unwanted, "%!", "NaN", "Inf") {
		if strings.Contains(text, part) {
			t.Errorf("%q is in\n%s", part, text)
		}
	}
}

func TestSentencesFollowPlantedTrends(t *testing.T) {
	for name, c := range map[string]struct {
		planted
		want, unwanted []string
	}{
		"rising": {planted{a: [3]float64{1, 4, 16}, b: [3]float64{20, 40, 80}, repetitions: 12}, []string{
			"a agreed sooner than b in every configuration, in 12 worlds of 12, with a median 5.0 to 20 times lower.",
			"From 5 to 20 nodes, the median rises for a (from 1.01 s to 16.2 s, about as the square) and b (from 20.2 s to 81 s, about in proportion).",
		}, []string{"falls", "agreed later"}},
		"falling": {planted{a: [3]float64{9, 6, 3}, b: [3]float64{6, 5, 2}, repetitions: 12}, []string{
			"a agreed later than b in every configuration, in 12 worlds of 12, with a median 20 to 50% higher.",
			"the median falls for a (from 9.1 s to 3.03 s)",
		}, []string{"rises", "sooner"}},
		"flat": {planted{a: [3]float64{5, 5, 5}, b: [3]float64{5, 5, 5}, repetitions: 12}, []string{
			"the test does not tell a from b.", "the median stays within 10% for a and b.",
		}, []string{"rises", "falls", "sooner", "too few"}},
		"crossing": {planted{a: [3]float64{1, 10, 50}, b: [3]float64{10, 10, 10}, repetitions: 12}, []string{
			"a agreed sooner than b at 5 nodes, in 12 worlds of 12, with a median of 1.01 s against 10.1 s (10 times lower).",
			"a agreed later than b at 20 nodes", "The order thus reverses.",
		}, []string{"every configuration"}},
		"peak": {planted{a: [3]float64{1, 30, 2}, b: [3]float64{90, 90, 90}, repetitions: 12}, []string{
			"goes both up and down for a",
		}, []string{"rises"}},
		"too few runs": {planted{a: [3]float64{1, 4, 16}, b: [3]float64{20, 40, 80}, repetitions: 6}, []string{
			"there are too few runs to compare a with b.", "too few runs to show a trend", "needs 7 repetitions",
		}, []string{"sooner", "does not tell", "rises"}},
		"never finishing": {planted{a: [3]float64{1, 1, 1}, b: [3]float64{1, 1, never}, repetitions: 12}, []string{
			"a agreed sooner than b at 20 nodes, in 12 worlds of 12, with a median of 1.01 s against > 295 s.",
			"That moment never came in 12 runs of 36 for b.",
		}, nil},
		"in French": {planted{a: [3]float64{1, 4, 16}, b: [3]float64{20, 40, 80}, repetitions: 12, block: scenario.Report{Lang: "fr"}}, []string{
			"a atteint l'accord plus tôt que b dans toutes les configurations, dans 12 mondes sur 12, avec une médiane 5,0 à 20 fois plus basse.",
		}, []string{" the "}},
		"between a key's values": {planted{a: [3]float64{1, 4, 16}, b: [3]float64{2, 4, 8}, repetitions: 12,
			block: scenario.Report{Compare: "nodes", Baseline: "10"}}, []string{
			"“Nodes” = 5 agreed sooner than the baseline (10) in every configuration", "“Nodes” = 20 agreed later than the baseline (10)",
			"nothing does better on both “Time to agreement” and “Message rate per node” than a at 5 nodes.",
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d, _ := chapter.Alone(wording.New(c.study(t)))
			expect(t, prose(d), c.want, c.unwanted)
		})
	}
}

func TestAVerdictThatOnlyUnfinishedRunsGiveIsDoubted(t *testing.T) {
	// b is the sooner whenever it agrees, which at 20 nodes it does in 3 runs of 24.
	base := planted{a: [3]float64{9, 9, 9}, b: [3]float64{1, 1, 1}, repetitions: 24}.study(t)
	for _, run := range base.Set.Runs {
		if run.Algorithm == "b" && run.Point == 2 && run.Repetition > 3 {
			run.Metrics = map[string]float64{"messages": 1, "message_rate": 1}
		}
	}
	d, _ := chapter.Alone(wording.New(study.New(base.Set, base.Options)))
	expect(t, prose(d), []string{
		"in 21 worlds of 24, with a median of 9.1 s against > 295 s. That rests on the unfinished runs", "a agreed later than b at 5 and 10 nodes",
	}, []string{"The order thus reverses"})
}

var lopsided = planted{a: [3]float64{1, 2, 3}, b: [3]float64{20, 40, 80}, repetitions: 12}

func TestACaveatThatVoidsATableLeavesNoWinner(t *testing.T) {
	for code, also := range map[string]map[string]float64{
		"":            nil,
		"no-links":    {"mean_degree": 0.001},
		"few-present": {"present_at_start": 2},
		"isolation":   {"present_at_start": 20, "components_at_convergence": 19},
	} {
		p := lopsided
		p.also = also
		d, caveats := chapter.Alone(wording.New(p.study(t)))
		marked := d.Briefs[0].Tables[0].Any(func(c table.Cell) bool { return c.Best })
		if claimed := strings.Contains(prose(d), "sooner"); marked != (code == "") || claimed != (code == "") {
			t.Errorf("under %q, a winner is marked: %v, and named: %v", code, marked, claimed)
		}
		if code == "" {
			continue
		}
		if len(caveats) != 1 || caveats[0].Code != code {
			t.Fatalf("the caveats are %v, want %s", caveats, code)
		}
		for _, each := range d.Tables() {
			expect(t, strings.Join(each.Warnings, " "), []string{caveats[0].String()}, nil)
		}
		for _, each := range d.Figures() {
			expect(t, strings.Join(each.Warnings, " "), []string{caveats[0].String()}, nil)
		}
	}
}

func TestAFixedCrashVoidsOnlyWhatItsPhaseCouldDecide(t *testing.T) {
	for _, c := range []struct {
		gap             float64
		latest          units.Duration
		warned, decided bool
	}{{1, 0, true, false}, {9, 0, true, true}, {1, units.Duration(60e9), false, true}} {
		base := lopsided.study(t)
		for i := range base.Set.Points {
			base.Set.Points[i].Settings.Faults = []scenario.Fault{{At: units.Duration(50e9), Latest: c.latest, Crash: scenario.LeaderRef}}
			base.Set.Points[i].Algorithms[0].Params = election.Params{"heartbeat": 4.0}
		}
		for _, run := range base.Set.Runs {
			run.Metrics["leader_crashes"], run.Metrics["recovery_s"] = 1, map[string]float64{"a": 5, "b": 5 + c.gap}[run.Algorithm]
		}
		base.Chosen = nil
		d, caveats := chapter.Alone(wording.New(study.New(base.Set, base.Options)))
		warned := slices.ContainsFunc(caveats, func(m lang.Message) bool { return m.Code == "fixed-fault-time" })
		if decided := strings.Contains(prose(d), "a recovered sooner than b"); warned != c.warned || decided != c.decided {
			t.Errorf("%+v: warned %v, decided %v", c, warned, decided)
		}
	}
}

func TestAnAlgorithmIsNotRankedAgainstItselfUnderAnotherPromise(t *testing.T) {
	for promise, ranked := range map[election.Promise]bool{election.Agreement: true, election.Best: false} {
		p := lopsided
		p.block = scenario.Report{Compare: "nodes", Baseline: "10"}
		base := p.study(t)
		for _, run := range base.Set.Runs {
			run.Metrics["instability"] = 0.1 * float64(1+run.Point)
			if run.Point == 1 {
				run.Details.Promise = promise
			}
		}
		base.Chosen = study.Lookup("instability")
		d, _ := chapter.Alone(wording.New(study.New(base.Set, base.Options)))
		if text := prose(d); strings.Contains(text, "spent less time") != ranked || strings.Contains(text, "not one measure") == ranked {
			t.Errorf("with %s at 10 nodes:\n%s", promise, text)
		}
	}
}

func TestMeansAndFailuresBringTheirCaveats(t *testing.T) {
	p := lopsided
	p.block.Statistic = "mean"
	base := p.study(t)
	all := base.Set.Runs
	all[0].Metrics["agreed_s"], all[0].Metrics["agreed_lasting_s"] = 200, 200
	all[1].Metrics, all[1].Record.Status, all[1].Record.Outcome = nil, results.Failed, "message-limit"
	all[2].Record.Nominal, all[2].Record.Warnings = true, []string{"a fault did nothing"}
	for _, run := range all[3:8] {
		run.Metrics["agreed_lasting_s"] = 99
	}
	d, _ := chapter.Alone(wording.New(study.New(base.Set, base.Options)))
	main := d.Briefs[0].Tables[0]
	expect(t, strings.Join(main.Warnings, " "), []string{
		"1 of 72 runs failed (a, message-limit)", "The means leave those runs out", "are skewed", "only nominal",
		"a fault did nothing (1 run)", "did not last in 5 runs of 72",
	}, nil)
	// The t interval reaches below 0.
	expect(t, main.Text(), []string{"19 [0, 59] (11/12)"}, nil)
}

func TestRobustnessTellsWhatHoldsReversesAndFades(t *testing.T) {
	variant := func(label string, a [3]float64) study.Variant {
		p := lopsided
		p.a = a
		return study.Variant{Variation: results.Variation{Label: label}, Study: p.study(t)}
	}
	skipped := study.Variant{Variation: results.Variation{Label: "fading", Skipped: new(lang.Verbatim("the radio is ideal"))}}
	s := wording.New(lopsided.study(t), variant("same", lopsided.a), variant("other", [3]float64{1, 40, 200}), skipped)
	d, _ := chapter.Alone(s)
	expect(t, prose(d), []string{
		"Under “other” the order reverses: a agreed later than b at 20 nodes.", "“fading”: the radio is ideal.",
		"hold under all of them: 1; that can no longer be told under some: 1; that reverse under some: 1.",
		"Some of these differences can no longer be told under other assumptions.",
	}, nil)
	expect(t, table.CSV(s.Robustness(s.Variants)), []string{
		"other,10,a,b,agreed_s,undecided,lower\n", "other,20,a,b,agreed_s,higher,lower\n",
	}, []string{"fading"})
	robustness := d.Tables()[slices.IndexFunc(d.Tables(), func(t *table.Table) bool { return t.Name == "robustness" })]
	expect(t, robustness.CSV(), []string{"lower at 5 nodes,same other,,\n", "at 10 nodes,same,,other\n", "at 20 nodes,same,other,\n"}, nil)
}

func TestABoundChapterSaysEachThingOnceAndNamesAFailedStudy(t *testing.T) {
	part := func(name string) chapter.Part {
		return chapter.Part{Name: name, Study: wording.New(lopsided.study(t)).AsPart(name)}
	}
	broken := chapter.Part{Name: "broken", Failure: lang.Verbatim("ns-3 died.")}
	d, caveats := chapter.Bind(lang.English, "all", "", []chapter.Part{part("one"), broken, part("two")})
	var titles, labels []string
	for _, section := range d.In(document.Body, document.Opening) {
		titles = append(titles, section.Title)
	}
	for _, each := range d.Tables() {
		labels = append(labels, each.Name)
	}
	expect(t, strings.Join(titles, "|")+"\n"+strings.Join(labels, "|")+"\n"+prose(d), []string{
		"Method|Algorithms|Metrics|one|broken|two|Summary|Threats to validity\n",
		"parameters|algorithms|one-comparison|two-comparison|", "The study “broken” is not complete: ns-3 died.",
	}, nil)
	if len(d.Sources) != 2 || len(caveats) != 1 || d.OnScreen()[0].Title != "Summary" || d.MainFigure == nil {
		t.Errorf("the sources are %v and the caveats %v, and the page opens with %s", d.Sources, caveats, d.OnScreen()[0].Title)
	}
}
