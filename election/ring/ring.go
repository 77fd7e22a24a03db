// Package ring holds the classic elections on a static ring.
//
// Only initiators are candidates; the other nodes relay. Every election ends with one round of
// announcements, so its count is the textbook's plus n. In formulas n is the number of nodes,
// k the number of initiators, and log is to base 2.
package ring

import (
	"math/bits"

	"electsim/election"
)

const (
	tokenKind    = "token"
	announceKind = "announce"
)

// layouts covers all but Itai and Rodeh's token. Only Franklin's has a direction.
var layouts = map[string]election.Layout{
	announceKind: {election.FieldOf[election.ID]("leader")},
	tokenKind: {
		election.FieldOf[election.ID]("id"),
		election.FieldOf[direction]("direction"),
	},
	probeKind: {
		election.FieldOf[election.ID]("id"),
		election.FieldOf[direction]("direction"),
		election.FieldOf[int]("hops_left"),
	},
	replyKind: {
		election.FieldOf[election.ID]("id"),
		election.FieldOf[direction]("direction"),
	},
}

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{
		leLannAlgorithm(),
		changRobertsAlgorithm(),
		hirschbergSinclairAlgorithm(),
		franklinAlgorithm(),
		petersonAlgorithm(),
		dolevKlaweRodehAlgorithm(),
		burnsAlgorithm(),
		itaiRodehAlgorithm(),
	}
}

// rules is the part of an election that comes before the announcement.
type rules interface {
	// compete is called at an initiator, before any message.
	compete()
	receive(message election.Message)
}

// onRing completes an algorithm with all that the family shares.
func onRing(a election.Algorithm, newRules func(*member) rules) election.Algorithm {
	a.Promise = election.Agreement
	a.Needs.Topology = election.Ring
	a.Invariants = []election.Invariant{election.NeverTwoLeaders}
	a.CannotSurvive = []election.Hazard{election.LostUnicasts}
	if a.Layouts == nil {
		a.Layouts = layouts
	}
	a.Kinds = append(a.Kinds, election.Kind{Name: announceKind})
	a.Params = append(a.Params, election.ChoiceParam("elect", []string{"largest", "smallest"}, "which id wins"))
	a.New = func(env election.Env, params election.Params) election.Node {
		m := &member{env: env, params: params, smallestWins: params.Choice("elect") == "smallest"}
		m.rules = newRules(m)
		return m
	}
	return a
}

// direction is sent in messages, since on a ring of two it cannot be told from the sender.
type direction = int

const (
	forward  direction = 0
	backward direction = 1
)

func opposite(way direction) direction { return 1 - way }

// member is one node of the ring.
type member struct {
	election.Base
	env          election.Env
	params       election.Params
	rules        rules
	smallestWins bool
	// decided means that the node knows the leader, and announced that it began the closing round.
	decided, announced bool
}

func (m *member) Start() {
	if m.env.Initiator() {
		m.env.SetState(election.Electing)
		m.rules.compete()
	}
}

func (m *member) Receive(_ election.ID, message election.Message) {
	if message.Kind != announceKind {
		if !m.decided {
			m.env.SetState(election.Electing)
		}
		m.rules.receive(message)
	} else if !m.announced {
		var leader election.ID
		message.Scan(&leader)
		m.decide(leader)
		m.send(forward, message)
	}
}

func (m *member) beats(a, b election.ID) bool {
	if m.smallestWins {
		return a < b
	}
	return a > b
}

func (m *member) send(way direction, message election.Message) {
	if way == forward {
		m.env.Send(m.env.Successor(), message)
	} else {
		m.env.Send(m.env.Predecessor(), message)
	}
}

func (m *member) decide(leader election.ID) {
	m.decided = true
	m.env.SetLeader(leader)
	m.env.SetState(election.Idle)
}

func (m *member) announce(leader election.ID) {
	if !m.announced {
		m.announced = true
		m.decide(leader)
		m.send(forward, election.NewMessage(announceKind, leader))
	}
}

// token is the message of the algorithms that pass nothing but an id.
func token(id election.ID) election.Message { return election.NewMessage(tokenKind, id) }

func readToken(message election.Message) (id election.ID) {
	message.Scan(&id)
	return id
}

func floorLog(n int) int { return bits.Len(uint(max(n, 1))) - 1 }
func ceilLog(n int) int  { return bits.Len(uint(max(n, 1) - 1)) }

func atMost(text string, messages int) election.Prediction {
	return election.Prediction{Text: text, Messages: float64(messages), Relation: election.AtMost}
}
