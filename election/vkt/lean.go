package vkt

import (
	"slices"
	"time"

	"electsim/election"
)

const relayTimer = "relay"

// lean is opt without the messages that carry no new information:
//
//   - an Election names the sender's parent, which replaces Child;
//   - a leaf of the tree does not relay the result;
//   - every broadcast lists the sender's neighbours, and a node relays it only if one of its own is
//     on none of the lists that it has heard.
//
// The last rule still reaches a whole component: each neighbour of a node that was reached either
// hears that node or was in range of an earlier sender. It trusts the lists, so unlike the paper's
// variants lean needs lost links to be reported.
type lean struct {
	opt
	relayDelay time.Duration

	// invited are the nodes in range of the Election being handled.
	invited []election.ID
	// leaf is true from joining a computation until a child shows up or the result is known.
	leaf bool
	// reached are the nodes in range of some sender of reachedBy, the latest Leader or heartbeat.
	reached   map[election.ID]bool
	reachedBy candidate
}

func newLean(env election.Env, params election.Params) election.Node {
	if params.Bool(overhearParam.Name) {
		return newOverhearing(env, params)
	}
	l := &lean{}
	l.init(env, params, l)
	return l
}

func (l *lean) init(env election.Env, params election.Params, variant variant) {
	l.opt.init(env, params, variant)
	l.trustsNewerHeartbeat = true // pruned floods miss a node more often than full ones
	l.reached = map[election.ID]bool{}
	// A relay that waited as long as a period would be overtaken by the next heartbeat for ever.
	l.relayDelay = min(params.Duration(relayDelayParam.Name), l.heartbeat/10)
}

func (l *lean) Receive(from election.ID, message election.Message) {
	switch message.Kind {
	case kindElection:
		e, rest := readElection(message)
		var parent election.ID
		election.ScanFields(rest, &parent, &l.invited)
		if parent == l.env.ID() && e.src == l.src {
			l.leaf = false
			l.addChild(from, e.src)
		}
	case kindAck:
		if ack, _ := readCandidate(message); ack.src == l.src {
			l.leaf = false
		}
	case kindLeader, kindHeartbeat:
		l.noteReached(from, message)
	}
	l.opt.Receive(from, message)
}

func (l *lean) Timer(name string) {
	if name != relayTimer {
		l.opt.Timer(name)
	} else if l.leader != election.None && !l.allReached() {
		l.broadcastLeader(kindHeartbeat)
	}
}

// LinkUp offers no leader to a peer that the leader's last heartbeat has already reached.
func (l *lean) LinkUp(peer election.ID) {
	if !l.hasReached(peer) {
		l.opt.LinkUp(peer)
	}
}

// LinkDown starts an election at once in a node that has lost its last neighbour, since no heartbeat can come.
func (l *lean) LinkDown(peer election.ID) {
	l.opt.LinkDown(peer)
	if len(l.env.Neighbours()) == 0 && l.leader != election.None && !l.leads() {
		l.startElection()
	}
}

// sendElection sends nothing if the parent's Election reached every neighbour. The node then
// acknowledges at once, well within the parent's wait for children.
func (l *lean) sendElection(e electionMessage) {
	l.leaf = true
	if l.parent != election.None && l.everyNeighbour(l.wasInvited) {
		l.awaitingChildren = false
		l.env.CancelTimer(childTimer)
		return
	}
	l.broadcastElectionWith(e, l.env.Neighbours())
}

func (l *lean) broadcastElectionWith(e electionMessage, neighbours []election.ID) {
	message := e.message()
	message.Data = election.AppendFields(message.Data, l.parent, neighbours)
	l.broadcastElection(message)
}

func (l *lean) wasInvited(id election.ID) bool {
	return id == l.parent || slices.Contains(l.invited, id)
}

// sendLeader does not relay a neighbour's Leader from a leaf, or to nodes that have all heard it.
// A leader that the node has chosen itself is always sent, unless the node has no neighbour.
func (l *lean) sendLeader(heardFrom election.ID) {
	needless := l.leaf || l.allReached()
	if heardFrom == election.None {
		needless = l.leaf && len(l.env.Neighbours()) == 0
	}
	l.leaf = false
	if !needless {
		l.broadcastLeader(kindLeader)
	}
}

// relayHeartbeat listens first, since other relays may make this one needless. A node with a
// larger share of its neighbours still to reach waits less, so few relays cover many nodes.
func (l *lean) relayHeartbeat() {
	neighbours := l.env.Neighbours()
	if l.leads() || len(neighbours) == 0 {
		l.broadcastLeader(kindHeartbeat)
		return
	}
	all := len(neighbours)
	if left := len(slices.DeleteFunc(neighbours, l.hasReached)); left > 0 {
		l.env.SetTimer(relayTimer, election.ProcessingDelay+l.relayDelay*time.Duration(all-left)/time.Duration(all))
	}
}

func (l *lean) broadcastLeader(kind string) {
	message := l.leaderMessage(kind)
	message.Data = election.AppendFields(message.Data, l.env.Neighbours())
	l.env.Broadcast(message)
	l.env.CancelTimer(relayTimer)
}

// noteReached adds a sender's list, which a unicast Leader lacks, to those of the same heartbeat.
func (l *lean) noteReached(from election.ID, message election.Message) {
	offer, rest := readCandidate(message)
	if offer.candidate != l.reachedBy {
		if offer.id == l.reachedBy.id && offer.seq < l.reachedBy.seq {
			return
		}
		l.reachedBy = offer.candidate
		clear(l.reached)
	}
	var inRange []election.ID
	if len(rest) > 0 {
		election.ScanFields(rest, &inRange)
	}
	for _, id := range append(inRange, from) {
		l.reached[id] = true
	}
}

func (l *lean) hasReached(id election.ID) bool {
	return l.reached[id] && l.reachedBy == l.newest[l.leader]
}

func (l *lean) allReached() bool { return l.everyNeighbour(l.hasReached) }

// everyNeighbour is false for an empty table, which may only mean that neighbour sensing is off.
func (l *lean) everyNeighbour(holds func(election.ID) bool) bool {
	neighbours := l.env.Neighbours()
	return len(neighbours) > 0 && len(slices.DeleteFunc(neighbours, holds)) == 0
}
