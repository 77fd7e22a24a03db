package hatzis

import (
	"slices"

	"electsim/election"
)

// This file makes sure that two hosts apply rule H2 to the same pair of tickets. A duel only decides who loses
// to whom. It is handover.go that keeps a count from being lost or doubled.

// duels is what a host needs to choose whom to challenge.
type duels struct {
	// challenged is the neighbour whose answer is awaited, or None.
	challenged election.ID
	// knownInactive are the peers that are never challenged again.
	knownInactive map[election.ID]bool
	// busy are the peers that are not challenged until the duel timer runs out.
	busy map[election.ID]bool
}

func newDuels() duels {
	return duels{challenged: election.None, knownInactive: map[election.ID]bool{}, busy: map[election.ID]bool{}}
}

// seekDuel challenges a neighbour, at once or after the pause that anonymous hosts need.
func (h *host) seekDuel() {
	if !h.mayChallenge() || len(h.rivals()) == 0 {
		return
	}
	if pause := h.tickets.pause(); pause > 0 {
		h.env.SetTimer(duelTimer, pause)
	} else {
		h.challenge()
	}
}

func (h *host) onDuelTimer() {
	clear(h.busy)
	if h.challenged != election.None { // it is silent, so the others come first
		h.busy[h.challenged] = true
		h.challenged = election.None
		h.lookAgainLater()
	}
	h.challenge()
}

func (h *host) challenge() {
	if !h.mayChallenge() {
		return
	}
	h.challenged = h.tickets.choose(h.rivals())
	if h.challenged != election.None {
		h.sendDuel()
	}
}

func (h *host) sendDuel() {
	h.env.Send(h.challenged, election.NewMessage(kindDuel, h.tickets.ticket()))
	h.lookAgainLater()
}

// lookAgainLater adds the pause, or two hosts whose challenges crossed would cross them again.
func (h *host) lookAgainLater() {
	h.env.SetTimer(duelTimer, h.retry+h.tickets.pause())
}

func (h *host) mayDuel() bool      { return h.stage == participating && !h.over }
func (h *host) mayChallenge() bool { return h.mayDuel() && h.challenged == election.None }

// rivals are the neighbours that may still be participating.
func (h *host) rivals() []election.ID {
	return slices.DeleteFunc(h.env.Neighbours(), func(id election.ID) bool {
		return h.knownInactive[id] || h.busy[id]
	})
}

// onDuel answers with both tickets, so that the two hosts compare the same pair whatever else is on the way.
func (h *host) onDuel(from election.ID, duel election.Message) {
	if !h.mayDuel() || h.challenged != election.None && h.tickets.oneDuelAtATime() {
		h.env.Send(from, election.NewMessage(kindDecline, h.stage == inactive || h.over))
		delete(h.informed, from) // a challenger has not heard the result, or has restarted since
		h.tellResult(from)
		return
	}
	var theirs int
	duel.Scan(&theirs)
	mine := h.tickets.ticket()
	h.env.Send(from, election.NewMessage(kindAnswer, theirs, mine))
	h.compare(from, mine, theirs)
}

func (h *host) onAnswer(from election.ID, answer election.Message) {
	if from != h.challenged || !h.mayDuel() {
		return
	}
	var mine, theirs int
	answer.Scan(&mine, &theirs)
	if mine == theirs { // H6
		h.sendDuel()
		return
	}
	h.challenged = election.None
	h.compare(from, mine, theirs)
}

// onDecline never challenges an inactive host again. A busy one is challenged when the duel timer runs out.
func (h *host) onDecline(from election.ID, decline election.Message) {
	var forGood bool
	decline.Scan(&forGood)
	if forGood {
		h.knownInactive[from] = true
	}
	if from == h.challenged {
		h.challenged = election.None
		h.skipForNow(from)
	}
}

// skipForNow leaves a peer alone for a while, and turns to the others.
func (h *host) skipForNow(peer election.ID) {
	h.busy[peer] = true
	if h.mayChallenge() {
		h.lookAgainLater()
		h.seekDuel()
	}
}
