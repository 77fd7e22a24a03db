package vkt

import (
	"slices"

	"electsim/election"
)

// This file is one diffusing computation: Elections grow a spanning tree, and Acks shrink it again,
// each carrying the most-valued node of its subtree.

// startElection is rule V1. It gives up the present leader, if any, and makes this node a source.
func (n *node) startElection() {
	n.num++
	n.join(election.None, electionMessage{
		src:      index{n.num, n.env.ID()},
		departed: n.leader,
		lastSeq:  n.newest[n.leader].seq,
	})
}

// onElection is rule V2. A node joins each computation at most once, so parent pointers form a
// tree, and of concurrent computations only the highest completes.
func (n *node) onElection(from election.ID, e electionMessage) {
	n.num = max(n.num, e.src.num)
	if e.src.above(n.src) && !n.variant.staysOut(e) {
		e.depth++
		n.join(from, e)
	} else {
		n.variant.refuseElection(from, e)
	}
}

// join drops whatever the node was doing. Its former parent need not be told: the higher
// computation reaches that node too, or else its Probe shows that no Ack is coming.
func (n *node) join(parent election.ID, e electionMessage) {
	n.markDeparted(e.departed, e.lastSeq) // D1
	n.renewCandidacy()

	n.inElection = true
	n.parent = parent
	n.owesAck = true
	n.leader = election.None
	n.awaitedAcks = nil
	n.src = e.src
	n.best = n.env.ID()
	n.depth = e.depth
	clear(n.unanswered)

	n.env.SetState(election.Electing)
	n.env.SetLeader(election.None)
	n.env.SetParent(parent)
	n.env.CancelTimer(heartbeatTimer)
	n.env.CancelTimer(silenceTimer)
	n.env.SetTimer(probeTimer, n.probeInterval)

	n.variant.sendElection(e)
	n.shrink(election.None)
}

// onAck is rule V3.
func (n *node) onAck(from election.ID, ack candidateMessage) {
	if !n.inElection || ack.src != n.src {
		return
	}
	n.record(ack.candidate)
	n.keepIfBest(ack.id)
	n.stopAwaiting(from)
	n.shrink(election.None)
}

// shrink is rule V4, which is Dijkstra and Scholten's: a node leaves the tree when it expects no more
// children AND has every Ack. By induction best then covers its whole subtree, and at the source the
// whole component. heardFrom is the neighbour that has just sent best as its Leader, or None.
func (n *node) shrink(heardFrom election.ID) {
	if n.awaitingChildren || len(n.awaitedAcks) > 0 {
		return
	}
	if n.parent == election.None {
		n.leaveElection()
		n.adopt(n.best, heardFrom)
	} else if n.owesAck {
		n.owesAck = false
		n.env.Send(n.parent, candidateMessage{n.src, n.newest[n.best]}.message(kindAck))
		n.env.SetParent(election.None) // for the replay only: the node still probes its parent
	}
}

// onLeaderInElection is rule V5. The leader of another computation only counts as a candidate.
func (n *node) onLeaderInElection(from election.ID, offer candidateMessage) {
	n.keepIfBest(offer.id)
	if !n.endsComputation(from, offer) { // D5
		return
	}
	n.parent = election.None
	if offer.id == n.best {
		n.shrink(from)
	} else {
		n.shrink(election.None) // the sender has yet to hear of the better one
	}
}

// onDisconnected is rule V6. A lost child's subtree finishes by itself, since the child sees that it
// has lost its parent and becomes a root. The two results merge if the parts meet again.
func (n *node) onDisconnected(peer election.ID) {
	if !n.inElection {
		return
	}
	n.stopAwaiting(peer)
	if peer == n.parent {
		n.parent = election.None
		n.env.SetParent(election.None)
	}
	n.shrink(election.None)
}

func (n *node) leaveElection() {
	n.inElection = false
	n.owesAck = false
	n.env.CancelTimer(probeTimer)
	n.env.SetParent(election.None)
	n.env.SetState(election.Idle)
}

// keepIfBest looks at this node again too, since the word just recorded may have lowered the best one's value (D6).
func (n *node) keepIfBest(id election.ID) {
	if self := n.env.ID(); n.better(self, n.best) {
		n.best = self
	}
	if n.eligible(id) && n.better(id, n.best) {
		n.best = id
	}
}

func (n *node) stopAwaiting(peer election.ID) {
	n.awaitedAcks = slices.DeleteFunc(n.awaitedAcks, func(id election.ID) bool { return id == peer })
}
