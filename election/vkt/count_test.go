package vkt_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

// network is a connected static graph with node values and one initiator.
type network struct {
	edges     [][2]int
	values    []int
	initiator int
	seed      int
}

// drawNetwork adds random edges to a random tree. Values repeat, so that ids have ties to break.
func drawNetwork(t *rapid.T) network {
	n := rapid.IntRange(2, 14).Draw(t, "nodes")
	node := rapid.IntRange(0, n-1)
	net := network{
		values:    rapid.SliceOfN(rapid.IntRange(0, 4), n, n).Draw(t, "values"),
		initiator: node.Draw(t, "initiator"),
		seed:      rapid.IntRange(1, 1000).Draw(t, "seed"),
	}
	for b := 1; b < n; b++ {
		net.edges = append(net.edges, [2]int{rapid.IntRange(0, b-1).Draw(t, "parent"), b})
	}
	for range rapid.IntRange(0, 3*n).Draw(t, "more edges") {
		if edge := [2]int{node.Draw(t, "a"), node.Draw(t, "b")}; edge[0] < edge[1] && !slices.Contains(net.edges, edge) {
			net.edges = append(net.edges, edge)
		}
	}
	return net
}

func (net network) best() int {
	best := 0
	for id, value := range net.values {
		if value >= net.values[best] {
			best = id
		}
	}
	return best
}

// forAnyNetwork also holds every node to naming the best node first, and no other after it.
func forAnyNetwork(t *testing.T, algorithm string, property func(t *rapid.T, run *simtest.Result, n, m int)) {
	rapid.Check(t, func(rt *rapid.T) {
		net := drawNetwork(rt)
		edges, _ := json.Marshal(net.edges)
		values, _ := json.Marshal(net.values)
		run := runOnce(t, fmt.Sprintf(`
algorithms: [%s]
duration: 20s
seed: %d
nodes: %d
values: %s
initiators: [%d]
topology: {edges: %s}
radio: {model: ideal, delay: [1ms, 90ms]}`, algorithm, net.seed, len(net.values), values, net.initiator, edges))
		named := run.Of(eventlog.Leader)
		if len(named) != len(net.values) ||
			slices.ContainsFunc(named, func(e eventlog.Event) bool { return e.Peer != net.best() }) {
			rt.Fatalf("want each node to name %d once, got %+v", net.best(), named)
		}
		property(rt, run, len(net.values), len(net.edges))
	})
}

func runOnce(t *testing.T, scenario string) *simtest.Result {
	t.Helper()
	return simtest.Run(t, "repetitions: 1\n"+scenario)[0]
}

func sent(run *simtest.Result, kinds ...string) (count int) {
	for _, event := range run.Of(eventlog.Send) {
		if slices.Contains(kinds, event.Text) {
			count++
		}
	}
	return count
}

func electionMessages(run *simtest.Result) int {
	return sent(run, "election", "child", "ack", "leader")
}

func wantSent(t *rapid.T, run *simtest.Result, want map[string]int) {
	for kind, count := range want {
		if got := sent(run, kind); got != count {
			t.Errorf("%d messages of kind %s, want %d", got, kind, count)
		}
	}
	if got, declared := electionMessages(run), run.Header.Prediction; float64(got) != declared.Messages {
		t.Errorf("%d messages, but the declared formula gives %+v", got, declared)
	}
}

func TestUnicastSendsEachKindTwiceOverALinkAndOnceOverATreeEdge(t *testing.T) {
	forAnyNetwork(t, "vkt", func(t *rapid.T, run *simtest.Result, n, m int) {
		wantSent(t, run, map[string]int{"election": 2*m - n + 1, "ack": 2*m - n + 1, "leader": 2*m - n + 1})
	})
}

func TestLeaderViaTreeSendsOneLeaderPerTreeEdge(t *testing.T) {
	forAnyNetwork(t, "{use: vkt, params: {leader_via: tree}}", func(t *rapid.T, run *simtest.Result, n, m int) {
		wantSent(t, run, map[string]int{"election": 2*m - n + 1, "ack": 2*m - n + 1, "leader": n - 1})
	})
}

func TestTheLineScenarioComesCloseToTheThesis(t *testing.T) {
	got := map[string]float64{}
	for _, run := range simtest.RunBuiltIn(t, "line") {
		if len(run.Leaders) == 20 {
			got[run.Label] = run.Metrics["agreed_messages"]
		}
	}
	if got["vkt"] != 57 || got["hatzis"] != 96 {
		t.Errorf("messages to agree: %v, want 57 and 96", got)
	}
}

func TestOverhearingRelaysEveryOtherHeartbeatWhereAllAreInRange(t *testing.T) {
	// The leader beats 20 times. The 7 others have nobody to relay for, and speak only to stay known.
	run := runOnce(t, `
algorithms: [{use: vkt-lean, params: {overhear: true}}]
duration: 46s
nodes: 8
initiators: [0]
topology: {shape: complete}
link: {hello: off}`)
	if got := sent(run, "heartbeat"); run.Agreed(t) != 7 || got < 20+7*9 || got > 20+7*11 {
		t.Errorf("%d heartbeats, want about %d", got, 20+7*10)
	}
}

func TestBroadcastVariantsSendFourMessagesPerNodeLessTwo(t *testing.T) {
	for _, algorithm := range []string{"vkt-broadcast", "vkt-opt"} {
		forAnyNetwork(t, algorithm, func(t *rapid.T, run *simtest.Result, n, _ int) {
			wantSent(t, run, map[string]int{"election": n, "child": n - 1, "ack": n - 1, "leader": n})
		})
	}
}

const leanByHellos = "{use: vkt-lean, params: {overhear: false}}"

func TestLeanSendsAtMostThreeMessagesPerNodeLessOneAndOnePerLeaf(t *testing.T) {
	forAnyNetwork(t, leanByHellos, func(t *rapid.T, run *simtest.Result, n, _ int) {
		parents := map[int]bool{}
		for _, event := range run.Of(eventlog.Parent) {
			if event.Peer != eventlog.None {
				parents[event.Peer] = true
			}
		}
		leaves := n - len(parents)
		if got := electionMessages(run); got > 3*n-1-leaves || sent(run, "ack") != n-1 {
			t.Errorf("%d messages, %d of them Acks, for %d nodes and %d leaves", got, sent(run, "ack"), n, leaves)
		}
	})
}

func TestCountsOnKnownShapes(t *testing.T) {
	for _, c := range []struct {
		algorithm, shape string
		nodes, want      int
	}{
		{"vkt", "line", 20, 57}, // the thesis's figure
		{"vkt", "complete", 20, 1083},
		{"vkt", "line", 200, 597}, // long enough for Probes, which must not disturb the count
		{"vkt-broadcast", "line", 20, 78},
		{"vkt-lean", "line", 20, 58},       // the far end relays no Leader
		{"vkt-lean", "complete", 20, 40},   // 20 Elections, 19 Acks, one Leader
		{leanByHellos, "line", 20, 57},     // the far end sends only its Ack
		{leanByHellos, "complete", 20, 21}, // one Election, 19 Acks, one Leader
		{leanByHellos, "line", 1, 1},
	} {
		run := runOnce(t, fmt.Sprintf("algorithms: [%s]\nduration: 20s\nnodes: %d\ninitiators: [0]\n"+
			"topology: {shape: %s}\nradio: {model: ideal, delay: 10ms}", c.algorithm, c.nodes, c.shape))
		if got := electionMessages(run); got != c.want {
			t.Errorf("%s on a %s of %d: %d messages, want %d", c.algorithm, c.shape, c.nodes, got, c.want)
		}
	}
}

func TestAHeartbeatIsOneBroadcastPerNode(t *testing.T) {
	// The election ends just after 5 s, so the leader beats at about 7, 9, 11 and 13 s.
	run := runOnce(t, "algorithms: [vkt]\nduration: 14s\nnodes: 9\ninitiators: [0]\ntopology: {shape: grid}\n"+
		"radio: {model: ideal, delay: 10ms}")
	if got := sent(run, "heartbeat"); got != 4*9 {
		t.Errorf("%d heartbeats, want 4 from each of 9 nodes", got)
	}
}
