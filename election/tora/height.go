package tora

import (
	"cmp"

	"electsim/election"
)

// level is a reference level (tau, oid, r): when a search began, who began it, and whether it is on its way back.
type level struct {
	began     int64
	origin    election.ID
	reflected bool
}

func (l level) compare(other level) int {
	order := cmp.Or(cmp.Compare(l.began, other.began), cmp.Compare(l.origin, other.origin))
	if order != 0 || l.reflected == other.reflected {
		return order
	}
	if l.reflected {
		return 1
	}
	return -1
}

// leaderPair is a leader and the time at which it elected itself. Only Ingram et al. keep that time.
type leaderPair struct {
	elected int64
	leader  election.ID
}

// compare puts the winner of a merge first: the newer election, then the smaller id.
func (r leaderPair) compare(other leaderPair) int {
	return cmp.Or(cmp.Compare(other.elected, r.elected), cmp.Compare(r.leader, other.leader))
}

type height struct {
	leaderPair leaderPair
	level      level
	delta      int
	id         election.ID
}

func (h height) compare(other height) int {
	return cmp.Or(
		h.leaderPair.compare(other.leaderPair),
		h.level.compare(other.level),
		cmp.Compare(h.delta, other.delta),
		cmp.Compare(h.id, other.id),
	)
}
