package bridge

import (
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/lang"
)

// maxRouteHops is as far as ns-3's routing carries a packet: IP's TTL, and AODV's NetDiameter in ns3-glue's routing.h.
const maxRouteHops = 64

const routeWatchPeriod = 10 * time.Second

// liveGraph lists each node's neighbours in the true graph, ascending. A node that is off has none.
func (s *Simulation) liveGraph() [][]int {
	graph := make([][]int, len(s.nodes))
	for a, b := range s.world.Links {
		if s.nodes[a].on && s.nodes[b].on {
			graph[a], graph[b] = append(graph[a], b), append(graph[b], a)
		}
	}
	for _, neighbours := range graph {
		slices.Sort(neighbours)
	}
	return graph
}

// shortestPath returns the nodes after from on a path with the fewest hops, or nil if there is no path.
func shortestPath(graph [][]int, from, to int) []int {
	// The search starts at the far end, so that each node learns its next hop.
	next := map[int]int{to: to}
	for queue := []int{to}; len(queue) > 0; queue = queue[1:] {
		for _, neighbour := range graph[queue[0]] {
			if _, seen := next[neighbour]; !seen {
				next[neighbour] = queue[0]
				queue = append(queue, neighbour)
			}
		}
	}
	if _, reached := next[from]; !reached {
		return nil
	}
	var path []int
	for at := from; at != to; at = next[at] {
		path = append(path, next[at])
	}
	return path
}

// watchRouteLength warns, once, of a unicast whose addressee is too far for routing. A search of the graph is
// dear, so it looks at one unicast of a node in each routeWatchPeriod.
func (s *Simulation) watchRouteLength(from *node, to int) {
	if !s.settings.Link.Routed() || len(s.nodes) <= maxRouteHops+1 || s.warnedOfRoute || s.Now() < from.routeWatched {
		return
	}
	if _, near := slices.BinarySearch(from.neighbours, election.ID(to)); near {
		return
	}
	from.routeWatched = s.Now() + routeWatchPeriod
	if hops := len(shortestPath(s.liveGraph(), from.id, to)); hops > maxRouteHops {
		s.warnedOfRoute = true
		s.warnings = append(s.warnings, lang.Text(
			"node %d sent to node %d, which was %d hops away, and routing covers %d", from.id, to, hops, maxRouteHops))
	}
}
