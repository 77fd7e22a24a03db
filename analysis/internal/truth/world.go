// Package truth follows the true graph through a run's events and judges the nodes' leaders
// against it. It never trusts an algorithm's own account of whether it is right.
//
// Everything is kept up to date change by change, so that an event costs about as much as the
// part of the network that it touches.
package truth

import (
	"slices"

	"electsim/election"
	"electsim/internal/eventlog"
)

// Nobody stands for no node.
const Nobody = eventlog.None

// World is the true graph and what its nodes say.
type World struct {
	promise   election.Promise
	criterion election.Criterion
	// reach is how many hops away a leader may be, under that promise.
	reach int32
	// hasFormula means that the log gives merits. Otherwise the values serve.
	hasFormula bool
	names      []string
	nodes      []node
	// adjacent lists each live node's live neighbours, ascending.
	adjacent [][]int32
	census   Census
	// stale lists the components that are out of the census until they are counted again.
	stale []*component
	// touched lists those that have changed since the last Census.
	touched []*component
	// trees holds the distance trees that are in use, in no order.
	trees []*tree
	// replant lists the nodes that may have come to need a tree, or ceased to.
	replant []int
	walk    walk
}

type node struct {
	present, crashed, electing bool
	value                      float64
	leader                     int
	// above counts the members of its component whose merit is above its own.
	merit float64
	above int
	// near lists the nodes in range, live or not, ascending.
	near []int32
	// component is nil unless the node is live.
	component *component
	// supporters counts the members of its component that name it, itself included.
	supporters int
	// followers counts the other nodes that name it, wherever they are.
	followers int
	// tree holds the distances from this node, if they are needed.
	tree *tree
}

// New returns the world before a run's first event, with every node absent.
func New(header *eventlog.Header) *World {
	size := len(header.Names)
	w := &World{
		promise: header.Promise, reach: int32(min(header.Hops, size)), names: header.Names,
		nodes: make([]node, size), adjacent: make([][]int32, size), walk: walk{marks: make([]uint64, size)},
	}
	w.hasFormula = header.Merit != ""
	if w.promise == election.Best && (header.Battery || header.ValuesAreMerit) {
		// The best node changes with every sample of the batteries or merits, faster than anyone could follow.
		w.promise = election.Agreement
	}
	if w.promise == election.Best {
		w.criterion = header.Criterion
	}
	for id := range w.nodes {
		w.nodes[id] = node{value: header.Values[id], merit: header.Values[id], leader: Nobody}
	}
	return w
}

// Apply takes in an event, and reports whether it is of a type that can change the Census.
func (w *World) Apply(event *eventlog.Event) bool {
	id := event.Node
	switch event.Type {
	case eventlog.Enter, eventlog.Leave:
		w.nodes[id].present = event.Type == eventlog.Enter
		w.updateLife(id)
	case eventlog.Crash, eventlog.Restart:
		w.nodes[id].crashed = event.Type == eventlog.Crash
		w.updateLife(id)
	case eventlog.Link:
		w.setNear(id, event.Peer, event.Up)
	case eventlog.Value:
		w.nodes[id].value = event.Value
		if w.Live(id) && w.criterion == election.ByValue {
			w.invalidate(w.nodes[id].component)
		}
		if !w.hasFormula {
			w.setMerit(id, event.Value)
		}
	case eventlog.Merit:
		w.setMerit(id, event.Value)
	case eventlog.Leader:
		w.update(id, event.Peer, w.nodes[id].electing)
	case eventlog.State:
		w.update(id, w.nodes[id].leader, event.Text == election.Electing)
	default:
		return false
	}
	return true
}

// Promise returns what the algorithm is held to.
func (w *World) Promise() election.Promise { return w.promise }

// Criterion returns what picks a component's rightful leader, if anything does.
func (w *World) Criterion() election.Criterion { return w.criterion }

// Live reports whether a node is present and not crashed.
func (w *World) Live(id int) bool { return w.nodes[id].component != nil }

// Leader returns whom a node names, or Nobody.
func (w *World) Leader(id int) int { return w.nodes[id].leader }

// Electing reports whether a node is in the state of that name.
func (w *World) Electing(id int) bool { return w.nodes[id].electing }

// Linked reports whether the true graph joins two nodes.
func (w *World) Linked(a, b int) bool {
	_, found := slices.BinarySearch(w.adjacent[a], int32(b))
	return found
}

// Together reports whether a live node's component holds another, which may be Nobody.
func (w *World) Together(id, other int) bool {
	return other != Nobody && w.Live(id) && w.nodes[id].component == w.nodes[other].component
}

// Members lists a live node's component, ascending.
func (w *World) Members(id int) []int32 {
	return slices.Sorted(slices.Values(w.nodes[id].component.members))
}

func (w *World) updateLife(id int) {
	n := &w.nodes[id]
	live := n.present && !n.crashed
	switch {
	case live == w.Live(id):
	case live:
		w.newComponent([]int32{int32(id)})
		w.replant = append(w.replant, id)
		for _, peer := range n.near {
			if w.Live(int(peer)) {
				w.join(int32(id), peer)
			}
		}
	default:
		w.update(id, Nobody, false)
		w.dropTree(id)
		for _, peer := range slices.Clone(w.adjacent[id]) {
			w.cut(int32(id), peer)
		}
		w.dissolve(n.component)
		n.component = nil
	}
}

func (w *World) setNear(a, b int, near bool) {
	if _, was := slices.BinarySearch(w.nodes[a].near, int32(b)); was == near {
		return
	}
	change, changeLink := remove, w.cut
	if near {
		change, changeLink = insert, w.join
	}
	w.nodes[a].near, w.nodes[b].near = change(w.nodes[a].near, int32(b)), change(w.nodes[b].near, int32(a))
	if w.Live(a) && w.Live(b) {
		changeLink(int32(a), int32(b))
	}
}

func insert(ascending []int32, id int32) []int32 {
	place, _ := slices.BinarySearch(ascending, id)
	return slices.Insert(ascending, place, id)
}

func remove(ascending []int32, id int32) []int32 {
	place, _ := slices.BinarySearch(ascending, id)
	return slices.Delete(ascending, place, place+1)
}
