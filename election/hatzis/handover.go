package hatzis

import (
	"slices"

	"electsim/election"
)

// This file takes a count from rule H4 at the loser to rule H3 at the winner. It moves exactly once,
// whatever is lost, repeated or reordered:
//
//   - from sending it until the receipt comes, the loser takes no count and offers its own to nobody else;
//   - the winner decides on each attempt once, and repeats that decision to every copy.
//
// So a count is at all times with one participant or in one undecided hand-over. The price is that a
// loser cut off in mid-hand-over must wait to meet that same winner again: it cannot know the decision.

// handOvers is a host's part in moving counts, as a loser and as a winner.
type handOvers struct {
	// winner is the host that beat this one, or None.
	winner election.ID
	// attempt numbers this host's hand-overs.
	attempt int64
	// awaitedCounts are the hosts that this one beat, and has no count from yet.
	awaitedCounts map[election.ID]bool
	// decisions holds this host's decision on each peer's latest attempt.
	decisions map[election.ID]decision
}

func newHandOvers(env election.Env) handOvers {
	return handOvers{
		winner:        election.None,
		attempt:       int64(env.Incarnation()) << 32, // above those from before a restart
		awaitedCounts: map[election.ID]bool{},
		decisions:     map[election.ID]decision{},
	}
}

// decision is the body of a Receipt: whether the winner took the count of one attempt.
type decision struct {
	attempt  int64
	accepted bool
}

func (h *host) awaitCountFrom(loser election.ID) {
	h.awaitedCounts[loser] = true
	h.skipForNow(loser)
}

// loseTo first waits for the counts of the hosts that this one beat, which it would otherwise have to refuse.
func (h *host) loseTo(winner election.ID) {
	h.stage = lost
	h.winner = winner
	if len(h.awaitedCounts) == 0 {
		h.handOver()
	} else {
		h.env.SetTimer(handOverTimer, h.retry)
	}
}

func (h *host) stopAwaitingCount(peer election.ID) {
	delete(h.awaitedCounts, peer)
	if h.stage == lost && len(h.awaitedCounts) == 0 {
		h.handOver()
	}
}

// handOver sends the count, or sends it again. LinkUp does so for a winner that is out of range now.
func (h *host) handOver() {
	if h.stage == lost {
		h.stage = handingOver
		h.attempt++
		clear(h.awaitedCounts)
		h.env.Note(countNote, 0)
	}
	h.env.Send(h.winner, election.NewMessage(kindHandOver, h.attempt, h.count))
	if slices.Contains(h.env.Neighbours(), h.winner) {
		h.env.SetTimer(handOverTimer, h.retry)
	}
}

func (h *host) onHandOver(from election.ID, handOver election.Message) {
	var attempt int64
	var count int
	handOver.Scan(&attempt, &count)
	isNew := attempt > h.decisions[from].attempt
	if isNew {
		h.decisions[from] = decision{attempt: attempt, accepted: h.stage == participating || h.stage == lost}
	}
	decided := h.decisions[from]
	h.env.Send(from, election.NewMessage(kindReceipt, decided.attempt, decided.accepted))
	if isNew && decided.accepted {
		h.knownInactive[from] = true
		h.addCount(count)
		h.stopAwaitingCount(from)
	}
}

// onReceipt is when a loser stops naming itself. Any sooner, and a refusal would bring back a rival
// after the network had seemed to be down to one.
func (h *host) onReceipt(from election.ID, message election.Message) {
	var decided decision
	message.Scan(&decided.attempt, &decided.accepted)
	if h.stage != handingOver || decided.attempt != h.attempt {
		return
	}
	if !decided.accepted {
		h.env.Note(countNote, float64(h.count))
		h.participateAgain()
		return
	}
	h.env.CancelTimer(handOverTimer)
	h.becomeInactive(from)
}

func (h *host) participateAgain() {
	winner := h.winner
	h.stage = participating
	h.winner = election.None
	h.challenged = election.None
	h.env.CancelTimer(handOverTimer)
	h.skipForNow(winner)
}
