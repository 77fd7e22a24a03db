package builtin_test

import (
	"bytes"
	"testing"

	"electsim/campaign/check"
	"electsim/election"
	"electsim/election/builtin"
)

// watched hands every message that a node receives to a test.
type watched struct {
	election.Node
	see func(election.Message)
}

func (w watched) Receive(from election.ID, message election.Message) {
	w.see(message)
	w.Node.Receive(from, message)
}

func TestLayoutsNameEveryByteOfEveryMessage(t *testing.T) {
	for _, algorithm := range builtin.All() {
		seen := 0
		see := func(message election.Message) {
			seen++
			var packed []byte
			fields := algorithm.Fields(message)
			for _, field := range fields {
				packed = election.AppendFields(packed, field.Value)
			}
			isList := algorithm.Criterion == election.ByCloseness
			if !bytes.Equal(packed, message.Data) || !isList && len(fields) > len(algorithm.Layouts[message.Kind]) {
				t.Errorf("%s: the %s %v reads as %v", algorithm.Name, message.Kind, message.Data, fields)
			}
		}
		spy := algorithm
		spy.New = func(env election.Env, params election.Params) election.Node {
			node := algorithm.New(env, params)
			if _, elects := node.(election.Elector); elects != algorithm.ElectsOnDemand {
				t.Errorf("%s has Elect: %v, but declares the opposite", algorithm.Name, elects)
			}
			return watched{node, see}
		}
		if _, err := check.Run(t.Context(), spy, check.Options{Runs: 4, Seed: 1, Jobs: 1}); err != nil || seen == 0 {
			t.Errorf("%s: %d messages, %v", algorithm.Name, seen, err)
		}
	}
}
