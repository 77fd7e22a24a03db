package runs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/mobility"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

func TestShardsGiveTheWholeTable(t *testing.T) {
	t.Chdir(t.TempDir())
	c := small()
	c.write(t, "whole")
	for c.shards = 3; c.shard < c.shards; c.shard++ {
		c.write(t, fmt.Sprint(c.shard))
	}
	for _, dirs := range [][]string{{"0", "1", "2"}, {"2", "0", "1"}, {"1", "whole", "1"}} {
		set := load(t, dirs...)
		if !reflect.DeepEqual(set.Records(), load(t, "whole").Records()) {
			t.Errorf("%v give\n%s", dirs, set.Records())
		}
		expectWarnings(t, set)
	}
	expectWarnings(t, load(t, "0", "1"), "2 of 8 planned runs are missing: b, nodes=2, repetition 1; a, nodes=3, "+
		"repetition 2.")
}

func TestTwoFolders(t *testing.T) {
	lossy := func(loss float64) func(*scenario.Settings) {
		return func(s *scenario.Settings) { s.Radio.Loss = loss }
	}
	for name, test := range map[string]struct {
		change        func(*campaign)
		columns, want string
		warnings      []string
		refusal       string
	}{
		"more repetitions and algorithms": {
			change:  func(c *campaign) { c.labels, c.repetitions = []string{"b", "a"}, 2 },
			columns: "algorithm,repetition", want: "a,1 a,2 b,1 b,2",
		},
		"more points":     {change: func(c *campaign) { c.nodes = []int{3} }, columns: "nodes", want: "2 3"},
		"another setting": {change: func(c *campaign) { c.adjust = lossy(0.1) }, refusal: "radio.loss (0.1 against 0)"},
		"even at other points": {
			change: func(c *campaign) { c.nodes, c.adjust = []int{3}, lossy(0.1) }, refusal: "radio.loss (0.1 against 0)",
		},
		"a trace": {
			change: func(c *campaign) {
				c.adjust = func(s *scenario.Settings) { s.Mobility = &mobility.Spec{Trace: []string{"traces/06d5/city.csv"}} }
			},
			refusal: "second differs from the folders before it in mobility.",
		},
		"a setting that follows the sweep": {
			change: func(c *campaign) {
				c.nodes, c.adjust = []int{2, 3}, func(s *scenario.Settings) { s.Seed = int64(s.Nodes) }
			},
			refusal: "the settings or the trace at 2",
		},
		"other parameters under one label": {
			change: func(c *campaign) { c.params = election.Params{"heartbeat": 20.0} }, refusal: "params.heartbeat of a (20",
		},
		"other parameters at other points": {
			change:  func(c *campaign) { c.nodes, c.params = []int{3}, election.Params{"heartbeat": 20.0} },
			refusal: "params.heartbeat of a (20",
		},
		"another ns-3 and build": {
			change:  func(c *campaign) { c.repetitions, c.versions = 2, results.Versions{NS3: "3.43", Executable: "abc"} },
			columns: "repetition", want: "1 2", warnings: []string{"different versions of ns-3 (3.37, 3.43)",
				"different builds"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c := small()
			c.nodes, c.labels, c.repetitions = []int{2}, []string{"a"}, 1
			c.write(t, "first")
			test.change(&c)
			c.write(t, "second")
			if test.refusal != "" {
				expectRefusal(t, test.refusal, "first", "second")
				return
			}
			set := load(t, "first", "second")
			expectColumns(t, set, test.columns, test.want)
			expectWarnings(t, set, test.warnings...)
		})
	}
}

func TestCopiesOfOneRun(t *testing.T) {
	t.Chdir(t.TempDir())
	c := small()
	c.nodes = []int{2}
	first, second := c.write(t, "first"), c.write(t, "second")
	logtest.Must(t, os.Remove(filepath.Join(first[0], results.LogFile)))
	editRecord(t, first[1], func(r *results.Record) { r.Status, r.Outcome = results.Failed, results.PartFailed })
	other := results.Record{Run: filepath.Base(second[2]), Settings: c.plan(t).Points[0].Settings}
	logtest.WriteRun(t, second[2], other, logtest.Parse(t, logtest.Header(2), "0 enter 0\n17 leader 0 0"))
	set := load(t, "first", "second")
	expectColumns(t, set, "status,agreed_s", "ok,1 ok,2 ok,1 ok,2")
	expectWarnings(t, set, "is missing. Another folder's copy of the run is used.", "different logs in different folders")
}

// sweepHeartbeat turns a folder's points into values of params.heartbeat, or gives it one fixed value.
func sweepHeartbeat(t *testing.T, dir string, maxMissed float64, heartbeats ...float64) {
	c := small()
	c.nodes, c.labels, c.repetitions = []int{2, 3}[:len(heartbeats)], []string{"a"}, 1
	c.write(t, dir)
	plan := c.plan(t)
	plan.Algorithms[0].Params = []election.Param{election.DurationParam("heartbeat", time.Second, "")}
	plan.SweptKeys = []string{"params.heartbeat"}[:len(heartbeats)-1]
	for i, heartbeat := range heartbeats {
		point := &plan.Points[i]
		point.Labels, point.Settings.Nodes = []string{fmt.Sprint(heartbeat, "s")}[:len(plan.SweptKeys)], 2
		point.Algorithms[0].Params = election.Params{"heartbeat": heartbeat, "max_missed": maxMissed}
	}
	logtest.WritePlan(t, dir, plan)
}

func TestFoldersThatSweepAParameter(t *testing.T) {
	t.Chdir(t.TempDir())
	sweepHeartbeat(t, "first", 2, 1, 2)
	sweepHeartbeat(t, "further", 2, 3, 4)
	sweepHeartbeat(t, "patient", 12, 3, 4)
	sweepHeartbeat(t, "fixed", 2, 5)

	set := load(t, "first", "further")
	expectColumns(t, set, "algorithm,params.heartbeat", "a,1s a,2s a,3s a,4s")
	expectWarnings(t, set)
	expectRefusal(t, "params.max_missed of a (12 against 2)", "first", "patient")
	expectRefusal(t, "what it sweeps ([] against [params.heartbeat])", "first", "fixed")
}

func expectRefusal(t *testing.T, difference string, dirs ...string) {
	t.Helper()
	if _, err := runs.Load(dirs...); !errors.Is(err, runs.ErrNotOneExperiment) ||
		!strings.Contains(err.Error(), difference) {
		t.Errorf("%v give %v, want the difference %s", dirs, err, difference)
	}
}

func TestFoldersWhoseVariationsShareALabel(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, delay := range map[string]string{"first": "20ms", "second": "400ms"} {
		small().write(t, dir)
		plan := small().plan(t)
		plan.Robustness = []results.Variation{{Label: "slow", Set: map[string]string{"radio.delay": delay}}}
		logtest.WritePlan(t, dir, plan)
	}
	expectRefusal(t, "the variation slow (radio.delay=400ms against radio.delay=20ms)", "first", "second")
}

func TestFoldersThatSweepAPartOfTheirFaults(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, dir := range []string{"first", "second"} {
		c := small()
		c.labels, c.repetitions = []string{"a"}, 1
		c.write(t, dir)
		plan := c.plan(t)
		plan.SweptKeys = []string{"faults.0.at"}
		for p := range plan.Points {
			at := units.Duration(1+p+2*i) * units.Duration(time.Second)
			point := &plan.Points[p]
			point.Labels, point.Settings.Nodes = []string{at.String()}, 2
			point.Settings.Faults = []scenario.Fault{{At: at, Crash: scenario.NodeRef(fmt.Sprint(i))}}
		}
		logtest.WritePlan(t, dir, plan)
	}
	expectRefusal(t, "faults.0.crash", "first", "second")
}
