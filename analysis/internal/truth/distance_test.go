package truth

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"electsim/election"
	"electsim/internal/eventlog"
)

// Sparse graphs have long detours, where one link changes many distances. The tests of package
// metrics check everything else in World.
func TestRepairedDistancesAreThoseOfAFreshSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(3, 30).Draw(t, "nodes")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w := New(&eventlog.Header{
			Names: make([]string, nodes), Values: make([]float64, nodes), Promise: election.Best,
			Criterion: election.ByCloseness,
		})
		for id := range nodes {
			w.Apply(&eventlog.Event{Type: eventlog.Enter, Node: id})
		}
		for range 4 * nodes {
			a := random.IntN(nodes)
			link := eventlog.Event{Type: eventlog.Link, Node: a, Peer: (a + 1 + random.IntN(nodes-1)) % nodes, Up: true}
			if peers := w.adjacent[a]; len(peers) > 0 && w.Census().Links > nodes*5/4 {
				link.Peer, link.Up = int(peers[random.IntN(len(peers))]), false
			}
			w.Apply(&link)
			for _, tree := range w.trees {
				if hops, total := search(w.adjacent, tree.root); !slices.Equal(tree.hops, hops) || tree.total != total {
					t.Fatalf("after %+v in %v:\n got %+v\nwant %v", link, w.adjacent, *tree, hops)
				}
			}
		}
		if w.Census(); len(w.trees) != nodes {
			t.Fatalf("%d trees for %d nodes", len(w.trees), nodes)
		}
	})
}

func search(adjacent [][]int32, root int) (hops []int32, total int64) {
	hops = slices.Repeat([]int32{unreachable}, len(adjacent))
	hops[root] = 0
	for queue := []int32{int32(root)}; len(queue) > 0; queue = queue[1:] {
		total += int64(hops[queue[0]])
		for _, peer := range adjacent[queue[0]] {
			if hops[peer] == unreachable {
				hops[peer], queue = hops[queue[0]]+1, append(queue, peer)
			}
		}
	}
	return hops, total
}
