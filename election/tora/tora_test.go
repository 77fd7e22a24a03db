package tora_test

import (
	"slices"
	"testing"
	"time"

	"electsim/campaign/check"
	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/tora"
	"electsim/internal/eventlog"
)

const family = "algorithms: [mwv, mwv-concurrent, velayutham-chaudhuri, ingram, {use: ingram, label: ingram-global, " +
	"params: {clock: global}}]\n"

func wantLeaders(t *testing.T, run *simtest.Result, want ...int) {
	t.Helper()
	if !slices.Equal(run.Leaders, want) {
		t.Errorf("%s: leaders %v, want %v", run.Label, run.Leaders, want)
	}
}

func lastSend(run *simtest.Result) time.Duration {
	sends := run.Of(eventlog.Send)
	return sends[len(sends)-1].T
}

func TestTheNodeThatLosesTheLeaderElectsItself(t *testing.T) {
	for _, run := range simtest.Run(t, family+`
duration: 20s
repetitions: 1
nodes: 5
topology: {shape: line}
faults: [{at: 10s, cut: [1, 2]}]
sweep: {radio.model: [ideal, 802.11b]}`) {
		wantLeaders(t, run, 0, 0, 2, 2, 2)
		if last := lastSend(run); last > 15*time.Second {
			t.Errorf("%s was still sending at %v", run.Label, last)
		}
	}
}

func TestADetourNeedsNoElection(t *testing.T) {
	for _, run := range simtest.Run(t, family+`
duration: 20s
repetitions: 1
nodes: 6
topology: {shape: ring}
radio: {model: ideal}
faults: [{at: 10s, cut: [0, 1]}]`) {
		wantLeaders(t, run, 0, 0, 0, 0, 0, 0)
		if slices.ContainsFunc(run.Of(eventlog.Leader), func(e eventlog.Event) bool { return e.T > 10*time.Second }) {
			t.Errorf("%s changed a leader that was still in reach", run.Label)
		}
		parents := slices.Repeat([]int{eventlog.None}, 6)
		for _, event := range run.Of(eventlog.Parent) {
			parents[event.Node] = event.Peer
		}
		if want := []int{eventlog.None, 2, 3, 4, 5, 0}; !slices.Equal(parents, want) {
			t.Errorf("%s: parents %v, want %v", run.Label, parents, want)
		}
	}
}

func TestAMergeGoesToTheSmallerIDOrUnderIngramToTheNewerLeader(t *testing.T) {
	for _, run := range simtest.Run(t, family+`
duration: 20s
repetitions: 1
nodes: 4
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 10s, cut: [1, 2], for: 5s}]`) {
		if run.Header.Algorithm == "ingram" {
			wantLeaders(t, run, 2, 2, 2, 2)
		} else {
			wantLeaders(t, run, 0, 0, 0, 0)
		}
	}
}

func TestKnownFailureDeadLeader(t *testing.T) {
	for _, run := range simtest.RunBuiltIn(t, "mwv-dead-leader") {
		if run.Label == "mwv" || run.Label == "velayutham-chaudhuri" {
			wantLeaders(t, run, 0, 0, 0, 0)
		} else {
			wantLeaders(t, run, 0, 1, 1, 0)
		}
	}
}

func TestKnownFailureSlowUpdate(t *testing.T) {
	for _, run := range simtest.RunBuiltIn(t, "mwv-slow-update") {
		if run.Label == "ingram" {
			wantLeaders(t, run, 0, 1, 1, 1)
		} else {
			wantLeaders(t, run, 0, 0, 0, 0)
		}
	}
}

func TestKnownFailureChase(t *testing.T) {
	runs := simtest.RunBuiltIn(t, "mwv-concurrent-chase")
	if changes := runs[0].Of(eventlog.Leader); changes[len(changes)-1].T < 4950*time.Millisecond {
		t.Errorf("mwv-concurrent settled at %v", changes[len(changes)-1].T)
	}
	if last := lastSend(runs[1]); last > 2100*time.Millisecond {
		t.Errorf("ingram was still sending at %v", last)
	}
}

func TestKnownFailureTwoLeaders(t *testing.T) {
	runs := simtest.RunBuiltIn(t, "velayutham-chaudhuri-two-leaders")
	if leaders := runs[0].Leaders; leaders[2] != 2 || leaders[3] != 3 {
		t.Errorf("velayutham-chaudhuri: leaders %v, want both 2 and 3 to lead", leaders)
	}
	wantLeaders(t, runs[1], 0, 2, 2, 2)
}

// The built-ins' own check covers only default parameters.
func TestIngramKeepsThePromiseWithAGlobalClock(t *testing.T) {
	all := tora.Algorithms()
	ingram := all[slices.IndexFunc(all, func(a election.Algorithm) bool { return a.Name == "ingram" })]
	options := check.Options{Runs: 1000, Seed: 1, Sets: []string{"params.clock=global"}}
	report, err := check.Run(t.Context(), ingram, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range report.Failures {
		t.Errorf("it fails:\n%s", failure.Scenario)
	}
}

func TestAnIngramNodeThatIsToldToElectBecomesTheLeader(t *testing.T) {
	run := simtest.Run(t, `
algorithms: [ingram]
repetitions: 1
duration: 20s
nodes: 5
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 10s, elect: 3}]`)[0]
	if leader := run.Agreed(t); leader != 3 {
		t.Errorf("%d leads, want 3", leader)
	}
}
