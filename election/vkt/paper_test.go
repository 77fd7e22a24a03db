package vkt_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

// These test the parameters that make the family follow its paper.

func TestLeaderViaBroadcastSendsOneLeaderPerNode(t *testing.T) {
	forAnyNetwork(t, "{use: vkt, params: {leader_via: broadcast}}", func(t *rapid.T, run *simtest.Result, n, m int) {
		wantSent(t, run, map[string]int{"election": 2*m - n + 1, "ack": 2*m - n + 1, "leader": n})
	})
}

func TestEachMessageOfAMergeCanBeLeftOut(t *testing.T) {
	// Two lone leaders meet at 6 s. The worse, node 0, beats first.
	for params, leaders := range map[string]int{
		"{}":                     4, // two offers, an answer to the worse, and node 0's relay
		"{answer_worse: false}":  3,
		"{merge_by: heartbeats}": 2, // an answer to the worse heartbeat, and the relay
		"{merge_by: heartbeats, answer_worse: false}": 1,
	} {
		run := runOnce(t, `
algorithms: [vkt-opt]
params: `+params+`
duration: 10s
nodes: 2
initiators: all
topology: {edges: [[0, 1]]}
radio: {model: ideal, delay: 10ms}
faults: [{at: 0s, cut: [0, 1], for: 6s}]`)
		const firstElections = 2
		if leader, got := run.Agreed(t), sent(run, "leader")-firstElections; leader != 1 || got != leaders {
			t.Errorf("with %s the nodes name %d after %d Leaders, want 1 after %d", params, leader, got, leaders)
		}
	}
}

func TestANewerHeartbeatCanKeepNodesOutOfAFalseAlarm(t *testing.T) {
	// Node 0 misses three heartbeats, and is back when it gives its leader up. Node 3 leads, and never joins.
	for stayOut, elections := range map[string]int{"other-leader": 3, "newer-heartbeat": 1} {
		run := runOnce(t, `
algorithms: [vkt-opt]
params: {merge_by: heartbeats, stay_out: `+stayOut+`}
duration: 20s
nodes: 4
initiators: [3]
topology: {edges: [[0, 1], [1, 2], [2, 3]]}
radio: {model: ideal, delay: 10ms}
faults: [{at: 8s, cut: [0, 1], for: 5.5s}]`)
		const firstElection = 4
		if leader, got := run.Agreed(t), sent(run, "election")-firstElection; leader != 3 || got != elections {
			t.Errorf("with %s the nodes name %d after %d Elections, want 3 after %d", stayOut, leader, got, elections)
		}
	}
}

func TestCountedProbesAreInTheMessagesPerElection(t *testing.T) {
	const line = `
algorithms: [vkt-opt]
duration: 7s
nodes: 3
initiators: [0]
topology: {shape: line}
radio: {model: ideal, delay: 10ms}
params: {probe_interval: 150ms, count_probes: `
	upkeep, counted := runOnce(t, line+"false}"), runOnce(t, line+"true}")
	// Each node probes once, its parent and its child, and each Probe gets a Reply.
	a, b := upkeep.Metrics["messages_per_election"], counted.Metrics["messages_per_election"]
	if a != 10./3 || b != 18./3 {
		t.Errorf("M is %v, and %v with Probes, want 10/3 and 18/3", a, b)
	}
}

// Probes and heartbeats come too late here, so only the retries can make up for the lost messages.
func TestRetriesBringEveryNodesValueToTheSource(t *testing.T) {
	for _, run := range simtest.Run(t, `
algorithms: [vkt]
params: {retries: 30, retry_interval: 100ms, probe_interval: 100s, heartbeat: 100s}
repetitions: 20
duration: 20s
nodes: 9
initiators: [0]
topology: {shape: grid}
link: {reliable: false}
radio: {model: ideal, delay: 10ms, loss: 30%}`) {
		named := run.Of(eventlog.Leader)
		wrong := slices.ContainsFunc(named, func(e eventlog.Event) bool { return e.Peer != 8 })
		if len(named) == 0 || named[0].Node != 0 || wrong {
			t.Errorf("repetition %d: want the source to name 8 first, and no node another, got %+v", run.Repetition, named)
		}
	}
}
