package simtest

import (
	"slices"
	"testing"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/scenarios"
)

// RunBuiltIn does every run of a built-in scenario that reads no trace.
func RunBuiltIn(t testing.TB, name string) []*Result {
	t.Helper()
	text, err := scenarios.Files.ReadFile(name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return Run(t, string(text))
}

// Agreed returns the leader that every node names at the end, and stops the test if there is none.
func (r *Result) Agreed(t testing.TB) int {
	t.Helper()
	leader := r.Leaders[0]
	if leader == eventlog.None || slices.ContainsFunc(r.Leaders, func(named int) bool { return named != leader }) {
		t.Fatalf("%s, repetition %d: the nodes end up naming %v", r.Label, r.Repetition, r.Leaders)
	}
	return leader
}

// MeetsPrediction checks the count of all messages against the algorithm's exact formula or its bound.
func (r *Result) MeetsPrediction(t testing.TB) {
	t.Helper()
	predicted, sent := r.Header.Prediction, r.Metrics["messages"]
	if sent > predicted.Messages || sent < predicted.Messages && predicted.Relation != election.AtMost {
		t.Errorf("%s, repetition %d: %v messages among %d nodes, want %s %s = %v",
			r.Label, r.Repetition, sent, len(r.Leaders), predicted.Relation, predicted.Text, predicted.Messages)
	}
}
