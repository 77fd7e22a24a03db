package raft_test

import (
	"slices"
	"strings"
	"testing"

	"electsim/campaign/check"
	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/raft"
	"electsim/internal/eventlog"
)

const onALine = `
algorithms: [raft]
duration: 45s
repetitions: 1
nodes: 5
topology: {shape: line}
`

func TestOnlyAMajorityHasALeader(t *testing.T) {
	for faults, majority := range map[string][]int{
		"":                       {0, 1, 2, 3, 4},
		"{at: 20s, cut: [1, 2]}": {2, 3, 4},
		"{at: 20s, cut: [2, 3]}": {0, 1, 2},
		"{at: 20s, crash: 2}":    nil,
		"{at: 20s, crash: leader, restart_after: 15s}": {0, 1, 2, 3, 4},
	} {
		for _, run := range simtest.Run(t, onALine+"sweep: {radio.model: [ideal, 802.11b]}\nfaults: ["+faults+"]") {
			want := slices.Repeat([]int{eventlog.None}, 5)
			for _, id := range majority {
				want[id] = run.Leaders[majority[0]]
			}
			if !slices.Equal(run.Leaders, want) || majority != nil && !slices.Contains(majority, want[majority[0]]) {
				t.Errorf("after %s: leaders %v, want one among %v alone", faults, run.Leaders, majority)
			}
			if run.Metrics["promise_at_end"] != 1 {
				t.Errorf("after %s the promise is judged broken", faults)
			}
		}
	}
}

func TestPreVoteKeepsANodeThatReturnsFromDeposingTheLeader(t *testing.T) {
	for preVote, wantDeposed := range map[string]bool{"true": false, "false": true} {
		// Node 2 is out of reach until the other two have a leader.
		run := simtest.Run(t, `
algorithms: [{use: raft, params: {pre_vote: `+preVote+`}}]
duration: 60s
warmup: 30s
repetitions: 1
nodes: 3
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 1s, cut: [1, 2], for: 39s}]`)[0]
		run.Agreed(t)
		if deposed := run.Metrics["head_change_rate"] > 0; deposed != wantDeposed {
			t.Errorf("with pre_vote %s there is a new election: %v", preVote, deposed)
		}
	}
}

type forgetful struct{ election.Env }

func (forgetful) Save([]byte) {}

func TestCheckFindsTwoLeadersInATermOnceSaveForgets(t *testing.T) {
	sound := raft.Algorithms()[0]
	broken := sound
	broken.New = func(env election.Env, params election.Params) election.Node {
		return sound.New(forgetful{env}, params)
	}
	options := check.Options{Runs: 100, Seed: 1, Sets: []string{"nodes=3"}}
	report, err := check.Run(t.Context(), broken, options)
	if err != nil {
		t.Fatal(err)
	}
	if f := report.Failures; len(f) != 1 || f[0].Rule != string(election.OneLeaderPerTerm) ||
		!strings.Contains(string(f[0].Scenario), "restart_after") {
		t.Errorf("got %+v", report)
	}
	if report, err = check.Run(t.Context(), sound, options); err != nil || report.Failed > 0 {
		t.Errorf("with its storage Raft gives %+v, %v", report, err)
	}
}
