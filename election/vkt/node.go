package vkt

import (
	"time"

	"electsim/election"
)

// node holds what every variant shares.
type node struct {
	env     election.Env
	variant variant
	settings

	// The paper's variables, with its names in brackets. Its N is env.Neighbours.
	inElection  bool          // [δ]
	parent      election.ID   // [p] None at a root: the source, or a node that has lost its parent
	owesAck     bool          // [Δ] the Ack to the parent is still to be sent
	leader      election.ID   // [lid] None at boot and during an election
	awaitedAcks []election.ID // [S]
	src         index         // [src] the index of the last computation joined
	num         int           // [num] the largest heard of, so that a new computation outranks all of them

	// best is the most-valued node heard of in this computation.
	best election.ID
	// awaitingChildren is true until the paper's CHILD-TIMEOUT, in the variants that broadcast.
	awaitingChildren bool
	// unanswered holds the time of the oldest Probe that a peer has not answered.
	unanswered map[election.ID]time.Duration

	challenge challenge

	// The variables of the defences.
	candidates
	depth int // hops from the source, for D4
}

// variant is the behaviour in which the family's members differ: who takes part, and how a message is passed on.
// Each embeds the node and overrides the events that it treats differently.
type variant interface {
	election.Node
	// staysOut reports whether the node keeps its leader rather than join a higher computation.
	staysOut(e electionMessage) bool
	// sendElection passes on the Election of the computation just joined, and sets whom to await.
	sendElection(e electionMessage)
	// refuseElection answers an Election that the node does not join.
	refuseElection(from election.ID, e electionMessage)
	// sendLeader passes on the leader just adopted. heardFrom is the neighbour that sent it, or None.
	sendLeader(heardFrom election.ID)
	// relayHeartbeat passes on the leader's newest heartbeat.
	relayHeartbeat()
}

const (
	heartbeatTimer = "heartbeat" // at the leader: the next heartbeat is due
	silenceTimer   = "silence"   // elsewhere: the leader has been silent for too long
	probeTimer     = "probe"     // in an election: the next Probes are due
)

func newNode(env election.Env, params election.Params, variant variant) *node {
	return &node{
		env:        env,
		variant:    variant,
		settings:   readSettings(params),
		candidates: newCandidates(env),
		leader:     election.None,
		parent:     election.None,
		unanswered: map[election.ID]time.Duration{},
	}
}

// Start leaves the node without a leader. By default any but an initiator listens for one first, so
// that a restart does not throw a settled network into an election.
func (n *node) Start() {
	n.renewCandidacy()
	switch {
	case n.env.Initiator():
		n.startElection()
	case n.electOnRestart && n.env.Incarnation() > 0:
		// The crash took num with it, and nobody would join a computation below their last one.
		// The clock in milliseconds has grown faster than any num.
		n.num = int(n.env.Now().Milliseconds())
		n.startElection()
	default:
		n.env.SetTimer(silenceTimer, n.leaderTimeout)
	}
}

func (n *node) Receive(from election.ID, message election.Message) {
	switch message.Kind {
	case kindElection:
		e, _ := readElection(message)
		n.onElection(from, e) // V2
	case kindAck:
		ack, _ := readCandidate(message)
		n.onAck(from, ack) // V3
	case kindLeader, kindHeartbeat:
		offer, _ := readCandidate(message)
		n.onLeader(from, offer) // V5, V7, V8
	case kindProbe:
		n.onProbe(from, message) // V9
	case kindReply:
		n.onReply(from, message) // V9
	}
}

func (n *node) Timer(name string) {
	switch name {
	case heartbeatTimer:
		n.sendHeartbeat() // V8
	case silenceTimer:
		n.startElection() // V1
	case probeTimer:
		n.probe() // V9
	}
}

func (n *node) LinkUp(peer election.ID) {
	if n.mergeByLinks {
		n.offerLeader(peer) // V7
	}
}

// LinkDown is a disconnection only without routing. With it, as in the paper, a child or parent is
// kept for as long as Probes reach it.
func (n *node) LinkDown(peer election.ID) {
	if !n.env.Routed() {
		n.onDisconnected(peer) // V6
	}
}

// Elect starts an election as if the leader had departed. A leader that is still there wins again.
func (n *node) Elect() {
	n.startElection() // V1
}

func (n *node) ValueChanged() {
	if n.mustResign() {
		n.startElection()
	}
	n.considerHandover()
}
