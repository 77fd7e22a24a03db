package vkt

import (
	"slices"

	"electsim/election"
)

// unicast is the algorithm as the paper first states it: one message for each neighbour.
type unicast struct{ *node }

func newUnicast(env election.Env, params election.Params) election.Node {
	u := &unicast{}
	u.node = newNode(env, params, u)
	return u
}

func (u *unicast) staysOut(electionMessage) bool { return false }

func (u *unicast) sendElection(e electionMessage) {
	u.awaitedAcks = u.sendToAllBut(u.parent, e.message())
}

// refuseElection still acknowledges, since the sender awaits an Ack for each Election.
func (u *unicast) refuseElection(from election.ID, e electionMessage) {
	u.env.Send(from, candidateMessage{e.src, noCandidate}.message(kindAck))
}

func (u *unicast) sendLeader(heardFrom election.ID) {
	u.sendToAllBut(heardFrom, u.leaderMessage(kindLeader))
}

func (u *unicast) sendToAllBut(except election.ID, message election.Message) (sentTo []election.ID) {
	sentTo = slices.DeleteFunc(u.env.Neighbours(), func(id election.ID) bool { return id == except })
	for _, peer := range sentTo {
		u.env.Send(peer, message)
	}
	return sentTo
}
