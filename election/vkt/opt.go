package vkt

import "electsim/election"

// opt is broadcast in which a node that still has a leader stays out of other people's elections.
// It later takes the winner only if that is better, as in any merge (V7).
type opt struct {
	broadcast
	// trustsNewerHeartbeat keeps local the false alarm of a node that has missed heartbeats which others have heard.
	trustsNewerHeartbeat bool
}

func newOpt(env election.Env, params election.Params) election.Node {
	o := &opt{trustsNewerHeartbeat: params.Choice(stayOutParam.Name) == newerHeartbeat}
	o.init(env, params, o)
	return o
}

// staysOut holds unless the departed leader is this node's own. A leader knows that it has not departed.
func (o *opt) staysOut(e electionMessage) bool {
	if o.leader == election.None {
		return false
	}
	return o.leader != e.departed || o.leads() || o.trustsNewerHeartbeat && o.newest[o.leader].seq > e.lastSeq
}

// refuseElection acknowledges at once with the leader that the node keeps, so that the election counts it.
func (o *opt) refuseElection(from election.ID, e electionMessage) {
	if !e.src.above(o.src) {
		return
	}
	if o.leads() && e.departed == o.leader && e.lastSeq >= o.newest[o.leader].seq {
		o.renewCandidacy() // D1: only a newer sequence number makes it eligible again
	}
	o.env.Send(from, candidateMessage{e.src, o.newest[o.leader]}.message(kindAck))
}
