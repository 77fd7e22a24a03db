package vkt

import "electsim/election"

// This file is what a node does between elections: it merges leaders, and watches its own.

// adopt names a leader and passes the news on. heardFrom is the neighbour that sent it, or None.
func (n *node) adopt(leader, heardFrom election.ID) {
	n.leader = leader
	n.challenge = challenge{}
	n.env.SetLeader(leader)
	if n.leads() {
		n.env.CancelTimer(silenceTimer)
		n.env.SetTimer(heartbeatTimer, n.heartbeat)
	} else {
		n.env.CancelTimer(heartbeatTimer)
		n.env.SetTimer(silenceTimer, n.leaderTimeout)
	}
	n.variant.sendLeader(heardFrom)
}

// offerLeader begins rule V7. A node in an election has no leader to offer: the election ends first,
// and its result then goes to the new neighbour too.
func (n *node) offerLeader(to election.ID) {
	if n.leader != election.None {
		n.env.Send(to, n.leaderMessage(kindLeader))
	}
}

// onLeader handles a Leader or a heartbeat. Outside elections a node only ever moves to a better
// leader, so the floods end. A heartbeat counts as a Leader too, which replaces any Leader that was lost.
func (n *node) onLeader(from election.ID, offer candidateMessage) {
	n.num = max(n.num, offer.src.num)
	earlier := n.newest[offer.id]
	isNews := n.record(offer.candidate)
	switch {
	case n.inElection: // V5
		n.onLeaderInElection(from, offer)
	case !n.eligible(offer.id): // D1
	case offer.id == n.leader && n.fallsBelowThreshold(earlier.value, n.newest[offer.id].value): // D6
		n.startElection()
	case offer.id == n.leader: // V8
		if isNews && !n.considerHandover() {
			n.env.SetTimer(silenceTimer, n.leaderTimeout)
			n.variant.relayHeartbeat()
		}
	case n.leader == election.None || n.better(offer.id, n.leader): // V7
		n.adoptUnlessWorse(offer.id, from)
	case n.answerWorse: // D2
		n.correctValue(from, offer.candidate) // D6
		n.offerLeader(from)
	}
}

// sendHeartbeat is the leader's part of rule V8.
func (n *node) sendHeartbeat() {
	if n.mustResign() { // its value fell while it was being elected
		n.startElection()
		return
	}
	n.renewCandidacy()
	n.variant.relayHeartbeat()
	n.env.SetTimer(heartbeatTimer, n.heartbeat)
}

// relayHeartbeat floods: one broadcast per node and sequence number.
func (n *node) relayHeartbeat() {
	n.env.Broadcast(n.leaderMessage(kindHeartbeat))
}

func (n *node) leaderMessage(kind string) election.Message {
	return candidateMessage{n.src, n.newest[n.leader]}.message(kind)
}

func (n *node) leads() bool { return n.leader == n.env.ID() }

// mustResign is true of a leader whose value has crossed the threshold since it last sent it. One
// that was elected below the threshold stays, or a network of weak nodes would elect for ever.
func (n *node) mustResign() bool {
	return n.leads() && n.fallsBelowThreshold(n.newest[n.leader].value, n.env.Value())
}

func (n *node) fallsBelowThreshold(before, after float64) bool {
	return before >= n.threshold && after < n.threshold
}
