package raft

import (
	"time"

	"electsim/election"
	"electsim/election/internal/relay"
)

const (
	electionTimer  = "election"
	heartbeatTimer = "heartbeat"
	// quorumTimer makes a leader count who has answered it since the last count.
	quorumTimer = "quorum"
)

type role string

const (
	follower role = "follower"
	// A preCandidate asks who would vote for it, and has not raised its term.
	preCandidate role = "pre-candidate"
	candidate    role = "candidate"
	leader       role = "leader"
)

type node struct {
	election.Base
	env                election.Env
	relay              *relay.Relay
	heartbeat, timeout time.Duration
	preVote            bool

	// term and vote outlive a crash. Without that a node could vote twice in one term.
	term int64
	vote election.ID

	role   role
	leader election.ID
	// heard is when the leader's last heartbeat came.
	heard time.Duration
	// backers have answered this node in its present role. It is one of them.
	backers map[election.ID]bool
}

func newNode(env election.Env, params election.Params) election.Node {
	heartbeat := params.Duration("heartbeat")
	return &node{
		env: env, relay: relay.New(env), heartbeat: heartbeat, preVote: params.Bool("pre_vote"),
		timeout: time.Duration(params.Int("timeout_beats")) * heartbeat,
		vote:    election.None, role: follower, leader: election.None,
	}
}

func (n *node) Start() {
	if saved := n.env.Saved(); len(saved) > 0 {
		election.ScanFields(saved, &n.term, &n.vote)
	}
	n.env.Note(election.TermNote, float64(n.term))
	n.restartTimeout()
}

func (n *node) restartTimeout() {
	n.env.SetTimer(electionTimer, n.timeout+time.Duration(n.env.Rand().Int64N(int64(n.timeout))))
}

func (n *node) Timer(name string) {
	switch {
	case name == heartbeatTimer:
		n.beat()
	case name == quorumTimer && n.hasMajority():
		n.countAfresh()
	case name == quorumTimer: // R6
		n.follow(election.None)
	case n.preVote: // R0
		n.ask(preCandidate, preRequestKind, n.term+1)
	default:
		n.campaign()
	}
}

// campaign is rule R1.
func (n *node) campaign() {
	n.save(n.term+1, n.env.ID())
	n.ask(candidate, requestKind, n.term)
}

func (n *node) ask(as role, kind string, term int64) {
	n.become(as, election.None)
	n.restartTimeout()
	n.relay.Flood(kind, term)
	n.backers = map[election.ID]bool{}
	n.back(n.env.ID())
}

// back counts an answer, and is rule R4.
func (n *node) back(backer election.ID) {
	n.backers[backer] = true
	switch {
	case !n.hasMajority():
	case n.role == preCandidate:
		n.campaign()
	case n.role == candidate:
		n.become(leader, n.env.ID())
		n.env.CancelTimer(electionTimer)
		n.countAfresh()
		n.beat()
	}
}

func (n *node) hasMajority() bool { return 2*len(n.backers) > n.env.Size() }

func (n *node) countAfresh() {
	n.backers = map[election.ID]bool{n.env.ID(): true}
	n.env.SetTimer(quorumTimer, n.timeout)
}

func (n *node) beat() {
	n.relay.Flood(heartbeatKind, n.term)
	n.env.SetTimer(heartbeatTimer, n.heartbeat)
}

func (n *node) Receive(from election.ID, message election.Message) {
	var received relay.Message
	var forMe bool
	switch message.Kind {
	case preVoteKind, voteKind, ackKind:
		received, forMe = n.relay.ReceiveReply(message)
	default:
		received, forMe = n.relay.ReceiveFlood(from, message)
	}
	if forMe {
		var term int64
		received.Scan(&term)
		n.handle(received.Kind, received.Origin, term)
	}
}

func (n *node) handle(kind string, sender election.ID, term int64) {
	if term > n.term && kind != preRequestKind && kind != preVoteKind { // R2
		n.save(term, election.None)
		n.follow(election.None)
	}
	current := term == n.term
	switch kind {
	case preRequestKind: // R0
		if term > n.term && !n.hasLeader() {
			n.relay.Reply(sender, preVoteKind, term)
		}
	case requestKind: // R3
		if current && (n.vote == election.None || n.vote == sender) {
			n.save(term, sender)
			n.follow(n.leader)
			n.restartTimeout()
			n.relay.Reply(sender, voteKind, term)
		}
	case heartbeatKind: // R5
		if current {
			n.heard = n.env.Now()
			n.follow(sender)
			n.restartTimeout()
		}
		// The answer also tells the leader of an old term that there is a newer one.
		n.relay.Reply(sender, ackKind, n.term)
	case preVoteKind:
		if n.role == preCandidate && term == n.term+1 {
			n.back(sender)
		}
	case voteKind:
		if n.role == candidate && current {
			n.back(sender)
		}
	case ackKind:
		if n.role == leader && current {
			n.back(sender)
		}
	}
}

// hasLeader reports whether the node leads, or has heard its leader within the shortest time-out.
func (n *node) hasLeader() bool {
	return n.role == leader || n.leader != election.None && n.env.Now()-n.heard < n.timeout
}

func (n *node) follow(id election.ID) {
	if n.role == leader {
		n.env.CancelTimer(heartbeatTimer)
		n.env.CancelTimer(quorumTimer)
		n.restartTimeout()
	}
	n.become(follower, id)
}

// become reports a node as electing whenever it has lost its leader or takes part in finding one.
func (n *node) become(role role, id election.ID) {
	if role == n.role && id == n.leader && id != election.None {
		return
	}
	n.role, n.leader = role, id
	n.env.SetLeader(id)
	if id == election.None {
		n.env.SetState(election.Electing)
	} else {
		n.env.SetState(election.Idle)
	}
}

func (n *node) save(term int64, vote election.ID) {
	if term != n.term {
		n.env.Note(election.TermNote, float64(term))
	}
	n.term, n.vote = term, vote
	n.env.Save(election.AppendFields(nil, term, vote))
}
