package pulse

import (
	"math"
	"time"

	"electsim/election"
)

// This file decides whether and when a node sends the beat that it holds: rules R1 to R5. A beat that they wrongly
// keep back costs a question, since a node answers whether or not it is a relay.

const (
	sendTimer   = "send"   // the wait of R1 is over
	repeatTimer = "repeat" // no echo has come

	// relayPeriods is how long a node stays a relay. Those that rely on it name it in every second beat.
	relayPeriods = 2.5
	// waryPeriods is how long a question keeps the nodes that hear it from skipping beats.
	waryPeriods = 2.5
	// always is more copies than a node ever hears.
	always = math.MaxInt
)

type relay struct {
	// via is the neighbour that the held beat came from, or None.
	via election.ID
	// pending is the kind of the message that waits to be sent, or "". It is dropped once heard reaches enough.
	pending       string
	heard, enough int
	// lastKind and lastSent describe the last message that carried the node's beat.
	lastKind string
	lastSent time.Duration

	relayUntil, waryUntil time.Duration
}

// passOn schedules the beat that the node has just taken. It replaces any that was waiting, so that of several
// claims the best spreads fastest.
func (n *node) passOn(kind string, from election.ID, hadAsked bool) {
	n.env.CancelTimer(repeatTimer)
	n.via, n.pending, n.heard, n.enough = from, kind, 1, n.copies
	now := n.env.Now()
	switch {
	case n.leads():
		n.heard, n.enough = 0, 1
		n.env.SetTimer(sendTimer, n.upTo(n.wait))
	case kind == kindClaim: // R1
		n.env.SetTimer(sendTimer, n.upTo(n.wait))
	case n.isRelay() || hadAsked: // R2
		n.enough = always
		n.env.SetTimer(sendTimer, n.upTo(n.wait/2))
	case now < n.waryUntil || now-n.lastSent > n.periods(1.5): // R3
		// The relays go first. Nodes then name them, and not this one, so that few stay relays.
		n.env.SetTimer(sendTimer, n.wait+n.upTo(n.wait))
	default: // R3
		n.pending = ""
		n.env.CancelTimer(sendTimer)
	}
}

// offer sends the held beat, unless a neighbour does so first.
func (n *node) offer() {
	if n.pending != "" {
		n.enough = max(n.enough, n.heard+1)
		return
	}
	n.pending, n.heard, n.enough = kindAnswer, 0, 1
	n.env.SetTimer(sendTimer, n.upTo(n.wait))
}

// sendUnlessHeard also keeps quiet while the node asks, since its beat is then out of date.
func (n *node) sendUnlessHeard() {
	kind := n.pending
	n.pending = ""
	if n.heard >= n.enough || n.isAsking() {
		return
	}
	n.send(kind)
	if kind != kindBeat {
		n.env.SetTimer(repeatTimer, n.wait+n.gap/2) // R4
	}
}

func (n *node) repeat() {
	if !n.isAsking() {
		n.send(n.lastKind)
	}
}

// sendAtOnce is for the leader's new beat, which nobody else can have.
func (n *node) sendAtOnce() {
	n.env.CancelTimer(sendTimer)
	n.env.CancelTimer(repeatTimer)
	n.via, n.pending = election.None, ""
	n.send(kindBeat)
}

func (n *node) send(kind string) {
	n.lastKind, n.lastSent = kind, n.env.Now()
	n.env.Broadcast(beatMessage{n.held, n.via}.message(kind))
}

func (n *node) noteCopy() {
	n.heard++
	n.env.CancelTimer(repeatTimer)
}

func (n *node) noteVia(via election.ID) {
	if via == n.env.ID() {
		n.relayUntil = n.env.Now() + n.periods(relayPeriods)
	}
}

func (n *node) isRelay() bool { return n.env.Now() < n.relayUntil }

// relaysHeadStart is rule R5. When a relay misses a beat, so do the nodes behind it, and its question mends them all.
func (n *node) relaysHeadStart() time.Duration {
	if n.isRelay() {
		return 0
	}
	return n.gap
}

func (n *node) noteQuestion() { n.waryUntil = n.env.Now() + n.periods(waryPeriods) }

func (n *node) periods(count float64) time.Duration { return time.Duration(count * float64(n.period)) }
