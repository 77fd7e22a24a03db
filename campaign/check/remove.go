package check

import (
	"slices"
	"strconv"

	"electsim/internal/scenario"
)

// noHeir drops the links and faults of the removed node.
const noHeir = -1

func (s schedule) pairsEverLinked() [][]int {
	return slices.DeleteFunc(allPairs(s.nodes), func(pair []int) bool {
		named := refs(pair...)
		joined := slices.ContainsFunc(s.faults, func(f scenario.Fault) bool { return slices.Equal(f.Join, named) })
		return !s.hasEdge(pair) && !joined
	})
}

// removal takes a node out, and moves the larger ids down so that they keep their order.
// The heir is the node that takes over its links and faults.
type removal struct{ node, heir int }

// removeNode hands the node's links and faults to its heir.
func (s *schedule) removeNode(node, heir int) {
	r := removal{node, heir}
	s.nodes--
	s.initiators, s.ring = r.set(s.initiators), removal{node, noHeir}.list(s.ring)
	if s.values != nil {
		s.values = without(s.values, node, 1)
	}
	if edges := s.edges; edges != nil {
		s.edges = [][]int{}
		for _, edge := range edges {
			edge = r.set(edge)
			if len(edge) == 2 {
				s.edges = append(s.edges, edge)
			}
		}
		slices.SortFunc(s.edges, slices.Compare)
		s.edges = slices.CompactFunc(s.edges, slices.Equal)
	}
	faults := s.faults
	s.faults = nil
	for _, fault := range faults {
		if kept, ok := r.fault(fault); ok {
			s.faults = append(s.faults, kept)
		}
	}
}

func (r removal) list(ids []int) (kept []int) {
	for _, id := range ids {
		if id == r.node {
			id = r.heir
		}
		if id > r.node {
			id--
		}
		if id != noHeir {
			kept = append(kept, id)
		}
	}
	return kept
}

func (r removal) set(ids []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(r.list(ids))))
}

// refs renumbers a list of nodes. A schedule never mixes "leader" with ids, so such a list stays as it is.
func (r removal) refs(list ...scenario.NodeRef) []scenario.NodeRef {
	var ids []int
	for _, ref := range list {
		id, err := strconv.Atoi(string(ref))
		if err != nil {
			return list
		}
		ids = append(ids, id)
	}
	return refs(r.set(ids)...)
}

func (r removal) fault(f scenario.Fault) (kept scenario.Fault, ok bool) {
	switch {
	case f.Loss > 0:
		return f, true
	case f.Partition != nil:
		f.Partition = &scenario.Partition{Nodes: r.refs(f.Partition.Nodes...)}
		return f, len(f.Partition.Nodes) > 0
	case f.Delay != nil:
		to, from := r.refs(f.Delay.Node), r.refs(f.Delay.MessageFrom)
		if len(to) == 0 || len(from) == 0 || to[0] == from[0] {
			return f, false
		}
		f.Delay = &scenario.Delay{Node: to[0], MessageFrom: from[0], Takes: f.Delay.Takes}
		return f, true
	case f.Value != nil:
		// An heir does not take it, since a value may fall only once.
		node := removal{r.node, noHeir}.refs(f.Value.Node)
		if len(node) > 0 {
			f.Value = &scenario.ValueChange{Node: node[0], To: f.Value.To}
		}
		return f, len(node) > 0
	case f.Cut != nil:
		f.Cut = r.refs(f.Cut...)
		return f, len(f.Cut) == 2
	case f.Join != nil:
		f.Join = r.refs(f.Join...)
		return f, len(f.Join) == 2
	}
	crashed := r.refs(f.Crash)
	if len(crashed) > 0 {
		f.Crash = crashed[0]
	}
	return f, len(crashed) > 0
}
