package scenariofile

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"
)

func TestShapes(t *testing.T) {
	for settings, want := range map[string]string{
		"nodes: 4\ntopology: {shape: line}":                    "0-1 1-2 2-3 []",
		"nodes: 1\ntopology: {shape: line}":                    "[]",
		"nodes: 2\ntopology: {shape: ring}":                    "0-1 [0 1]",
		"topology: {shape: ring, order: [3, 0, 2, 1]}":         "0-2 0-3 1-2 1-3 [3 0 2 1]",
		"nodes: 4\ntopology: {shape: star, order: descending}": "0-3 1-3 2-3 []",
		"nodes: 5\ntopology: {shape: grid}":                    "0-1 0-3 1-2 1-4 3-4 []",
		"nodes: 4\ntopology: {shape: grid, columns: 1}":        "0-1 1-2 2-3 []",
		"nodes: 3\ntopology: {shape: complete}":                "0-1 0-2 1-2 [0 1 2]",
		"topology: {edges: [[2, 1], [0, 1], [1, 2]]}":          "0-1 1-2 []",
	} {
		in := instance(t, parse(t, "algorithms: [beta]\n"+settings).Points[0], 1)
		got := ""
		for _, link := range in.World.Links {
			got += fmt.Sprintf("%d-%d ", link.A, link.B)
		}
		if got += fmt.Sprint(in.Ring); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
	for topology, want := range map[string]string{
		"{shape: rign}": `did you mean "ring"`, "{}": "either", "{shape: ring, order: [0, 0, 1]}": "each id from 0 to 2 once",
		"{shape: ring, order: [0, 1]}": "lists 2 nodes", "{edges: [[0, 3]]}": "outside", "{edges: [[1, 1]]}": "itself",
		"{edges: [0, 1]}": "pair",
	} {
		refused(t, "algorithms: [beta]\nnodes: 3\ntopology: "+topology, "s.yaml:3: ", want)
	}
}

func TestRandomShapeIsConnectedAndHasItsDegree(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		nodes, degree := rapid.IntRange(1, 30).Draw(r, "nodes"), 2*rapid.IntRange(1, 10).Draw(r, "half the degree")
		text := fmt.Sprintf("algorithms: [beta]\nnodes: %d\ntopology: {shape: random, degree: %d}", nodes, degree)
		links := instance(t, parse(t, text).Points[0], rapid.IntRange(1, 1000).Draw(r, "repetition")).World.Links
		graph := simple.NewUndirectedGraph()
		for id := range nodes {
			graph.AddNode(simple.Node(id))
		}
		for _, link := range links {
			graph.SetEdge(simple.Edge{F: simple.Node(link.A), T: simple.Node(link.B)})
		}
		if parts := len(topo.ConnectedComponents(graph)); parts != 1 || len(links) != nodes*min(degree, nodes-1)/2 {
			r.Fatalf("%d components, %d links", parts, len(links))
		}
	})
}

func TestWorldsDependOnSeedAndRepetitionAlone(t *testing.T) {
	for _, world := range []string{moving, "algorithms: [alpha]\ntopology: {shape: random, order: random}\n"} {
		draw := func(repetition int, sets ...string) []any {
			in := instance(t, parse(t, world+"values: random\ninitiators: one", sets...).Points[0], repetition)
			return []any{in.World, in.Values, in.Initiators}
		}
		first := draw(1)
		if !reflect.DeepEqual(first, draw(1, "algorithms=[beta, rooted]", "repetitions=3", "radio.model=ideal")) {
			t.Error("the algorithm or the radio changed the world")
		}
		for _, other := range [][]any{draw(2), draw(1, "seed=2")} {
			if reflect.DeepEqual(first[0], other[0]) || reflect.DeepEqual(first[1], other[1]) {
				t.Error("another repetition or seed has the same world or values")
			}
		}
	}
}

func TestBatteriesStartInsideTheirRange(t *testing.T) {
	values := instance(t, parse(t, moving+"values: battery\nenergy: {battery_j: [10, 20]}").Points[0], 1).Values
	if low, high := slices.Min(values), slices.Max(values); low < 10 || high > 20 || high-low < 5 {
		t.Errorf("charges %v", values)
	}
}

func TestACrashedNodeDoesNotInitiate(t *testing.T) {
	p := parse(t, lined+"nodes: 3\ninitiators: one\n"+
		"faults: [{at: 0, crash: 0}, {at: 1, crash: 1, restart_after: 1}, {at: 5, crash: 2}]").Points[0]
	for repetition := 1; repetition <= 10; repetition++ {
		expectJSON(t, instance(t, p, repetition).Initiators, "[1]")
	}
}
