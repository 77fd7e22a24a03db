package agent

import (
	"testing"

	"electsim/election"
)

type hoarder struct {
	election.Base
	env   election.Env
	self  *hoarder
	seen  map[int32]bool
	names []string
	round int64
}

func TestStateIsWhatANodeHoldsAndNotItsHost(t *testing.T) {
	h := &hoarder{env: &node{timers: map[string]int64{"beat": 1}}, seen: map[int32]bool{1: true, 2: true},
		names: []string{"abc"}, round: 7}
	h.self = h
	if got, want := stateBytes(h), 2*(4+1)+3+8; got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}
