// Package bully is Garcia-Molina's Bully algorithm, in which the largest live id takes the lead.
//
// The original needs a complete graph and has no rule for merging. Here its messages cross several hops (see package
// relay), and the leader repeats its Coordinator as a heartbeat. docs/bully-raft.md numbers the rules.
package bully

import (
	"time"

	"electsim/election"
	"electsim/election/internal/relay"
)

const (
	electionKind    = "election"
	answerKind      = "answer"
	coordinatorKind = "coordinator"
	heartbeatKind   = "heartbeat"

	// waitTimer ends the wait for an Answer, and then the one for a Coordinator.
	waitTimer      = "wait"
	heartbeatTimer = "heartbeat"
	silenceTimer   = "silence"
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{{
		Declaration: election.Declaration{
			Name: "bully", Promise: election.Best, Criterion: election.ByID,
			Kinds: []election.Kind{
				{Name: electionKind}, {Name: answerKind}, {Name: coordinatorKind}, {Name: heartbeatKind, Upkeep: true},
			},
			Params: []election.Param{
				election.DurationParam("max_delay", time.Second, "longest time that a message takes across the network").
					Tuned(0.05, 2),
				election.DurationParam("heartbeat", 2*time.Second, "time between the leader's heartbeats").Tuned(0.2, 20),
				election.IntParam("max_missed", 3, "heartbeats missed before a node gives its leader up").
					AtLeast(1).AtMost(1000).Tuned(1, 6),
			},
			Needs: election.Needs{Size: true}, NoHellos: true,
			Tolerates: election.SilentChanges, ElectsOnDemand: true,
			About: election.About{
				Title: "Bully", Origin: election.Reconstruction,
				Summary: "A node that misses its leader challenges every larger id, and takes the lead if none answers. " +
					"Challenges and the leader's heartbeats are flooded, and answers go back along the flood's path.",
				Assumptions: "The ids 0 to n-1, with n known, and a bound on the delay across the network.",
				Complexity: "At worst n-1 floods of n broadcasts and n(n-1)/2 answers, each over its path; " +
					"then one flood a heartbeat.",
				Source: "A reconstruction of Garcia-Molina, IEEE Transactions on Computers, 1982. " +
					"The floods and the heartbeat are electsim's additions for several hops.",
				BibTeX: `@article{garciamolina1982elections,
  author = {Garcia-Molina, Hector},
  title = {Elections in a Distributed Computing System},
  journal = {IEEE Transactions on Computers},
  year = {1982}
}`,
			},
		},
		New: newNode,
		Layouts: map[string]election.Layout{
			electionKind: relay.FloodLayout(), answerKind: relay.ReplyLayout(),
			coordinatorKind: relay.FloodLayout(), heartbeatKind: relay.FloodLayout(),
		},
	}}
}

type node struct {
	election.Base
	env                          election.Env
	relay                        *relay.Relay
	maxDelay, heartbeat, silence time.Duration

	leader             election.ID
	electing, answered bool
	// Until settledUntil, a challenge may have crossed the last Coordinator, which answers it well enough.
	settledUntil time.Duration
}

func newNode(env election.Env, params election.Params) election.Node {
	heartbeat := params.Duration("heartbeat")
	return &node{
		env: env, relay: relay.New(env), leader: election.None,
		maxDelay: params.Duration("max_delay"), heartbeat: heartbeat,
		// The extra half period keeps the time-out from racing the last heartbeat that it waits for.
		silence: time.Duration(params.Int("max_missed"))*heartbeat + heartbeat/2,
	}
}

func (n *node) Start() {
	n.env.SetTimer(silenceTimer, n.silence)
	if n.env.Initiator() || n.env.Incarnation() > 0 {
		n.Elect()
	}
}

// Elect is rule B1. One flood is the Election to every larger id.
func (n *node) Elect() {
	switch {
	case n.electing:
	case int(n.env.ID()) == n.env.Size()-1:
		n.lead()
	default:
		n.electing, n.answered = true, false
		n.env.SetState(election.Electing)
		n.relay.Flood(electionKind)
		n.env.SetTimer(waitTimer, 2*n.maxDelay)
	}
}

func (n *node) Receive(from election.ID, message election.Message) {
	if message.Kind == answerKind {
		if _, arrived := n.relay.ReceiveReply(message); arrived && n.electing && !n.answered {
			n.answered = true
			n.env.SetTimer(waitTimer, 4*n.maxDelay)
		}
		return
	}
	flood, isNew := n.relay.ReceiveFlood(from, message)
	switch {
	case !isNew:
	case flood.Origin < n.env.ID(): // B2 and B4
		if flood.Kind == electionKind {
			n.relay.Reply(flood.Origin, answerKind)
		}
		n.challenged()
	case flood.Kind != electionKind: // B4
		n.settle(flood.Origin)
		n.env.CancelTimer(heartbeatTimer)
		n.env.SetTimer(silenceTimer, n.silence)
	}
}

// challenged reacts to a smaller id that wants the lead or claims it. Were each late challenge to start another
// election, the elections would multiply at every id on the way up.
func (n *node) challenged() {
	switch {
	case n.env.Now() < n.settledUntil:
	case n.leader == n.env.ID():
		n.lead()
	default:
		n.Elect()
	}
}

func (n *node) Timer(name string) {
	switch {
	case name == heartbeatTimer:
		n.relay.Flood(heartbeatKind)
		n.env.SetTimer(heartbeatTimer, n.heartbeat)
	case name == silenceTimer:
		n.name(election.None)
		n.Elect()
	case n.answered: // B3
		n.electing = false
		n.Elect()
	default:
		n.lead()
	}
}

func (n *node) lead() {
	n.settle(n.env.ID())
	n.relay.Flood(coordinatorKind)
	n.env.CancelTimer(silenceTimer)
	n.env.SetTimer(heartbeatTimer, n.heartbeat)
}

// settle ends any election.
func (n *node) settle(leader election.ID) {
	n.name(leader)
	n.settledUntil = n.env.Now() + n.maxDelay
	if n.electing {
		n.electing = false
		n.env.SetState(election.Idle)
		n.env.CancelTimer(waitTimer)
	}
}

func (n *node) name(leader election.ID) {
	if leader != n.leader {
		n.leader = leader
		n.env.SetLeader(leader)
	}
}
