package graph_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

// onGraphs runs one entry of `algorithms` on connected graphs of many shapes, under uneven delays.
func onGraphs(t *testing.T, algorithm, initiators string) []*simtest.Result {
	return simtest.Run(t, fmt.Sprintf(`
algorithms: [%s]
initiators: %s
duration: 100s
repetitions: 4
radio: {model: ideal, delay: [1ms, 100ms]}
sweep:
  nodes: [3, 9, 24]
  topology: [{shape: line}, {shape: star}, {shape: grid},
    {shape: ring, order: random}, {shape: complete}, {shape: random}]`, algorithm, initiators))
}

// link has its smaller end first.
type link [2]int

func linkOf(a, b int) link { return link{min(a, b), max(a, b)} }

func links(run *simtest.Result) (all []link) {
	for _, event := range run.Of(eventlog.Link) {
		all = append(all, linkOf(event.Node, event.Peer))
	}
	return all
}

func byWeight(a, b link) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }

func kruskal(nodes int, all []link) (tree []link) {
	part := make([]int, nodes)
	for node := range part {
		part[node] = node
	}
	for _, l := range slices.SortedFunc(slices.Values(all), byWeight) {
		if from, into := part[l[0]], part[l[1]]; from != into {
			tree = append(tree, l)
			for node := range part {
				if part[node] == from {
					part[node] = into
				}
			}
		}
	}
	return tree
}

// spanningTree returns the links to the parents, lightest first, having checked that they span the graph.
func spanningTree(t *testing.T, run *simtest.Result, root int) []link {
	t.Helper()
	parents := map[int]link{}
	for _, event := range run.Of(eventlog.Parent) {
		parents[event.Node] = linkOf(event.Node, event.Peer)
		if event.Peer == eventlog.None {
			delete(parents, event.Node)
		}
	}
	tree, nodes := slices.SortedFunc(maps.Values(parents), byWeight), len(run.Leaders)
	if _, has := parents[root]; has || len(kruskal(nodes, tree)) != nodes-1 {
		t.Errorf("%s: the parents %v are no spanning tree under %d", run.Label, parents, root)
	}
	return tree
}

func wantCount(t *testing.T, run *simtest.Result, metric string, want int) {
	t.Helper()
	if got := int(run.Metrics[metric]); got != want {
		t.Errorf("%s on %v: %s is %d, want %d", run.Label, links(run), metric, got, want)
	}
}

func TestShout(t *testing.T) {
	for _, run := range onGraphs(t, "shout, {use: shout, label: plus, params: {plus: true}}", "one") {
		n, m := len(run.Leaders), len(links(run))
		wantCount(t, run, "messages", map[string]int{"shout": 4*m - 2*n + 2, "plus": 2 * m}[run.Label])
		run.MeetsPrediction(t)
		spanningTree(t, run, run.Header.Initiators[0])
		if leader := run.Agreed(t); leader != run.Header.Initiators[0] {
			t.Errorf("%d leads, not the initiator", leader)
		}
	}
}

func TestDijkstraScholten(t *testing.T) {
	for _, run := range onGraphs(t, "dijkstra-scholten", "one") {
		n, m := len(run.Leaders), len(links(run))
		wantCount(t, run, "messages_basic", 2*m-n+1)
		wantCount(t, run, "messages_signal", 2*m-n+1)
		run.MeetsPrediction(t)
		spanningTree(t, run, run.Header.Initiators[0])
		if leader := run.Agreed(t); leader != n-1 {
			t.Errorf("%d leads, want %d", leader, n-1)
		}
		detected := run.Of(eventlog.Leader)[0].T
		if slices.ContainsFunc(run.Of(eventlog.Receive),
			func(e eventlog.Event) bool { return e.Text != "announce" && e.T >= detected }) {
			t.Errorf("termination was detected at %v, while the computation went on", detected)
		}
	}
}

func TestMegaMergerBuildsKruskalsTree(t *testing.T) {
	highest := 0.0
	for _, run := range slices.Concat(onGraphs(t, "mega-merger", "all"), onGraphs(t, "mega-merger", "one")) {
		n := len(run.Leaders)
		if got, want := spanningTree(t, run, run.Agreed(t)), kruskal(n, links(run)); !slices.Equal(got, want) {
			t.Errorf("tree %v, want %v", got, want)
		}
		wantCount(t, run, "messages_announce", n-1)
		run.MeetsPrediction(t)
		for _, level := range run.Of(eventlog.Note) {
			highest = max(highest, level.Value)
			if level.Value > math.Log2(float64(n)) {
				t.Errorf("level %v among %d nodes", level.Value, n)
			}
		}
	}
	if highest < 3 {
		t.Errorf("no fragment rose above level %v, so merging was hardly tested", highest)
	}
}

func TestVirtualRing(t *testing.T) {
	for _, run := range simtest.Run(t, `
algorithms: [virtual-ring]
duration: 100s
repetitions: 10
topology: {shape: complete, order: random}
radio: {model: ideal, delay: [1ms, 100ms]}
sweep: {nodes: [5, 12], initiators: [all, one, [0, 1, 3]], link.fifo: [true, false]}`) {
		n, k := len(run.Leaders), len(run.Header.Initiators)
		wantCount(t, run, "messages_announce", n-1)
		wantCount(t, run, "messages", n+2*(k-1)+n-1)
		run.MeetsPrediction(t)
		if leader := run.Agreed(t); leader != slices.Max(run.Header.Initiators) {
			t.Errorf("%d leads, out of %v", leader, run.Header.Initiators)
		}
	}
}

func TestOnNS3(t *testing.T) {
	for _, run := range simtest.Run(t, `
algorithms: [shout, dijkstra-scholten, mega-merger, virtual-ring]
initiators: one
duration: 10s
repetitions: 1
nodes: 7
topology: {shape: complete}`) {
		run.Agreed(t)
		run.MeetsPrediction(t)
	}
}
