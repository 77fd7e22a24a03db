package vkt

import "electsim/election"

// This file holds what we add to the paper so that a lost message only delays the result.
// D1 is in candidates.go, and D2 is one line of onLeader.

// adoptUnlessWorse is defence D3: a node takes the lead itself rather than follow a worse one. The
// most-valued node of a component therefore ends up leading even if no election counted it.
func (n *node) adoptUnlessWorse(offered, from election.ID) {
	n.renewCandidacy()
	self := n.env.ID()
	if offered == self || n.better(self, offered) {
		n.adopt(self, election.None)
	} else {
		n.adopt(offered, from)
	}
}

// correctValue is the second half of defence D6. A peer that has missed a fall in its leader's value holds that leader
// to be better than ours. Each would answer the other (D2) without end, so the peer first gets the newer value.
func (n *node) correctValue(peer election.ID, offered candidate) {
	if known := n.newest[offered.id]; known.value < offered.value {
		n.env.Send(peer, candidateMessage{n.src, known}.message(kindHeartbeat))
	}
}

// owedMessages is what a Reply carries under defence D4: the messages that its sender will still
// send to the prober. A bare sign of life would not do, because a live peer whose Ack or Leader was
// lost would be awaited for ever.
type owedMessages struct{ ack, leader bool }

// owedTo promises a Leader only to a deeper node. Depth then falls along every chain of waiting
// children, so a node that restarts and joins below its own former child cannot close a cycle.
func (n *node) owedTo(prober election.ID, src index, depth int) owedMessages {
	if !n.inElection || n.src != src {
		return owedMessages{}
	}
	return owedMessages{ack: n.owesAck && n.parent == prober, leader: n.depth < depth}
}

func (n *node) worthAwaiting(peer election.ID, owed owedMessages) bool {
	if peer == n.parent {
		return owed.leader
	}
	return owed.ack
}

// endsComputation is defence D5. The paper's node waits for its parent's Leader. Ours also stops when
// the parent has gone on to finish a later computation, or when any neighbour brings this one's result.
func (n *node) endsComputation(from election.ID, offer candidateMessage) bool {
	parentIsDone := from == n.parent && !n.src.above(offer.src)
	resultIsOut := offer.src == n.src && !n.owesAck
	return parentIsDone || resultIsOut
}
