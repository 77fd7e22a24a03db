package centrality_test

import (
	"slices"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

func TestLeadersAfterEachKindOfChange(t *testing.T) {
	for fault, want := range map[string][]int{
		"":                                       {2, 2, 2, 2, 2},
		"{at: 15s, cut: [2, 3]}":                 {1, 1, 1, 4, 4},
		"{at: 15s, cut: [2, 3], for: 8s}":        {2, 2, 2, 2, 2},
		"{at: 15s, join: [0, 4]}":                {4, 4, 4, 4, 4},
		"{at: 15s, crash: 2}":                    {1, 1, eventlog.None, 4, 4},
		"{at: 15s, crash: 2, restart_after: 8s}": {2, 2, 2, 2, 2},
		// The others remember a later view of node 0 than it starts again with.
		"{at: 6s, cut: [0, 1], for: 6s}, {at: 16s, crash: 0, restart_after: 8s}, {at: 20s, join: [0, 4]}": {4, 4, 4, 4, 4},
	} {
		for _, run := range simtest.Run(t, `
algorithms: [topology-aware, cel]
duration: 35s
repetitions: 1
nodes: 5
topology: {shape: line}
sweep: {radio.model: [ideal, 802.11b]}
faults: [`+fault+"]") {
			if !slices.Equal(run.Leaders, want) {
				t.Errorf("%s after %s: leaders %v, want %v", run.Label, fault, run.Leaders, want)
			}
			if sends := run.Of(eventlog.Send); sends[len(sends)-1].T > 30*time.Second {
				t.Errorf("%s after %s: still sending at %v", run.Label, fault, sends[len(sends)-1].T)
			}
		}
	}
}

func TestCELRelaysOnlyWhereItHasTo(t *testing.T) {
	// Nodes 0 to 3 are twins, so only 0 relays what 4 and 5 say of their link.
	for gossip, want := range map[string][]int{"1": {0, 4, 5}, "0": {4, 5}} {
		var senders []int
		for _, send := range simtest.Run(t, `
algorithms: [{use: cel, params: {gossip: `+gossip+`}}]
duration: 20s
repetitions: 1
nodes: 6
topology: {shape: complete}
radio: {model: ideal}
faults: [{at: 10s, cut: [4, 5]}]`)[0].Of(eventlog.Send) {
			if send.T >= 10*time.Second && send.T < 10500*time.Millisecond { // before any repair
				senders = append(senders, send.Node)
			}
		}
		slices.Sort(senders)
		senders = slices.Compact(senders)
		if !slices.Equal(senders, want) {
			t.Errorf("with gossip %s the nodes %v sent, want %v", gossip, senders, want)
		}
	}
}

// `electsim check` shrank this from a version that relayed every jump as a difference, and kept two leaders.
func TestTopologyAwareRelaysAJumpAsAWholeView(t *testing.T) {
	run := simtest.Run(t, `
algorithms: [topology-aware]
repetitions: 1
seed: 515421
start: 1s
duration: 5s
topology: {edges: [[0, 1], [0, 2], [0, 3]]}
radio: {model: ideal, delay: [2ms, 10ms]}
faults: [{at: 1.045s, cut: [0, 3]}, {at: 1.047s, join: [1, 3]}]`)[0]
	if leader := run.Agreed(t); leader != 1 {
		t.Errorf("%d leads the line 2, 0, 1, 3, want 1", leader)
	}
}

func TestALostBroadcastIsMadeGoodAndThenAllFallsSilent(t *testing.T) {
	for repair, wantAgreed := range map[string]bool{"true": true, "false": false} {
		for _, run := range simtest.Run(t, `
algorithms: [topology-aware, cel]
params: {repair: `+repair+`}
duration: 40s
repetitions: 1
nodes: 5
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 4s, loss: 1, for: 5s}]`) {
			if agreed := slices.Equal(run.Leaders, []int{2, 2, 2, 2, 2}); agreed != wantAgreed {
				t.Errorf("%s with repair %s: leaders %v", run.Label, repair, run.Leaders)
			}
			if sends := run.Of(eventlog.Send); sends[len(sends)-1].T > 25*time.Second {
				t.Errorf("%s is still sending at %v", run.Label, sends[len(sends)-1].T)
			}
			if _, recorded := run.Header.Params["repair"]; recorded != wantAgreed {
				t.Errorf("%s with repair %s logs the parameters %v", run.Label, repair, run.Header.Params)
			}
		}
	}
}
