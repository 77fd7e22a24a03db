package cluster_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

// In this graph 3 has four neighbours, 4 and 6 have two, and the others one:
//
//	0   1
//	 \ /
//	  3 - 4 - 6 - 5
//	 /
//	2
const tree = `
duration: 60s
repetitions: 3
topology: {edges: [[0, 3], [1, 3], [2, 3], [3, 4], [4, 6], [5, 6]]}
`

const ideal = "radio: {model: ideal}\n"

// gateway stands for a node that is in range of several heads, and joins whichever it hears first.
const gateway = -2

func expectHeads(t *testing.T, text string, want ...int) {
	t.Helper()
	for _, run := range simtest.Run(t, text) {
		fits := func(got, want int) bool { return got == want || want == gateway }
		if !slices.EqualFunc(run.Leaders, want, fits) || run.Metrics["promise_at_end"] != 1 {
			t.Errorf("%s\nrepetition %d ends with the heads %v, want %v", text, run.Repetition, run.Leaders, want)
		}
	}
}

func TestLowestIDOnPaper(t *testing.T) {
	// 0, 1, 2 and 5 have no smaller neighbour. 3 joins one of the first three, which leaves 4 with none undecided.
	expectHeads(t, tree+ideal+"algorithms: [lowest-id]", 0, 1, 2, gateway, 4, 5, gateway)
}

func TestHighestDegreeOnPaper(t *testing.T) {
	// 3 takes its four neighbours. Then 6 beats 5 by two neighbours to one.
	for _, radio := range []string{ideal, "radio: {model: 802.11b}\n"} {
		expectHeads(t, tree+radio+"algorithms: [highest-degree]", 3, 3, 3, 3, 3, 6, 6)
	}
}

func TestHeadsChangeOnlyWhenTwoMeetOrANodeHasNone(t *testing.T) {
	const pairs = "algorithms: [lowest-id]\nduration: 60s\nrepetitions: 3\ntopology: {edges: [[0, 1], [2, 3]]}\n" + ideal
	expectHeads(t, pairs+"faults: [{at: 20s, join: [0, 3]}]", 0, 0, 2, 2)
	expectHeads(t, pairs+"faults: [{at: 20s, join: [1, 2]}, {at: 30s, crash: 0}]", eventlog.None, 2, 2, 2)
	expectHeads(t, pairs+"faults: [{at: 20s, join: [0, 2]}]", 0, 0, 0, 3)
	const passing = "faults: [{at: 20s, join: [0, 2]}, {at: 23s, cut: [0, 2]}]\nparams: {contention: %s}"
	for contention, want := range map[string]bool{"0s": true, "7s": false} {
		for _, run := range simtest.Run(t, pairs+fmt.Sprintf(passing, contention)) {
			yields := func(e eventlog.Event) bool { return e.Node == 2 && e.Peer == 0 }
			if got := slices.ContainsFunc(run.Of(eventlog.Leader), yields); got != want {
				t.Errorf("with a contention of %s, a head yields to one that passes: %v", contention, got)
			}
		}
	}
}

func TestMembersThatLoseTheirHeadElectOnlyOne(t *testing.T) {
	for _, run := range simtest.Run(t, ideal+`
algorithms: [lowest-id]
duration: 40s
warmup: 15s
repetitions: 5
nodes: 8
topology: {shape: complete}
faults: [{at: 20s, crash: 0}]`) {
		if changes := run.Metrics["head_change_rate"] * 25 / 60; changes < 0.99 || changes > 1.01 || run.Leaders[7] != 1 {
			t.Errorf("repetition %d has %v new heads, and ends with %v", run.Repetition, changes, run.Leaders)
		}
	}
}

// moving is a scenario of 20 s in which each node goes along the x axis, from one place to another.
func moving(t *testing.T, algorithm string, paths ...[2]int) string {
	table := "time,node,x,y\n"
	for id, path := range paths {
		table += fmt.Sprintf("0,%d,%d,0\n20,%[1]d,%[3]d,0\n", id, path[0], path[1])
	}
	file := filepath.Join(t.TempDir(), "trace.csv")
	if err := os.WriteFile(file, []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("algorithms: [%s]\nrepetitions: 3\nmobility: {trace: %q}\n", algorithm, file)
}

func TestMOBICOnPaper(t *testing.T) {
	// 0 drives away from 1 and 2, which stand. Each change in its signal counts twice for 0 and once for each of the
	// others, and is smaller in dB at 2, which is further from it.
	for _, radio := range []string{ideal, "radio: {model: 802.11b}\n"} {
		expectHeads(t, moving(t, "mobic", [2]int{110, 210}, [2]int{100, 100}, [2]int{0, 0})+radio, 2, 2, 2)
	}
}

func TestWCAOnPaper(t *testing.T) {
	// Nodes stand at 0, 100, 200 and 400 m, and have 2, 2, 3 and 1 neighbours, at 300, 200, 500 and 200 m in all.
	standing := [][2]int{{0, 0}, {100, 100}, {200, 200}, {400, 400}}
	// With an ideal degree of 2 the weights are 0.24, 0.16, 1.1 and 0.86.
	expectHeads(t, moving(t, "{use: wca, params: {ideal_degree: 2}}", standing...)+ideal, 1, 1, gateway, 3)
	// With one of 3 they are 0.94, 0.86, 0.4 and 1.56.
	expectHeads(t, moving(t, "{use: wca, params: {ideal_degree: 3}}", standing...)+ideal, 2, 2, 2, 2)
	// Two nodes are alike but for the 5 m/s of the first, which add 0.25 to its weight.
	expectHeads(t, moving(t, "wca", [2]int{50, 150}, [2]int{0, 0})+ideal, 1, 1)
}

func TestWCAPassesOverANodeThatHasServed(t *testing.T) {
	// 0 leads until it is cut off, and then leads itself. 1 is a head for much less time when they meet again.
	const apart = `
duration: 60s
repetitions: 3
mobility: {model: static, positions: [[0, 0], [100, 0]]}
faults: [{at: 30s, cut: [0, 1], for: 10s}]
`
	expectHeads(t, apart+ideal+"algorithms: [wca]", 1, 1)
	expectHeads(t, apart+ideal+"algorithms: [{use: wca, params: {w_head_time: 0}}]", 0, 0)
}
