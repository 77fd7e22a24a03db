package bully_test

import (
	"slices"
	"testing"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

func TestLeadersAfterEachKindOfChange(t *testing.T) {
	for fault, want := range map[string][]int{
		"":                    {4, 4, 4, 4, 4},
		"{at: 20s, crash: 4}": {3, 3, 3, 3, eventlog.None},
		"{at: 20s, crash: 4, restart_after: 15s}": {4, 4, 4, 4, 4},
		"{at: 20s, cut: [0, 1]}":                  {3, 4, 4, 3, 4},
		"{at: 20s, cut: [0, 1], for: 15s}":        {4, 4, 4, 4, 4},
	} {
		for _, run := range simtest.Run(t, `
algorithms: [bully]
duration: 45s
repetitions: 1
topology: {edges: [[3, 0], [0, 1], [1, 2], [2, 4]]}
sweep: {radio.model: [ideal, 802.11b]}
faults: [`+fault+"]") {
			if !slices.Equal(run.Leaders, want) {
				t.Errorf("after %s: leaders %v, want %v", fault, run.Leaders, want)
			}
		}
	}
}

// With the largest of 6 ids down, the smallest starts the worst case: each of the other 5 floods an Election, and gets
// an Answer from every larger one.
func TestWorstCaseOnACompleteGraph(t *testing.T) {
	run := simtest.Run(t, `
algorithms: [bully]
duration: 8s
repetitions: 1
nodes: 6
initiators: [0]
topology: {shape: complete}
radio: {model: ideal, delay: 5ms}
faults: [{at: 1s, crash: 5}]`)[0]
	for name, want := range map[string]float64{
		"messages_election": 5 * 5, "messages_answer": 5 * 4 / 2, "messages_coordinator": 5, "most_leaders": 1,
	} {
		if got := run.Metrics[name]; got != want {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
	if want := []int{4, 4, 4, 4, 4, eventlog.None}; !slices.Equal(run.Leaders, want) {
		t.Errorf("leaders %v, want %v", run.Leaders, want)
	}
}
