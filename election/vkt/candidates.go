package vkt

import (
	"cmp"

	"electsim/election"
)

// This file is defence D1. Without it a node that has not yet noticed a leader's departure would hand
// that leader back, and the component would follow it for one more time-out.

// candidate is a node's id and value, as it gave them itself. Only that node raises the sequence
// number seq, so a larger one proves that it was alive, and within reach, at a later time.
type candidate struct {
	id    election.ID
	value float64
	seq   int64
}

var noCandidate = candidate{id: election.None}

// candidates is what a node knows of the nodes that it has heard of.
type candidates struct {
	// newest holds the latest record of each node. Older records are never compared, so a value that has
	// changed cannot circulate round a cycle in competition with the new one.
	newest map[election.ID]candidate
	// departedAt is the sequence number up to which each is taken to have departed.
	departedAt map[election.ID]int64
}

func newCandidates(env election.Env) candidates {
	// After a restart the numbers begin above all earlier ones, which others may have marked as departed.
	self := candidate{id: env.ID(), seq: int64(env.Incarnation()) << 32}
	return candidates{newest: map[election.ID]candidate{self.id: self}, departedAt: map[election.ID]int64{}}
}

// record keeps a candidate if it is newer than the one held, and reports whether it was.
func (known candidates) record(c candidate) bool {
	if c.seq <= known.newest[c.id].seq {
		return false
	}
	known.newest[c.id] = c
	return true
}

func (known candidates) markDeparted(id election.ID, seq int64) {
	known.departedAt[id] = max(known.departedAt[id], seq)
}

// eligible reports whether a node has been heard of since it was marked as departed. It is false for None.
func (known candidates) eligible(id election.ID) bool {
	return known.newest[id].seq > known.departedAt[id]
}

// better orders by value, then by id.
func (known candidates) better(a, b election.ID) bool {
	return cmp.Or(cmp.Compare(known.newest[a].value, known.newest[b].value), cmp.Compare(a, b)) > 0
}

// renewCandidacy records this node's present value under its next sequence number.
func (n *node) renewCandidacy() {
	id := n.env.ID()
	n.record(candidate{id: id, value: n.env.Value(), seq: n.newest[id].seq + 1})
}
