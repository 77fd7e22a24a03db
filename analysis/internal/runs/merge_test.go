package runs_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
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
		if !bytes.Equal(set.Table(), load(t, "whole").Table()) {
			t.Errorf("%v give\n%s", dirs, set.Table())
		}
		expectWarnings(t, set)
	}
	expectWarnings(t, load(t, "0", "1"), "2 of 8 planned runs are missing: b, nodes=2, repetition 1; a, nodes=3, repetition 2.")
}

func TestTwoFolders(t *testing.T) {
	reach := func(metres float64) func(*scenario.Settings) {
		return func(s *scenario.Settings) { s.Radio.Range = metres }
	}
	for name, test := range map[string]struct {
		change        func(*campaign)
		columns, want string
		warnings      []string
	}{
		"more repetitions and algorithms": {
			change:  func(c *campaign) { c.labels, c.repetitions = []string{"b", "a"}, 2 },
			columns: "algorithm,repetition", want: "a,1 a,2 b,1 b,2",
		},
		"more points": {change: func(c *campaign) { c.nodes = []int{3} }, columns: "nodes", want: "2 3"},
		"another setting becomes a key": {
			change:  func(c *campaign) { c.adjust = reach(200) },
			columns: "nodes,radio.range", want: "2,250 2,200", warnings: []string{"not pooled, but told apart by radio.range"},
		},
		"even at other points": {
			change:  func(c *campaign) { c.nodes, c.adjust = []int{3}, reach(200) },
			columns: "nodes,radio.range", want: "2,250 3,200", warnings: []string{"told apart by radio.range"},
		},
		"a trace goes by its file's name": {
			change: func(c *campaign) {
				c.adjust = func(s *scenario.Settings) { s.Mobility = &mobility.Spec{Trace: []string{"traces/06d5/city.csv"}} }
			},
			columns: "mobility.trace", want: "none city.csv", warnings: []string{"told apart by mobility.trace"},
		},
		"many other settings": {
			change: func(c *campaign) {
				c.adjust = func(s *scenario.Settings) { s.Seed, s.Radio.Loss, s.Link.MaxMissed = 7, 0.1, 9 }
			},
			columns: "folder", want: "first second", warnings: []string{"(link.max_missed, radio.loss, seed). Their runs are not pooled, but told apart by folder"},
		},
		"a setting that follows the sweep": {
			change: func(c *campaign) {
				c.nodes, c.adjust = []int{2, 3}, func(s *scenario.Settings) { s.Seed = int64(s.Nodes) }
			},
			columns: "nodes,folder", want: "2,first 2,second 3,second", warnings: []string{"told apart by folder"},
		},
		"other parameters under one label": {
			change:  func(c *campaign) { c.params = election.Params{"heartbeat": 20.0} },
			columns: "algorithm", want: "a a (second)", warnings: []string{"a has other parameters in second"},
		},
		"other parameters at other points": {
			change:  func(c *campaign) { c.nodes, c.params = []int{3}, election.Params{"heartbeat": 20.0} },
			columns: "nodes,algorithm", want: "2,a 3,a (second)", warnings: []string{"a has other parameters in second"},
		},
		"another ns-3 and build": {
			change:  func(c *campaign) { c.repetitions, c.versions = 2, results.Versions{NS3: "3.43", Executable: "abc"} },
			columns: "repetition", want: "1 2", warnings: []string{"different versions of ns-3 (3.37, 3.43)", "different builds"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c := small()
			c.nodes, c.labels, c.repetitions = []int{2}, []string{"a"}, 1
			c.write(t, "first")
			test.change(&c)
			c.write(t, "second")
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
	logtest.Must(t, results.WritePlan(dir, plan))
}

func TestFoldersThatSweepAParameter(t *testing.T) {
	t.Chdir(t.TempDir())
	sweepHeartbeat(t, "first", 2, 1, 2)
	sweepHeartbeat(t, "further", 2, 3, 4)
	sweepHeartbeat(t, "patient", 12, 3, 4)
	sweepHeartbeat(t, "fixed", 2, 5)

	set := load(t, "first", "further", "fixed")
	expectColumns(t, set, "algorithm,params.heartbeat", "a,1s a,2s a,3s a,4s a,5s")
	expectWarnings(t, set)
	set = load(t, "first", "patient")
	expectColumns(t, set, "algorithm,params.heartbeat", "a,1s a,2s a (patient),3s a (patient),4s")
	expectWarnings(t, set, "a has other parameters in patient")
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
		logtest.Must(t, results.WritePlan(dir, plan))
	}
	expectWarnings(t, load(t, "first", "second"), "told apart by faults.0.crash")
}
