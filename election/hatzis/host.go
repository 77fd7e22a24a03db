package hatzis

import (
	"time"

	"electsim/election"
)

const (
	kindDuel     = "duel"
	kindAnswer   = "answer"
	kindDecline  = "decline"
	kindHandOver = "handover"
	kindReceipt  = "receipt"
	kindAnnounce = "announce"
)

var layouts = map[string]election.Layout{
	kindDuel: {election.FieldOf[int]("ticket")},
	kindAnswer: {
		election.FieldOf[int]("challenger_ticket"),
		election.FieldOf[int]("ticket"),
	},
	kindDecline: {election.FieldOf[bool]("for_good")},
	kindHandOver: {
		election.FieldOf[int64]("attempt"),
		election.FieldOf[int]("count"),
	},
	kindReceipt: {
		election.FieldOf[int64]("attempt"),
		election.FieldOf[bool]("accepted"),
	},
	kindAnnounce: {election.FieldOf[election.ID]("leader")},
}

const (
	duelTimer     = "duel"     // stop waiting for an answer, or for a busy neighbour, and look again
	handOverTimer = "handover" // stop waiting for the losers' counts, or send one's own again
	announceTimer = "announce" // tell the neighbours that may have missed the broadcast
	deadlineTimer = "deadline" // Las Vegas: the election is over
)

// stage is the paper's participating or inactive, with two steps between them that a radio needs.
// From those two a host can still go back to participating.
type stage int

const (
	participating stage = iota
	lost                // it has lost a duel, and waits for the counts of those that it beat before
	handingOver         // its count is on the way, and the winner's receipt is not back
	inactive
)

// host is one mobile host.
type host struct {
	election.Base
	env     election.Env
	tickets tickets
	retry   time.Duration

	// The paper's variables.
	stage stage
	count int // the hosts that this one stands for, itself included

	ending

	// The variables of the defences.
	duels
	handOvers
}

func newHost(env election.Env, params election.Params, tickets tickets) *host {
	return &host{
		env:       env,
		tickets:   tickets,
		retry:     params.Duration(retryParam.Name),
		ending:    newEnding(params),
		duels:     newDuels(),
		handOvers: newHandOvers(env),
	}
}

// Start makes every host a participant, whoever the scenario's initiators are.
func (h *host) Start() {
	h.env.SetState(election.Electing)
	h.env.SetLeader(h.env.ID())
	if h.deadline > 0 {
		h.env.SetTimer(deadlineTimer, h.deadline)
	}
	h.participate()
}

func (h *host) Receive(from election.ID, message election.Message) {
	switch message.Kind {
	case kindDuel:
		h.onDuel(from, message)
	case kindAnswer:
		h.onAnswer(from, message)
	case kindDecline:
		h.onDecline(from, message)
	case kindHandOver:
		h.onHandOver(from, message)
	case kindReceipt:
		h.onReceipt(from, message)
	case kindAnnounce:
		h.onAnnounce(from, message)
	}
}

func (h *host) Timer(name string) {
	switch name {
	case duelTimer:
		h.onDuelTimer()
	case handOverTimer:
		h.handOver()
	case announceTimer:
		h.tellUninformed()
	case deadlineTimer:
		h.onDeadline()
	}
}

// LinkUp is a meeting.
func (h *host) LinkUp(peer election.ID) {
	h.tellResult(peer)
	if h.stage == handingOver && peer == h.winner {
		h.handOver()
	}
	h.seekDuel()
}

func (h *host) LinkDown(peer election.ID) {
	if h.stage == lost && peer == h.winner {
		h.participateAgain() // nothing was sent, so the duel can be forgotten
	}
	if h.stage == handingOver && peer == h.winner {
		h.env.CancelTimer(handOverTimer) // until they meet again
	}
	h.stopAwaitingCount(peer)
	if peer == h.challenged {
		h.challenged = election.None
		h.seekDuel()
	}
}
