package trace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// meetings gathers the links of a contact list or a graph. Those of one pair may overlap, and name it in either order.
type meetings struct {
	*reading
	list []meeting
	// switches are the times at which links are said to go up or down, between the nodes' indices.
	switches  []mobility.LinkChange
	directed  bool
	selfLinks tally
	// instants counts the contacts of no length.
	instants int
}

// meeting links two nodes from one time until just before another.
type meeting struct {
	a, b     int32
	from, to time.Duration
}

func (m *meetings) pair(nameA, nameB string) (a, b *node, err error) {
	if a, err = m.node(nameA); err == nil {
		b, err = m.node(nameB)
	}
	return a, b, err
}

// meet adds a contact. One that lasts until mobility.Forever never ends.
func (m *meetings) meet(nameA, nameB string, from, to time.Duration) error {
	a, b, err := m.pair(nameA, nameB)
	if err != nil {
		return err
	}
	m.end = max(m.end, from)
	if to != mobility.Forever {
		m.end = max(m.end, to)
	}
	switch {
	case a == b:
		m.selfLinks.add(nodeCalled(a.name))
	case from == to:
		m.instants++
	default:
		m.list = append(m.list, meeting{a.index, b.index, from, to})
	}
	return m.countSample()
}

// link adds an edge of a graph.
func (m *meetings) link(nameA, nameB string) error {
	if m.samples == maxEdges {
		return fmt.Errorf("the graph has more than the limit of %d edges", maxEdges)
	}
	m.knownStill = true
	return m.meet(nameA, nameB, 0, mobility.Forever)
}

// addSwitch has a link go up or down.
func (m *meetings) addSwitch(nameA, nameB string, at time.Duration, up bool) error {
	a, b, err := m.pair(nameA, nameB)
	if err != nil {
		return err
	}
	m.end = max(m.end, at)
	if a != b {
		low, high := int(min(a.index, b.index)), int(max(a.index, b.index))
		m.switches = append(m.switches, mobility.LinkChange{At: at, A: low, B: high, Up: up})
	}
	return m.countSample()
}

// closeSwitches makes a meeting of each time from an up to the first down.
func (m *meetings) closeSwitches() {
	open, changes := map[[2]int]int{}, netChanges(m.switches)
	for _, change := range changes {
		if pair := [2]int{change.A, change.B}; change.Up {
			open[pair] = len(m.list)
			m.list = append(m.list, meeting{int32(change.A), int32(change.B), change.At, mobility.Forever})
		} else {
			m.list[open[pair]].to = change.At
		}
	}
	if idle := len(m.switches) - len(changes); idle > 0 {
		m.notef("no effect on the links: %s (a contact of no length, a second up or a second down); "+
			"the first down ends a link", scan.Count(idle, "event"))
	}
}

// finish has a link up whenever any of its meetings lasts.
func (m *meetings) finish() error {
	m.closeSwitches()
	if m.directed {
		m.warnOfOneWayEdges()
	}
	ids := make([]int32, len(m.nodes))
	for id, n := range m.sortedNodes() {
		ids[n.index] = int32(id)
	}
	for i, x := range m.list {
		m.list[i].a, m.list[i].b = min(ids[x.a], ids[x.b]), max(ids[x.a], ids[x.b])
	}
	m.list = joinOverlaps(m.list)
	m.links = make([]mobility.LinkChange, 0, 2*len(m.list))
	for _, x := range m.list {
		m.links = append(m.links, mobility.LinkChange{At: x.from, A: int(x.a), B: int(x.b), Up: true})
		if x.to != mobility.Forever {
			m.links = append(m.links, mobility.LinkChange{At: x.to, A: int(x.a), B: int(x.b)})
		}
	}
	slices.SortFunc(m.links, mobility.ByTimeAndPair)
	m.notef("it gives links and no positions, so the radio's range has no effect; every link works both ways")
	m.warnOf(m.selfLinks, lang.Text("a link from a node to itself is left out (%v)"))
	if m.instants > 0 {
		m.warn(lang.Text("contacts of no length link nobody (%d of %d); "+
			"set mobility.contact_step to the time between scans, and each lasts at least that long", m.instants, m.samples))
	}
	return nil
}

func joinOverlaps(list []meeting) []meeting {
	slices.SortFunc(list, func(x, y meeting) int {
		return cmp.Or(int(x.a-y.a), int(x.b-y.b), cmp.Compare(x.from, y.from))
	})
	joined := list[:0]
	for _, x := range list {
		last := len(joined) - 1
		if last >= 0 && joined[last].a == x.a && joined[last].b == x.b && x.from <= joined[last].to {
			joined[last].to = max(joined[last].to, x.to)
		} else {
			joined = append(joined, x)
		}
	}
	return joined
}

func (m *meetings) warnOfOneWayEdges() {
	edges := make(map[[2]int32]bool, len(m.list))
	for _, x := range m.list {
		edges[[2]int32{x.a, x.b}] = true
	}
	oneWay := 0
	for edge := range edges {
		if !edges[[2]int32{edge[1], edge[0]}] {
			oneWay++
		}
	}
	if oneWay > 0 {
		m.warn(lang.Text("the graph is directed, but every link works both ways here (edges with no reverse: %d)", oneWay))
	}
}

// netChanges sorts events and keeps those that change their link. Of a pair's events at one time, the last decides.
func netChanges(events []mobility.LinkChange) []mobility.LinkChange {
	slices.SortStableFunc(events, mobility.ByTimeAndPair)
	up := map[[2]int]bool{}
	changes := events[:0]
	for i, event := range events {
		pair := [2]int{event.A, event.B}
		overruled := i+1 < len(events) && mobility.ByTimeAndPair(event, events[i+1]) == 0
		if overruled || up[pair] == event.Up {
			continue
		}
		if event.Up {
			up[pair] = true
		} else {
			delete(up, pair)
		}
		changes = append(changes, event)
	}
	return changes
}
