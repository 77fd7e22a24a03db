package vkt

import (
	"slices"

	"electsim/election"
)

// unicast is the algorithm as the paper first states it: one message for each neighbour.
type unicast struct {
	*node
	leaderVia string
	// resultPending is true from joining a computation until its Leader is passed on.
	resultPending bool
	// children are the neighbours whose Ack held a candidate.
	children []election.ID
}

func newUnicast(env election.Env, params election.Params) election.Node {
	if params.Int(retriesParam.Name) > 0 {
		return newRetrying(env, params)
	}
	u := &unicast{}
	u.init(env, params)
	return u
}

func (u *unicast) init(env election.Env, params election.Params) {
	u.node = newNode(env, params, u)
	u.leaderVia = params.Choice(leaderViaParam.Name)
}

func (u *unicast) Receive(from election.ID, message election.Message) {
	if message.Kind == kindAck {
		ack, _ := readCandidate(message)
		if ack.src == u.src && ack.candidate != noCandidate && !slices.Contains(u.children, from) {
			u.children = append(u.children, from)
		}
	}
	u.node.Receive(from, message)
}

func (u *unicast) staysOut(electionMessage) bool { return false }

func (u *unicast) sendElection(e electionMessage) {
	u.resultPending = true
	u.children = nil
	u.awaitedAcks = u.sendToAllBut(u.parent, e.message())
}

// refuseElection still acknowledges, since the sender awaits an Ack for each Election.
func (u *unicast) refuseElection(from election.ID, e electionMessage) {
	u.env.Send(from, candidateMessage{e.src, noCandidate}.message(kindAck))
}

// sendLeader can follow the tree only with an election's own result. A merge (V7) has no tree.
func (u *unicast) sendLeader(heardFrom election.ID) {
	message := u.leaderMessage(kindLeader)
	switch {
	case u.leaderVia == viaBroadcast:
		u.env.Broadcast(message)
	case u.leaderVia == viaTree && u.resultPending:
		for _, child := range u.children {
			u.env.Send(child, message)
		}
	default:
		u.sendToAllBut(heardFrom, message)
	}
	u.resultPending = false
}

func (u *unicast) sendToAllBut(except election.ID, message election.Message) (sentTo []election.ID) {
	sentTo = slices.DeleteFunc(u.env.Neighbours(), func(id election.ID) bool { return id == except })
	for _, peer := range sentTo {
		u.env.Send(peer, message)
	}
	return sentTo
}
