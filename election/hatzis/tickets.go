package hatzis

import (
	"math/rand/v2"
	"slices"
	"time"

	"electsim/election"
)

// tickets is the behaviour in which named hosts (rule H2) and anonymous ones (rule H6) differ.
type tickets interface {
	// ticket is what the host shows in a duel. The larger wins, and a tie is played again.
	ticket() int
	// choose picks whom to challenge among rivals in ascending order, or None.
	choose(rivals []election.ID) election.ID
	// pause is the wait before a challenge.
	pause() time.Duration
	// oneDuelAtATime reports whether the host declines challenges while its own is unanswered.
	oneDuelAtATime() bool
}

// named hosts show their ids. The smaller of a pair opens the duel, so it is fought once, and only
// a challenger can lose, so a host may answer many challenges at a time.
type named struct{ id election.ID }

func (n named) ticket() int        { return int(n.id) }
func (named) pause() time.Duration { return 0 }
func (named) oneDuelAtATime() bool { return false }

// choose takes the largest rival, which is the likeliest to be still participating.
func (n named) choose(rivals []election.ID) election.ID {
	if len(rivals) == 0 || slices.Max(rivals) < n.id {
		return election.None
	}
	return slices.Max(rivals)
}

// anonymous hosts draw a new ticket for each duel. To them a neighbour's id is only an address.
// Either side can lose, so they fight one duel at a time, and a random pause keeps two hosts from
// declining each other for ever.
type anonymous struct {
	random       *rand.Rand
	choices      int
	longestPause time.Duration
}

func (a anonymous) ticket() int        { return a.random.IntN(a.choices) }
func (anonymous) oneDuelAtATime() bool { return true }

func (a anonymous) pause() time.Duration {
	return election.ProcessingDelay + time.Duration(a.random.Int64N(int64(a.longestPause)))
}

func (a anonymous) choose(rivals []election.ID) election.ID {
	if len(rivals) == 0 {
		return election.None
	}
	return rivals[a.random.IntN(len(rivals))]
}
