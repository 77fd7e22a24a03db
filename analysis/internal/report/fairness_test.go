package report_test

import (
	"testing"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/tabletest"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/spreadsheet"
	"electsim/internal/tuning"
	"electsim/internal/units"
)

func csvOf(d *document.Document, name string) string { return string(spreadsheet.CSV(d.Data[name])) }

// priced has a agree in half of b's time, at this many frames for each of b's.
func priced(frames float64) *runs.Table {
	table := tabletest.New()
	tabletest.Add(table, nil, "a", "agreed_s", tabletest.Steps(11, 2)...)
	tabletest.Add(table, nil, "b", "agreed_s", tabletest.Steps(11, 4)...)
	tabletest.Add(table, nil, "a", "frame_rate", tabletest.Steps(11, frames)...)
	tabletest.Add(table, nil, "b", "frame_rate", tabletest.Steps(11, 1)...)
	return table
}

func TestAWinThatCostsMoreFramesIsATradeOff(t *testing.T) {
	d := compose(t, priced(2), scenario.Report{})
	expect(t, answer(d), "a agrees sooner than b: 2.1 s against 4.2 s, but at 2.0 times the frames over the whole run.")
	expect(t, d.Terminal[0].Table.Text(), "!◄")
	expect(t, csvOf(d, "comparisons.csv"), ",higher,4.2,2.1,2,0.5,1\n", ",lower,1.05,2.1,0.5,0.5,0\n")
	_, tables := document.Contents(d.In(document.Body))
	expect(t, tables[len(tables)-1].Markdown(), "a; for fewer frames, b")

	// A twentieth more is significant here, but is within the margin.
	d = compose(t, priced(1.05), scenario.Report{})
	expect(t, answer(d), "a agrees sooner than b", "!frames")
	expect(t, d.Terminal[0].Table.Text(), "◄")
}

// tuned has budgets of 1 and 2. At 1 only a is feasible. At 2, a costs this much, and has half of b's outage.
func tuned(cost float64) *runs.Table {
	table := tabletest.New("budget")
	add := func(budget, algorithm string, outage, cost float64) {
		tabletest.Add(table, []string{budget}, algorithm, "outage", tabletest.Steps(11, outage)...)
		tabletest.Add(table, []string{budget}, algorithm, "outage_gone", tabletest.Steps(11, outage*0.75)...)
		tabletest.Add(table, []string{budget}, algorithm, "outage_none", tabletest.Steps(11, outage*0.25)...)
		tabletest.Add(table, []string{budget}, algorithm, "frame_rate", tabletest.Steps(11, cost)...)
	}
	add("1", "a", 0.04, 0.9)
	add("2", "a", 0.02, cost)
	add("2", "b", 0.04, 1.5)
	search := func(label, key string, trials ...tuning.Trial) results.Search {
		ranges := []tuning.Range{{Key: key, Low: 0.5, High: 8, Duration: true}}
		return results.Search{Algorithm: label, Use: label, Search: tuning.Search{Ranges: ranges, Trials: trials}}
	}
	table.Tuning = &results.Tuning{
		Tune:   scenario.Tune{Minimize: "outage", Cost: "frame_rate", Budgets: []float64{1, 2}, Trials: 40, Worlds: 6},
		Rounds: 5,
		Searches: []results.Search{
			search("a", "params.period", tuning.Trial{Round: 1, Values: []float64{1.1}, Quality: 0.04, Cost: 0.9},
				tuning.Trial{Round: 2, Values: []float64{0.5}, Quality: 0.02, Cost: 1.9}),
			search("b", "link.hello", tuning.Trial{Round: 1, Values: []float64{4}, Quality: 0.04, Cost: 1.5}),
		},
	}
	table.Points[0].Tuned = []results.Tuned{{Algorithm: "a", Feasible: true}, {Algorithm: "b", Search: 1}}
	table.Points[1].Tuned = []results.Tuned{
		{Algorithm: "a", Feasible: true, Trial: 1, AtEdge: []string{"params.period"}},
		{Algorithm: "b", Feasible: true, Search: 1},
	}
	return table
}

func TestATunedExperimentIsComparedAtEachBudget(t *testing.T) {
	d := compose(t, tuned(1.9), scenario.Report{Metrics: units.List{}})
	expect(t, answer(d), "At a budget of 2 frames/s, a has less outage than b: 2.1% against 4.2%.", "!times the frames",
		"The main cause of outage is a leader that has gone but is still named (75%).")
	expect(t, d.Terminal[0].Table.Text(), "◄", "b cannot keep to a budget of 1 or less")
	expect(t, d.Terminal[1].Table.Markdown(), "period = 0.5 s\\*", "at the edge", "its least cost is 1.50.")
	expect(t, prose(d), "up to 40 settings of each, in 5 rounds", "6 training worlds")
	expect(t, csvOf(d, "tuned.csv"), "algorithm,budget,feasible,link.hello,params.period,",
		"a,1,1,,1.1,,0.04,0.9\n", "b,1,0,,,,0.04,1.5\n", "a,2,1,,0.5,params.period,", "b,2,1,4,,")
	expect(t, csvOf(d, "trials.csv"), "a,2,2,,0.5,0,0,0.02,1.9\n")
	figures, _ := document.Contents(d.In(document.Body))
	expect(t, string(spreadsheet.CSV(figures[0].Records())), ",a,0.945", ",a,1.99", ",b,1.575")

	d = compose(t, tuned(3), scenario.Report{Metrics: units.List{}})
	expect(t, answer(d), "but at 2.0 times the frames")
	expect(t, csvOf(d, "warnings.csv"), "over-budget", "!under-budget")

	table := tuned(1.9)
	tabletest.Add(table, []string{"2"}, "b", "frame_rate", tabletest.Steps(11, 1)...)
	d = compose(t, table, scenario.Report{Metrics: units.List{}})
	expect(t, d.Terminal[0].Table.Text(), "is under two thirds of the budget for b", "!1.1]◄")
}

func TestTheClosingTableJoinsWhatTheTestLeavesLevel(t *testing.T) {
	named := func(name string) report.Part {
		p := part(t, planted(12, times{2, 2, 2}, times{2, 2, 9}, times{4, 4, 4}), scenario.Report{})
		p.Name = name
		return p
	}
	d := report.Compose(report.Input{Lang: lang.English, Parts: []report.Part{named("one"), named("two")}})
	expect(t, prose(d), "nothing does significantly better than a in any setting of “one” and “two”.")
	_, tables := document.Contents(d.In(document.Body))
	choices := tables[len(tables)-1]
	if expect(t, choices.Markdown(), "at 5 and 10 nodes", " or "); len(choices.Rows) != 4 {
		t.Errorf("the table has %d rows, want two for each study", len(choices.Rows))
	}
}

func TestTheAnswerGivesTheMainCause(t *testing.T) {
	table := priced(1)
	for i, run := range table.Runs {
		took := run.Values["agreed_s"]
		causes := map[string]float64{"timer:child": 0.75 * took, "air": 0.25 * took}
		if run.Algorithm == "b" {
			causes = map[string]float64{"motion": took}
		}
		if i == 0 {
			// One long run must not speak for all.
			run.Values["agreed_s"], causes = 3.9, map[string]float64{"air": 3.9}
		}
		run.Details.Causes = map[string]map[string]float64{"agreed_s": causes}
	}
	d := compose(t, table, scenario.Report{})
	expect(t, answer(d), "is the timer “child” for a (68%), and ", " for b (100%); the timers were not tuned")
	expect(t, csvOf(d, "causes.csv"), "a,agreed_s,timer:child,0.68", "a,agreed_s,air,0.318", "b,agreed_s,motion,1\n")
}

func TestClaimsAreCheckedInEverySetting(t *testing.T) {
	table := planted(12, times{1, 10, 50}, times{10, 10, 10})
	table.Question = "Who is first?"
	table.Claims = []scenario.Claim{
		{Metric: "agreed_s", Lower: "A", Than: "b"},
		{Metric: "agreed_s", Lower: "b", Than: "a", Where: map[string]units.List{"nodes": {"20"}}},
	}
	d := compose(t, table, scenario.Report{})
	expect(t, csvOf(d, "claims.csv"), "nodes,metric,lower,than,verdict\n5,agreed_s,a,b,holds\n"+
		"10,agreed_s,a,b,undecided\n20,agreed_s,a,b,fails\n20,agreed_s,b,a,holds\n")
	expect(t, prose(d), "Who is first?", "A claim is not supported. The scenario claims that “Time to agreement” is "+
		"lower for a than for b, but the runs do not decide it at 10 nodes and the runs show the opposite at 20 nodes.",
		"!lower for b")
}

func TestNobodyIsBestByAMetricThatCanBeGamed(t *testing.T) {
	for _, metric := range []string{"leaderless_fraction", "split_fraction"} {
		table := tabletest.New()
		tabletest.Add(table, nil, "a", metric, tabletest.Steps(11, 0.01)...)
		tabletest.Add(table, nil, "b", metric, tabletest.Steps(11, 0.05)...)
		d := compose(t, table, scenario.Report{Metrics: units.List{metric}})
		expect(t, d.Terminal[0].Table.Text()+prose(d), "1.1", "!◄", "!better")
	}
}
