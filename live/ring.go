package live

import (
	"cmp"
	"math/cmplx"
	"slices"

	"electsim/internal/mobility"
	"electsim/internal/scenario"
)

// drawnRing is a ring that the viewer has made by moving nodes or cutting links.
type drawnRing struct {
	// order lists the ids round the ring. places has each node's position by id, unless the network had none.
	order  []int
	places []complex128
}

// drawnRing reads a ring from the network at the time reached. It follows the links if they make exactly one cycle.
// Otherwise, if nodes were placed by hand, it goes clockwise round their centre. Its order is nil if there is no ring.
func (s *session) drawnRing() drawnRing {
	ln := s.lanes[0]
	var live []int
	for id := range ln.present {
		if ln.present[id] && !ln.crashed[id] {
			live = append(live, id)
		}
	}
	spec := s.script.setup.Settings.Mobility
	standing := spec != nil && spec.Model == mobility.Static
	placed := slices.ContainsFunc(s.script.actions, func(f scenario.Fault) bool { return f.Move != nil || f.Add != nil })
	order := cycleThrough(live, ln.links)
	if order == nil && standing && placed && len(live) > 2 {
		order = clockwise(live, ln.places)
	}
	// A scenario's ids have no gaps, so the nodes are numbered again. That keeps which of two is the larger.
	var ring drawnRing
	for i, id := range order {
		ring.order = append(ring.order, slices.Index(live, id))
		if standing {
			ring.places = append(ring.places, ln.places[live[i]])
		}
	}
	return ring
}

// cycleThrough returns the nodes in the order of their links, or nil unless those make one cycle through all of them.
func cycleThrough(nodes []int, links map[[2]int]bool) []int {
	peers := map[int][]int{}
	for link := range links {
		if a, b := link[0], link[1]; slices.Contains(nodes, a) && slices.Contains(nodes, b) {
			peers[a], peers[b] = append(peers[a], b), append(peers[b], a)
		}
	}
	if len(nodes) == 0 || slices.ContainsFunc(nodes, func(id int) bool { return len(peers[id]) != 2 }) {
		return nil
	}
	order := []int{nodes[0]}
	for next := slices.Min(peers[nodes[0]]); next != nodes[0]; {
		previous := order[len(order)-1]
		order = append(order, next)
		next = peers[next][0] + peers[next][1] - previous // the one of its two peers that is not the previous node
	}
	if len(order) < len(nodes) {
		return nil
	}
	return order
}

func clockwise(nodes []int, places []complex128) []int {
	var centre complex128
	for _, id := range nodes {
		centre += places[id] / complex(float64(len(nodes)), 0)
	}
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b int) int {
		return cmp.Compare(cmplx.Phase(places[b]-centre), cmplx.Phase(places[a]-centre))
	})
}

// keepRing makes the ring that was drawn a topology, which is the only kind of network that ring algorithms run on.
func (s *script) keepRing(ring drawnRing) error {
	s.setup.Settings.Nodes = len(ring.order)
	if err := s.setNetwork("ring"); err != nil {
		return err
	}
	s.setup.Settings.Topology.Order.List, s.places = ring.order, ring.places
	return nil
}
