package check

import (
	"context"
	"slices"

	"electsim/campaign/check/internal/model"
)

// This file finds the runs in which messages never pause. They never come to rest, so no rule about states sees them.
// Either their states keep growing, or they go round in a cycle. In both cases the simulator decides: with ordinary
// delays from there on, a storm goes on. If the nodes calm down instead, they were waiting for a message or a timer
// that the search held back, and the search is incomplete.

// mostBusy is far more steps than an election takes. The search follows no run further without a pause.
func (s *search) mostBusy() int { return 25 * s.base.Nodes * s.base.Nodes }

func (s *search) noteEndless(index int32) {
	if s.endless == noState {
		s.endless = index
	}
}

// stormTries is how many states of a level are tried for a storm.
const stormTries = 16

// lookForStorm tries some of the next level's states that have been busy for longest.
func (s *search) lookForStorm(ctx context.Context) error {
	if s.longest < s.base.Nodes*s.base.Nodes {
		return nil
	}
	for group := range slices.Chunk(s.busiest, 1+len(s.busiest)/stormTries) {
		if err := s.confirm(ctx, group[0], model.RuleStorm); err != nil {
			return err
		}
	}
	return nil
}

// lookForCycle follows the oldest message from every state, and tries each cycle that this runs into. If there is
// none, some order of events leads from every state to a pause.
func (s *search) lookForCycle(ctx context.Context) error {
	// walkOf is 1 + the state from which a walk first came by.
	walkOf := make([]int32, len(s.trail))
	for first := range int32(len(s.trail)) {
		at := first
		for ; at != noState && walkOf[at] == 0; at = s.trail[at].onward {
			walkOf[at] = first + 1
		}
		if at != noState && walkOf[at] == first+1 {
			if err := s.confirm(ctx, at, model.RuleStorm); err != nil {
				return err
			}
			s.noteEndless(at)
		}
	}
	return nil
}
