package metrics

import (
	"slices"
	"sort"
	"time"

	"electsim/internal/eventlog"
)

// remembered bounds a node's list of sends, so that memory does not grow in a run that never agrees.
// A message that is still on its way after its sender has lengthened its chain that often begins a new chain.
const remembered = 256

// chains finds the longest chain of messages in which each was sent after the one before arrived.
type chains struct {
	// nodes is nil once the finish line is crossed.
	nodes   []chainEnd
	longest int
}

type chainEnd struct {
	// arrived is the longest chain that has reached the node.
	arrived int
	// sends has an entry for each moment from which the node's messages ended longer chains.
	sends []chainStep
}

type chainStep struct {
	from   time.Duration
	length int
}

func newChains(nodes int) chains { return chains{nodes: make([]chainEnd, nodes)} }

func (c *chains) send(event *eventlog.Event) {
	if c.nodes == nil {
		return
	}
	n := &c.nodes[event.Node]
	if len(n.sends) > 0 && n.sends[len(n.sends)-1].length > n.arrived {
		return
	}
	if len(n.sends) == 2*remembered {
		n.sends = slices.Delete(n.sends, 0, remembered)
	}
	n.sends = append(n.sends, chainStep{event.T, n.arrived + 1})
}

func (c *chains) receive(event *eventlog.Event) {
	if c.nodes == nil {
		return
	}
	length, sends := 1, c.nodes[event.Peer].sends
	if later := sort.Search(len(sends), func(i int) bool { return sends[i].from > event.Sent }); later > 0 {
		length = sends[later-1].length
	}
	c.nodes[event.Node].arrived = max(c.nodes[event.Node].arrived, length)
	c.longest = max(c.longest, length)
}

func (c *chains) finish() { c.nodes = nil }

func (c *chains) report(v values) {
	if c.nodes == nil {
		v["rounds"] = float64(c.longest)
	}
}
