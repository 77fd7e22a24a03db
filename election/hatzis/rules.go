package hatzis

import "electsim/election"

// This file is the paper's protocol. duel.go and handover.go call these rules once a step is safe.

// countNote logs each host's count, so that anyone can check their sum.
const countNote = "count"

// participate is rule H1.
func (h *host) participate() {
	// A restarted host may have been counted already. Counting it twice could make a rival reach n.
	if h.env.Incarnation() == 0 {
		h.addCount(1)
	}
	h.seekDuel()
}

// compare is rule H2. Each of the two hosts applies it to the same pair of tickets.
func (h *host) compare(peer election.ID, mine, theirs int) {
	switch {
	case mine > theirs:
		h.awaitCountFrom(peer) // H3 follows when the count arrives
	case mine < theirs:
		h.loseTo(peer) // H4 follows when the winner has taken the count
	}
}

// addCount is rule H3.
func (h *host) addCount(count int) {
	h.count += count
	h.env.Note(countNote, float64(h.count))
	h.announceIfAllCounted()
}

// becomeInactive is rule H4.
func (h *host) becomeInactive(winner election.ID) {
	h.stage = inactive
	h.count = 0
	h.env.SetParent(winner)
	h.env.SetLeader(h.result)
}
