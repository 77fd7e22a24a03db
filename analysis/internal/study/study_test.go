package study

import (
	"math"
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// In the times that onePoint takes, these stand for a run that never agreed, one that failed, and one not done.
const (
	never   = -1
	failed  = -2
	missing = -3
)

// onePoint makes a set in which the algorithms a, b, c… have these times to agreement, by repetition.
func onePoint(times ...[]float64) *runs.Set {
	set := &runs.Set{SweptKeys: []string{"link.hello"}, Points: []results.Point{{Labels: []string{"2s"}}}}
	for i, own := range times {
		label := string(rune('a' + i))
		set.Points[0].Algorithms = append(set.Points[0].Algorithms, scenario.Choice{Label: label})
		for r, time := range own {
			run := &runs.Run{PlannedRun: results.PlannedRun{Algorithm: label, Repetition: r + 1}, Record: &results.Record{Status: results.OK}}
			run.Details.Promise = election.Agreement
			switch time {
			case missing:
				set.Gaps = append(set.Gaps, run.PlannedRun)
				continue
			case failed:
				run.Record = &results.Record{Status: results.Failed, Outcome: "message-limit"}
			case never:
			default:
				run.Metrics = map[string]float64{"agreed_s": time}
			}
			set.Runs = append(set.Runs, run)
		}
	}
	return set
}

func studyOf(t *testing.T, set *runs.Set, block scenario.Report) *Study {
	options, err := Resolve(set, block)
	logtest.Must(t, err)
	return New(set, options)
}

func steps(n int, first float64) []float64 {
	var times []float64
	for i := range n {
		times = append(times, first+float64(i))
	}
	return times
}

func TestPairsAreByRepetition(t *testing.T) {
	s := studyOf(t, onePoint([]float64{missing, 10, 20, never, 30, 50}, []float64{1, 2, failed, 4, 8, missing}), scenario.Report{})
	c := s.Groups[1].Results["agreed_s"].Versus
	if c.Difference.N != 2 || c.Difference.Value != -15 || c.MeanRatio != 0.25 || c.Wins != 3 || c.Losses != 1 {
		t.Errorf("got %+v, want the finished pairs (2, 10) and (8, 30), a win and a loss beside them", c)
	}
	want := []string{"2s", "b", "agreed_s", "4", "3.75"}
	if !slices.ContainsFunc(s.Summary(), func(row []string) bool { return slices.Equal(row[:5], want) && row[7] == "5" }) {
		t.Errorf("the summary lacks %v of 5 runs", want)
	}
}

func TestRatioToZeroHasNoValue(t *testing.T) {
	s := studyOf(t, onePoint([]float64{0, 0}, []float64{1, 2}), scenario.Report{})
	if ratio := s.Groups[1].Results["agreed_s"].Versus.MedianRatio(); !math.IsNaN(ratio) {
		t.Errorf("the ratio is %v", ratio)
	}
}

func TestBestOnlyWhenSignificantlyBest(t *testing.T) {
	for name, c := range map[string]struct {
		set  *runs.Set
		best string
	}{
		"clear":                       {onePoint(steps(8, 20), steps(8, 1), steps(8, 10)), "b"},
		"too few runs":                {onePoint(steps(5, 20), steps(5, 1)), ""},
		"too few after correction":    {onePoint(steps(6, 20), steps(6, 1), steps(6, 10)), ""},
		"beats the baseline only":     {onePoint(steps(8, 20), steps(8, 1), []float64{2, 1, 4, 3, 6, 5, 8, 8}), ""},
		"fast only when it converges": {onePoint(steps(10, 20), append(steps(9, 1), never)), ""},
		"fast only when it lives":     {onePoint(steps(10, 20), append(steps(9, 1), failed)), ""},
		"rival sometimes never":       {onePoint(append(steps(9, 20), never), steps(10, 1)), "b"},
		"one far-off run":             {onePoint(append(steps(19, 1), 1e6), steps(20, 2)), "a"},
		"rival never finishes":        {onePoint(slices.Repeat([]float64{never}, 8), steps(8, 1)), "b"},
		"alone":                       {onePoint(steps(10, 1)), ""},
	} {
		best := ""
		for _, group := range studyOf(t, c.set, scenario.Report{}).Groups {
			if group.Results["agreed_s"].Best {
				best += group.Label
			}
		}
		if best != c.best {
			t.Errorf("%s: the best is %q, want %q", name, best, c.best)
		}
	}
}

func TestOptionsAsPeopleTypeThem(t *testing.T) {
	s := studyOf(t, onePoint(steps(2, 1), steps(2, 1), steps(2, 1)), scenario.Report{
		Lang: "FR", Statistic: "Median", Metrics: units.List{"Agreed_s, frames,", "frames"},
		Filter: map[string]units.List{"link.hello": {"2.0"}, "Algorithm": {"c, B"}},
	})
	if s.Lang != "fr" || s.Statistic != Median || len(s.Main) != 2 || s.Baseline != "b" || !slices.Equal(s.Algorithms, []string{"b", "c"}) {
		t.Errorf("got %+v of %v", s.Options, s.Algorithms)
	}
}

func TestBadOptions(t *testing.T) {
	for want, block := range map[string]scenario.Report{
		`report.lang: there is no "german"; choose from en, fr`: {Lang: "german"},
		`did you mean "agreed_s"`:                               {Metrics: units.List{"agred_s"}},
		`report.metrics: there is no "messages_ack"`:            {Metrics: units.List{"messages_ack"}},
		`report.columns: there is no "nodes"`:                   {Columns: "nodes"},
		`report.compare: there is no "nodes"`:                   {Compare: "nodes"},
		`report.baseline: there is no "3s"`:                     {Compare: "link.hello", Baseline: "3s"},
		"density needs a mobility model":                        {Against: "density"},
		"name two metrics":                                      {Tradeoff: units.List{"links", "agreed_s"}},
		"algorithm makes the columns":                           {Rows: units.List{"algorithm"}, Columns: "algorithm"},
		`report.filter: there is no "3s"`:                       {Filter: map[string]units.List{"link.hello": {"3s"}}},
		`report.baseline: there is no "a"`:                      {Baseline: "a", Filter: map[string]units.List{"algorithm": {"b"}}},
	} {
		if _, err := Resolve(onePoint(nil, nil), block); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
