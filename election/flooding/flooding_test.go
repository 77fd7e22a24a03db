package flooding_test

import (
	"slices"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

const onALine = `
algorithms: [flooding]
duration: 60s
repetitions: 1
values: [5, 9, 1, 7, 7]
topology: {edges: [[0, 1], [1, 2], [2, 3], [3, 4]]}
`

func TestLeadersAfterEachKindOfChange(t *testing.T) {
	for fault, want := range map[string][]int{
		"":                    {1, 1, 1, 1, 1},
		"{at: 20s, crash: 1}": {0, eventlog.None, 4, 4, 4},
		"{at: 20s, crash: 1, restart_after: 15s}": {1, 1, 1, 1, 1},
		"{at: 20s, cut: [2, 3]}":                  {1, 1, 1, 4, 4},
		"{at: 20s, cut: [2, 3], for: 15s}":        {1, 1, 1, 1, 1},
		"{at: 20s, value: {node: 1, to: 0}}":      {4, 4, 4, 4, 4},
		"{at: 20s, value: {node: 2, to: 9.5}}":    {2, 2, 2, 2, 2},
	} {
		for _, radio := range []string{"ideal", "802.11b"} {
			got := simtest.Run(t, onALine+"radio: {model: "+radio+"}\nfaults: ["+fault+"]")[0].Leaders
			if !slices.Equal(got, want) {
				t.Errorf("after %s on %s: leaders %v, want %v", fault, radio, got, want)
			}
		}
	}
}

func TestASettledNetworkSendsOneBeaconPerNodeAndPeriod(t *testing.T) {
	run := simtest.Run(t, onALine+"radio: {model: ideal}")[0]
	if got := run.Metrics["messages"]; got != 5*55 {
		t.Errorf("%v beacons from 5 nodes in 55 s", got)
	}
	if changes := run.Of(eventlog.Leader); changes[len(changes)-1].T > 9*time.Second {
		t.Errorf("a leader changed at %v, more than a period a hop after the start", changes[len(changes)-1].T)
	}
}

// On a complete graph all agree at the best node's first beacon, whose time must not follow from its id.
func TestEachRepetitionDrawsItsOwnPhases(t *testing.T) {
	var times []float64
	for _, run := range simtest.Run(t, `
algorithms: [flooding]
duration: 7s
repetitions: 40
nodes: 5
topology: {shape: complete}
radio: {model: ideal}`) {
		times = append(times, run.Metrics["agreed_s"])
	}
	if first, last := slices.Min(times), slices.Max(times); first > 0.2 || last < 0.8 || last > 1.02 {
		t.Errorf("the nodes agree after %v to %v s, which is not spread over the period of 1 s", first, last)
	}
}
