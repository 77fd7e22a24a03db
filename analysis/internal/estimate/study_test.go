package estimate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/tabletest"
	"electsim/election"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

var never, missing, steps = tabletest.Never, tabletest.Missing, tabletest.Steps

// onePoint makes a table in which the algorithms a, b, c… have these values of a metric, by repetition.
func onePoint(metric string, values ...[]float64) *runs.Table {
	table := tabletest.New()
	for i, own := range values {
		tabletest.Add(table, nil, string(rune('a'+i)), metric, own...)
	}
	return table
}

func study(t *testing.T, table *runs.Table, metrics ...string) *estimate.Study {
	s, _ := tabletest.Study(t, table, scenario.Report{Metrics: metrics})
	return s
}

func labels(groups []*estimate.Group) string {
	return strings.Join(lists.Map(groups, func(group *estimate.Group) string { return group.Label }), "")
}

func codes(s *estimate.Study) []string {
	return lists.Map(s.Caveats, func(c estimate.Caveat) string { return c.Code })
}

func TestOneStatisticServesAResult(t *testing.T) {
	table := onePoint("agreed_s", []float64{1, 2, 9, never, never})
	for statistic, want := range map[string]float64{"": 9, "median": 9, "mean": 4} {
		s, _ := tabletest.Study(t, table, scenario.Report{Statistic: statistic})
		if r := s.Groups[0].Results["agreed_s"]; r.Value != want || r.Unfinished != 2 || r.FinishedShare().Value != 0.6 {
			t.Errorf("under %q the result is %+v, want %v", statistic, r, want)
		}
	}
}

func TestPairsAreByRepetition(t *testing.T) {
	s := study(t, onePoint("agreed_s", []float64{missing, 10, 20, never, 30, 50}, []float64{1, 2, never, 4, 8, missing}))
	c := s.Groups[1].Versus("agreed_s")
	if c.Difference.N != 2 || c.Difference.Value != -15 || c.Wins != 3 || c.Losses != 1 || c.Ratio != 4.0/30 {
		t.Errorf("got %+v, want the finished pairs (2, 10) and (8, 30), a win and a loss beside them", c)
	}
	s = study(t, onePoint("agreed_s", steps(2, 0), steps(2, 1)))
	if ratio := s.Groups[1].Versus("agreed_s").Ratio; !math.IsNaN(ratio) {
		t.Errorf("the ratio to 0 is %v", ratio)
	}
}

func TestRankings(t *testing.T) {
	shuffled := []float64{1.01, 1, 1.03, 1.02, 1.05, 1.04, 1.07, 1.07}
	for name, c := range map[string]struct {
		values                [][]float64
		leaders, behind, best string
	}{
		"clear":                       {[][]float64{steps(8, 20), steps(8, 1), steps(8, 10)}, "b", "ca", "b"},
		"too few runs":                {[][]float64{steps(5, 20), steps(5, 1)}, "", "", ""},
		"too few for the baseline":    {[][]float64{steps(6, 20), steps(6, 1), steps(6, 10)}, "b", "c", ""},
		"two alike":                   {[][]float64{steps(8, 20), steps(8, 1), shuffled}, "bc", "a", ""},
		"fast only when it converges": {[][]float64{steps(10, 20), append(steps(9, 1), never)}, "", "", ""},
		"fast but sometimes never":    {[][]float64{steps(30, 20), append(steps(29, 1), never)}, "b", "a", ""},
		"rival sometimes never":       {[][]float64{append(steps(9, 20), never), steps(10, 1)}, "b", "a", "b"},
		"one far-off run":             {[][]float64{append(steps(19, 1), 1e6), steps(20, 2)}, "a", "b", "a"},
		"rival never finishes":        {[][]float64{slices.Repeat([]float64{never}, 8), steps(8, 1)}, "b", "a", "b"},
		"alone":                       {[][]float64{steps(10, 1)}, "", "", ""},
	} {
		s := study(t, onePoint("agreed_s", c.values...), "agreed_s")
		ranking := s.Focus.Rankings["agreed_s"]
		best := lists.Filter(s.Groups, func(g *estimate.Group) bool { return g.Results["agreed_s"].Best })
		if labels(ranking.Leaders) != c.leaders || labels(ranking.Behind) != c.behind || labels(best) != c.best {
			t.Errorf("%s: %q lead %q, and %q is best", name, labels(ranking.Leaders), labels(ranking.Behind), labels(best))
		}
	}
}

func expectVoid(t *testing.T, s *estimate.Study, metric string, void bool) {
	t.Helper()
	verdict, leader := s.Groups[1].Versus(metric).Verdict, s.Focus.Rankings[metric].Leader()
	if verdict == estimate.Void != void || leader == nil != void || s.Groups[0].Results[metric].Best == void {
		t.Errorf("the verdict on %s is %s, with the leader %v and the caveats %v", metric, verdict, leader, codes(s))
	}
}

func TestACaveatVoidsBeforeAnyoneIsRanked(t *testing.T) {
	for code, also := range map[string]map[string]float64{
		"no-links":    {"mean_degree": 0.001},
		"few-present": {"present_at_start": 2},
		"isolation":   {"present_at_start": 20, "components_at_convergence": 19},
	} {
		table := onePoint("agreed_s", steps(8, 1), steps(8, 9))
		table.Points[0].Settings.Nodes = 20
		for _, run := range table.Runs {
			for metric, value := range also {
				run.Values[metric] = value
			}
		}
		s := study(t, table, "agreed_s")
		if expectVoid(t, s, "agreed_s", true); codes(s)[0] != code {
			t.Errorf("the caveats are %v, want %s", codes(s), code)
		}
	}
}

func TestAFixedCrashVoidsOnlyWhatItsPhaseCouldDecide(t *testing.T) {
	for _, c := range []struct {
		slower       float64
		latest       units.Duration
		warned, void bool
	}{{6, 0, true, true}, {14, 0, true, false}, {6, units.Duration(60e9), false, false}} {
		table := onePoint("recovery_s", steps(8, 5), steps(8, c.slower))
		point := &table.Points[0]
		point.Settings.Faults = []scenario.Fault{{At: units.Duration(50e9), Latest: c.latest, Crash: scenario.LeaderRef}}
		point.Algorithms[0].Params = election.Params{"heartbeat": 4.0}
		s := study(t, table, "recovery_s")
		if expectVoid(t, s, "recovery_s", c.void); slices.Contains(codes(s), "fixed-fault-time") != c.warned {
			t.Errorf("%+v: the caveats are %v", c, codes(s))
		}
	}
}

func TestDifferentPromisesAreNotRankedOnWhatDependsOnThem(t *testing.T) {
	for _, promise := range []election.Promise{election.Agreement, election.Best} {
		table := onePoint("instability", steps(8, 0.01), steps(8, 0.8))
		tabletest.Add(table, nil, "a", "agreed_s", steps(8, 1)...)
		tabletest.Add(table, nil, "b", "agreed_s", steps(8, 2)...)
		for _, run := range table.Runs[8:] {
			run.Details.Promise = promise
		}
		s := study(t, table, "instability")
		expectVoid(t, s, "instability", promise == election.Best)
		expectVoid(t, s, "agreed_s", false)
	}
}

func TestANodeThatLeavesATraceCountsAsACrash(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		table := onePoint("instability", steps(6, 0.5))
		table.Algorithms = []election.Declaration{{Name: "a", Tolerates: election.LinkChanges}}
		table.Runs[3].Details.Departures = leaves
		if found := codes(study(t, table)); slices.Contains(found, "cannot-survive") != leaves {
			t.Errorf("with departures %v, the caveats are %v", leaves, found)
		}
	}
}

func TestOneFrontCoversAllTheAlgorithmsSettingsInAWorld(t *testing.T) {
	table := tabletest.New("nodes", "params.heartbeat", "params.max_missed")
	for point, values := range map[string][2]float64{
		"8 1s 1": {1.1, 1.2}, "8 1s 6": {1.08, 6.1}, "8 4s 1": {0.4, 3.3}, "8 4s 6": {0.3, 22},
		"9 1s 1": {5, 50}, "9 4s 6": {6, 60},
	} {
		tabletest.Add(table, strings.Fields(point), "a", estimate.CostMetric, values[0])
		tabletest.Add(table, strings.Fields(point), "a", "recovery_s", values[1])
	}
	s := study(t, table, "recovery_s")
	var kept []string
	for _, group := range s.Groups {
		if s.Front.Undominated[group] {
			kept = append(kept, strings.Join(group.Point.Labels, " "))
		}
	}
	if slices.Sort(kept); !slices.Equal(kept, []string{"8 1s 1", "8 4s 1", "8 4s 6", "9 1s 1"}) {
		t.Errorf("the front is %q", kept)
	}
}

func TestRunsAreRankedByTheFirstMetric(t *testing.T) {
	table := onePoint("recovery_s", []float64{5, 6.3, 4})
	tabletest.Add(table, nil, "a", "agreed_s", 9, 1, 2)
	s := study(t, table, "recovery_s", "agreed_s")
	order := lists.Map(s.RankedRuns(s.Groups[0]), func(r *runs.Run) int { return r.Repetition })
	if !slices.Equal(order, []int{3, 1, 2}) {
		t.Errorf("from the best to the worst: %v", order)
	}
}

func TestTrends(t *testing.T) {
	for _, c := range []struct {
		values [3]float64
		shape  estimate.Shape
		power  int
	}{
		{[3]float64{1, 4, 16}, estimate.Rises, 2}, {[3]float64{9, 6, 3}, estimate.Falls, 0},
		{[3]float64{5, 5, 5}, estimate.Flat, 0}, {[3]float64{1, 30, 2}, estimate.Uneven, 0},
	} {
		table := tabletest.New("nodes")
		for i, nodes := range []string{"5", "10", "20"} {
			tabletest.Add(table, []string{nodes}, "a", "agreed_s", steps(8, c.values[i])...)
		}
		if trend := study(t, table, "agreed_s").Trends[0]; trend.Shape != c.shape || trend.Power != c.power {
			t.Errorf("%v %s with the power %d", c.values, trend.Shape, trend.Power)
		}
	}
}

func TestMeansAndFailuresBringTheirCaveats(t *testing.T) {
	table := onePoint("agreed_s", append(steps(10, 1), 200, never))
	table.Runs[11].Record.Status, table.Runs[11].Record.Outcome = results.Failed, "message-limit"
	table.Runs[2].Record.Nominal = true
	for _, run := range table.Runs[:3] {
		run.Values["agreed_lasting_s"] = 99
	}
	s, _ := tabletest.Study(t, table, scenario.Report{Statistic: "mean"})
	all := strings.Join(lists.Map(s.Caveats, estimate.Caveat.String), " ")
	for _, want := range []string{
		"1 of 12 runs failed (a, message-limit)", "The means leave those runs out", "are skewed", "only nominal",
		"did not last in 3 runs of 12",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("%q is not in %s", want, all)
		}
	}
}
