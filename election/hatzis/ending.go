package hatzis

import (
	"time"

	"electsim/election"
)

// ending is how hosts find out that the election is over. With neither a deadline nor an
// announcement they never do, as in the paper's non-compulsory protocol.
type ending struct {
	// deadline is the Las Vegas protocol's running time, and 0 in the others.
	deadline  time.Duration
	announces bool

	// over stops all duels.
	over bool
	// result is the announced leader, or None, and informed are the peers heard to announce it.
	result   election.ID
	informed map[election.ID]bool
}

func newEnding(params election.Params) ending {
	return ending{announces: params.Bool(announceParam.Name), result: election.None, informed: map[election.ID]bool{}}
}

// onDeadline is rule H5. With at most the chosen probability, several hosts still participate.
func (h *host) onDeadline() {
	h.over = true
	switch {
	case !h.announces:
		h.env.SetState(election.Idle)
	case h.stage == participating:
		h.learn(h.env.ID())
	}
}

// announceIfAllCounted is our addition: a host whose count is n knows that it has won.
func (h *host) announceIfAllCounted() {
	if h.announces && h.deadline == 0 && h.count == h.env.Size() {
		h.learn(h.env.ID())
	}
}

func (h *host) onAnnounce(from election.ID, announcement election.Message) {
	var leader election.ID
	announcement.Scan(&leader)
	h.informed[from] = true
	h.learn(leader)
}

// learn takes the first result that comes and floods it. Inactive hosts relay this, and nothing else.
func (h *host) learn(leader election.ID) {
	if h.result != election.None {
		return
	}
	h.over = true
	h.result = leader
	h.env.SetLeader(leader)
	h.env.SetState(election.Idle)
	h.env.Broadcast(election.NewMessage(kindAnnounce, leader))
	h.env.SetTimer(announceTimer, h.retry)
}

// tellUninformed repeats the result by unicast to each neighbour that has not been heard to relay it.
func (h *host) tellUninformed() {
	for _, peer := range h.env.Neighbours() {
		h.tellResult(peer)
	}
}

func (h *host) tellResult(peer election.ID) {
	if h.result != election.None && !h.informed[peer] {
		h.env.Send(peer, election.NewMessage(kindAnnounce, h.result))
	}
}
