package pulse

import (
	"time"

	"electsim/election"
)

const (
	listenTimer = "listen" // nobody has answered the claim with which the node started
	beatTimer   = "beat"   // at the leader: its next beat is due
	lateTimer   = "late"   // elsewhere: the next beat is late
	askTimer    = "ask"    // the last question has gone unanswered

	// asking is the state of a node whose beat is late. It still names its leader, so this is not yet an election.
	asking = "asking"
)

type node struct {
	election.Base
	env election.Env
	settings
	relay

	// held is the newest beat of the node's leader.
	held beat
	// listening means that the node has just started, and names no leader until it has heard of its first claim.
	listening bool
	// seq is that of the node's own last beat.
	seq int64
	// asked counts the questions since held. While it is above 0, successor is whom the node would follow next.
	asked     int
	successor beat
	// leastSeq is, for each node heard of, the seq below which its beats are ignored: that of its newest beat, or
	// one more once it has been given up. So neither a departed leader nor a value that has fallen can come back.
	leastSeq map[election.ID]int64
}

func newNode(env election.Env, params election.Params) election.Node {
	return &node{
		env:      env,
		settings: readSettings(params),
		// After a restart the numbers begin above all earlier ones, which others may have given up.
		seq:      int64(env.Incarnation()) << 32,
		leastSeq: map[election.ID]int64{},
	}
}

// Start does not name the node itself yet. One that joins a network would be its leader only until the first answer.
func (n *node) Start() {
	n.listening = true
	n.env.SetTimer(listenTimer, time.Duration(n.tries)*n.gap)
	n.claim() // P1
}

// ValueChanged leaves a leader's new value to its next beat, so that a value that keeps changing costs no frames.
func (n *node) ValueChanged() {
	if !n.leads() && n.isBetterThan(n.held) { // P1
		n.claim()
	}
}

func (n *node) Receive(from election.ID, message election.Message) {
	if message.Kind == kindAsk {
		n.onQuestion(readQuestion(message))
	} else {
		n.onBeat(from, readBeat(message))
	}
}

func (n *node) Timer(name string) {
	switch name {
	case listenTimer:
		n.nameLeader() // P1
	case beatTimer:
		n.sendNewBeat() // P2
	case lateTimer:
		n.env.SetState(asking)
		n.successor = n.ownBeat()
		n.ask() // P5
	case askTimer:
		if n.asked < n.tries {
			n.ask() // P5
		} else {
			n.giveUp() // P6
		}
	case sendTimer:
		n.sendUnlessHeard() // R1
	case repeatTimer:
		n.repeat() // R4
	}
}

func (n *node) onBeat(from election.ID, m beatMessage) {
	n.noteVia(m.via)              // R2
	if m.seq < n.leastSeq[m.id] { // P3, P6
		return
	}
	if m.id != n.env.ID() {
		n.leastSeq[m.id] = m.seq
	}
	switch {
	case m.id == n.held.id && m.seq == n.held.seq:
		n.noteCopy() // R1, R4
		if n.listening {
			n.nameLeader() // P1
		}
	case m.id == n.env.ID() && (n.leads() || m.better(n.held)): // its own, out of date; the sender will give it up
	case m.id == n.held.id:
		if n.isBetterThan(m.beat) {
			// The leader's value has fallen. Nodes that hold its last beat must hear so, or they would refuse the claim.
			n.env.Broadcast(beatMessage{m.beat, from}.message(kindBeat))
		}
		n.follow(m.beat, from, kindBeat) // P3
	case m.better(n.held):
		n.follow(m.beat, from, kindClaim) // P3
	case n.isAsking():
		n.considerSuccessor(m.beat) // P5
	default:
		n.offer() // P4
	}
}

// onQuestion never lets a neighbour's question stand in for the node's own: its answer may not reach this far.
func (n *node) onQuestion(q question) {
	n.noteQuestion() // R3
	switch {
	case n.isAsking():
		n.considerSuccessor(q.successor) // P5
	case q.leader != n.held.id || q.lastSeq < n.held.seq:
		n.offer() // P4
	case n.leads():
		n.sendNewBeat() // P2
	}
}

func (n *node) claim() { n.follow(n.ownBeat(), election.None, kindClaim) }

// follow takes a beat, and passes it on as a message of that kind.
func (n *node) follow(b beat, from election.ID, kind string) {
	if b.id != n.env.ID() && n.isBetterThan(b) { // P1
		b, from, kind = n.ownBeat(), election.None, kindClaim
	}
	hadAsked := n.isAsking()
	n.hold(b)
	n.passOn(kind, from, hadAsked)
}

// hold makes a beat the node's own, and begins the wait for the next.
func (n *node) hold(b beat) {
	if n.isAsking() {
		n.asked = 0
		n.env.CancelTimer(askTimer)
		n.env.SetState(election.Idle)
	}
	n.held = b
	n.leastSeq[b.id] = max(n.leastSeq[b.id], b.seq)
	if !n.listening || !n.leads() {
		n.nameLeader()
	}
	if n.leads() {
		n.env.CancelTimer(lateTimer)
		n.env.SetTimer(beatTimer, n.period)
	} else {
		n.env.CancelTimer(beatTimer)
		n.env.SetTimer(lateTimer, n.period+n.grace+n.relaysHeadStart()+n.upTo(n.gap/2))
	}
}

func (n *node) nameLeader() {
	if n.listening {
		n.listening = false
		n.env.CancelTimer(listenTimer)
	}
	n.env.SetLeader(n.held.id)
}

func (n *node) sendNewBeat() {
	n.hold(n.ownBeat())
	n.sendAtOnce()
}

func (n *node) ask() {
	n.asked++
	n.env.Broadcast(question{n.held.id, n.held.seq, n.successor}.message())
	n.env.SetTimer(askTimer, n.gap+n.upTo(n.gap/4))
}

// considerSuccessor spreads the best candidate by at least a hop with each round of questions. When the nodes give
// their leader up most of them already agree on the next, and need not each claim the lead for a moment.
func (n *node) considerSuccessor(b beat) {
	if b.id == n.env.ID() || b.id == n.held.id || b.seq < n.leastSeq[b.id] {
		return
	}
	if b.id == n.successor.id && b.seq > n.successor.seq || b.id != n.successor.id && b.better(n.successor) {
		n.successor = b
	}
}

// giveUp remembers the old leader's last beat. Otherwise neighbours would hand that beat back and forth for ever.
func (n *node) giveUp() {
	n.leastSeq[n.held.id] = n.held.seq + 1
	n.follow(n.successor, election.None, kindClaim)
}

func (n *node) ownBeat() beat {
	n.seq++
	return beat{n.env.ID(), n.env.Value(), n.seq}
}

func (n *node) isBetterThan(b beat) bool { return beat{id: n.env.ID(), value: n.env.Value()}.better(b) }
func (n *node) leads() bool              { return n.held.id == n.env.ID() }
func (n *node) isAsking() bool           { return n.asked > 0 }

// upTo draws a wait. It is never shorter than a timer may be.
func (n *node) upTo(longest time.Duration) time.Duration {
	return election.ProcessingDelay + time.Duration(n.env.Rand().Int64N(int64(longest)+1))
}
