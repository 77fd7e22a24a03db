package metrics

import (
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// clusterMetrics are the part of the catalogue that studies of clustering use. Any algorithm has them.
var clusterMetrics = []Metric{
	{
		Name: "heads", Better: Neither,
		Title:      lang.Text("Cluster heads"),
		Definition: lang.Text("Time average of the number of heads: nodes that name themselves, with members or alone."),
	},
	{
		Name: "head_tenure_s", Unit: "s", Better: Higher,
		Title: lang.Text("Tenure of a head"),
		Definition: lang.Text(
			"Time spent as head in the measured period, over the number of unbroken spells as head in it. Spells " +
				"that either end of the period cuts short count too, so compare only runs of one length."),
	},
	{
		Name: "member_tenure_s", Unit: "s", Better: Higher,
		Title: lang.Text("Tenure of a member"),
		Definition: lang.Text(
			"Time spent naming another node in the measured period, over the number of unbroken spells of naming " +
				"one node. Spells that are cut short count too."),
	},
	{
		Name: "head_change_rate", Unit: "1/min",
		Title: lang.Text("Head changes"),
		Definition: lang.Text(
			"Times that a node becomes a head, in the whole network, per minute of the measured period."),
	},
	{
		Name: "reaffiliation_rate", Unit: "1/min",
		Title: lang.Text("Re-affiliations per node"),
		Definition: lang.Text(
			"Moves of a member from one head to another, with or without a time of naming nobody in between, per " +
				"live node and minute of the measured period."),
	},
	{
		Name: "load_balance", Share: true, Better: Higher,
		Title: lang.Text("Load balance"),
		Definition: lang.Text(
			"Jain's index of the clusters' sizes, averaged over the time with a head. A cluster is the nodes that " +
				"name one head, itself included. It is 1 when all have one size."),
	},
}

// clusters follows who names whom. It goes by the names alone, whether or not the named node is in reach.
type clusters struct {
	nodes []clusterNode
	// changed lists the nodes that may name another node than at the last instant.
	changed []int
	// heads counts the clusters, and sizes and squares add up their sizes and the squares of those.
	heads, sizes, squares int

	// from is where the measured period begins, and summed is the time up to which the sums below go.
	from, summed time.Duration
	// These are sums over nanoseconds; headed is the time with a head.
	headTime, headed, balance float64
	headSpells, memberSpells  spells
	headChanges, moves        int
}

type clusterNode struct {
	// head is whom the node has named since a time.
	head  int
	since time.Duration
	// lastHead is the last node that it has named since it started.
	lastHead int
	// size counts the nodes that name it.
	size int
}

// spells adds up the parts of spells that lie in the measured period.
type spells struct{ count, time float64 }

func (s *spells) add(length time.Duration) {
	if length > 0 {
		s.count++
		s.time += float64(length)
	}
}

func newClusters(nodes int, from time.Duration) clusters {
	unaffiliated := clusterNode{head: truth.Nobody, lastHead: truth.Nobody}
	return clusters{nodes: slices.Repeat([]clusterNode{unaffiliated}, nodes), from: from, summed: from}
}

func (c *clusters) record(event *eventlog.Event) {
	switch event.Type {
	case eventlog.Crash, eventlog.Leave:
		c.nodes[event.Node].lastHead = truth.Nobody
		c.changed = append(c.changed, event.Node)
	case eventlog.Leader:
		c.changed = append(c.changed, event.Node)
	}
}

// judge takes in the names after the events of an instant, so that a name held for no time makes no spell.
func (c *clusters) judge(world *truth.World, now time.Duration) {
	for _, id := range c.changed {
		n, head := &c.nodes[id], world.Leader(id)
		if head != n.head {
			c.sumUntil(now)
			c.countChange(id, head, now)
			c.closeSpell(id, now)
			c.tally(id, -1)
			n.head = head
			c.tally(id, +1)
		}
		if head != truth.Nobody {
			n.lastHead = head
		}
	}
	c.changed = c.changed[:0]
}

func (c *clusters) countChange(id, head int, now time.Duration) {
	switch last := c.nodes[id].lastHead; {
	case now < c.from || head == truth.Nobody:
	case head == id:
		c.headChanges++
	case last != truth.Nobody && last != id && last != head:
		c.moves++
	}
}

func (c *clusters) closeSpell(id int, now time.Duration) {
	n := &c.nodes[id]
	switch length := now - max(n.since, c.from); n.head {
	case truth.Nobody:
	case id:
		c.headSpells.add(length)
	default:
		c.memberSpells.add(length)
	}
	n.since = now
}

// tally adds a node to the cluster of the node that it names, or takes it out.
func (c *clusters) tally(id, sign int) {
	named := c.nodes[id].head
	if named == truth.Nobody {
		return
	}
	head := &c.nodes[named]
	before := head.size
	head.size += sign
	switch {
	case named == id: // The cluster itself comes or goes, with all who name it.
		size := max(before, head.size)
		c.heads += sign
		c.sizes += sign * size
		c.squares += sign * size * size
	case head.head == named:
		c.sizes += sign
		c.squares += head.size*head.size - before*before
	}
}

func (c *clusters) sumUntil(now time.Duration) {
	span := float64(now - c.summed)
	c.summed = max(c.summed, now)
	if span > 0 && c.heads > 0 {
		// The conversions forbid a fused multiply-add, which would round differently on Arm.
		c.headed += span
		c.headTime += float64(span * float64(c.heads))
		c.balance += float64(span * (float64(c.sizes*c.sizes) / float64(c.heads*c.squares)))
	}
}

// report works on a copy, so that the spells stay open for a caller who records more.
func (c clusters) report(v values, end time.Duration, sums *averages) {
	c.nodes = slices.Clone(c.nodes)
	c.sumUntil(end)
	for id := range c.nodes {
		c.closeSpell(id, end)
	}
	const minute = float64(time.Minute)
	v.setRatio("heads", c.headTime, sums.time)
	v.setRatio("head_tenure_s", c.headSpells.time, c.headSpells.count*second)
	v.setRatio("member_tenure_s", c.memberSpells.time, c.memberSpells.count*second)
	v.setRatio("head_change_rate", float64(c.headChanges), sums.time/minute)
	v.setRatio("reaffiliation_rate", float64(c.moves), sums.nodeTime/minute)
	v.setRatio("load_balance", c.balance, c.headed)
}
