// Package graph holds the classic elections on static networks other than rings.
//
// In formulas n is the number of nodes, m the number of links, k the number of initiators,
// and log is to base 2.
package graph

import "electsim/election"

const announceKind = "announce"

// layouts covers the whole family. The kinds that it leaves out have no fields.
var layouts = map[string]election.Layout{
	announceKind:  {election.FieldOf[election.ID]("leader")},
	questionKind:  {election.FieldOf[election.ID]("root")},
	signalKind:    {election.FieldOf[election.ID]("largest")},
	candidateKind: {election.FieldOf[election.ID]("candidate")},
	answerKind:    {election.FieldOf[election.ID]("predecessor")},
	connectKind:   {election.FieldOf[int]("level")},
	initiateKind: {
		election.FieldOf[int]("level"),
		election.FieldOf[weight]("fragment"),
		election.FieldOf[bool]("finding"),
	},
	testKind: {
		election.FieldOf[int]("level"),
		election.FieldOf[weight]("fragment"),
	},
	reportKind: {election.FieldOf[weight]("lightest")},
}

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	all := []election.Algorithm{
		shoutAlgorithm(), dijkstraScholtenAlgorithm(), megaMergerAlgorithm(), virtualRingAlgorithm(),
	}
	for i := range all {
		all[i].Layouts = layouts
		all[i].CannotSurvive = []election.Hazard{election.LostUnicasts}
	}
	return all
}

// sendToAllBut sends to each of the peers but one, and returns how many messages that took.
func sendToAllBut(env election.Env, peers []election.ID, except election.ID, message election.Message) (sent int) {
	for _, peer := range peers {
		if peer != except {
			env.Send(peer, message)
			sent++
		}
	}
	return sent
}

// announce names the leader, and passes the news to the given peers.
func announce(env election.Env, leader election.ID, peers []election.ID) {
	env.SetLeader(leader)
	env.SetState(election.Idle)
	for _, peer := range peers {
		env.Send(peer, election.NewMessage(announceKind, leader))
	}
}

// readID unpacks a message's first field.
func readID(message election.Message) (id election.ID) {
	message.Scan(&id)
	return id
}

func exactly(text string, messages int) election.Prediction {
	return election.Prediction{Text: text, Messages: float64(messages), Relation: election.Exactly}
}
