package ring_test

import (
	"fmt"
	"slices"
	"testing"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/ring"
	"electsim/internal/eventlog"
)

func TestTheBestInitiatorWinsWithinTheFormula(t *testing.T) {
	for _, algorithm := range ring.Algorithms() {
		for elect, pick := range map[string]func([]int) int{"largest": slices.Max[[]int], "smallest": slices.Min[[]int]} {
			for _, run := range simtest.Run(t, fmt.Sprintf(`
algorithms: [{use: %s, params: {elect: %s}}]
duration: 100s
repetitions: 3
topology: {shape: ring, order: random}
radio: {model: ideal, delay: [1ms, 200ms]}
link: {fifo: %t}
sweep: {nodes: [2, 4, 13], initiators: [all, one, [0, 1]]}`, algorithm.Name, elect, algorithm.Needs.FIFO)) {
				leader := run.Agreed(t)
				initiators := run.Header.Initiators
				if !slices.Contains(initiators, leader) || algorithm.Name != "itai-rodeh" && leader != pick(initiators) {
					t.Errorf("%s electing the %s of %v chose %d", algorithm.Name, elect, initiators, leader)
				}
				if got := int(run.Metrics["messages_announce"]); got != len(run.Leaders) {
					t.Errorf("%s: %d announcements on a ring of %d", algorithm.Name, got, len(run.Leaders))
				}
				if algorithm.Formula != nil && run.Header.Prediction.Relation != election.OnAverage {
					run.MeetsPrediction(t)
				}
			}
		}
	}
}

func TestChangRobertsFormulaIsTheMeanOverAllRings(t *testing.T) {
	all := ring.Algorithms()
	formula := all[slices.IndexFunc(all, func(a election.Algorithm) bool { return a.Name == "chang-roberts" })].Formula
	for n, want := range map[int]string{5: "11.42", 8: "21.74", 20: "71.95"} { // 274/4!, 109584/7!, 20 H(20)
		got := fmt.Sprintf("%.2f", formula(election.Graph{Nodes: n, Links: n, Initiators: n}, largest).Messages-float64(n))
		if got != want {
			t.Errorf("n = %d: %s before the announcement, want %s", n, got, want)
		}
	}
}

func TestUnitDelayCountsHops(t *testing.T) {
	run := simtest.Run(t, `
algorithms: [chang-roberts]
duration: 60s
repetitions: 1
nodes: 10
topology: {shape: ring, order: random}
radio: {model: ideal, delay: 1s}`)[0]
	if got := fmt.Sprintf("%.1f %.1f", run.Metrics["unique_s"], run.Metrics["agreed_s"]); got != "10.0 19.0" {
		t.Errorf("one leader and agreement after %s s, want n and 2n-1", got)
	}
}

func TestOnlyLeLannFailsWithoutFIFO(t *testing.T) {
	runs := simtest.RunBuiltIn(t, "lelann-without-fifo")
	// The scenario's first half has FIFO links.
	withTwoLeaders := func(runs []*simtest.Result, label string) (count int) {
		for _, run := range runs {
			if run.Label == label && slices.ContainsFunc(run.Of(eventlog.Leader),
				func(e eventlog.Event) bool { return e.Peer == e.Node && e.Node != 3 }) {
				count++
			}
		}
		return count
	}
	if got := withTwoLeaders(runs[:len(runs)/2], "lelann") + withTwoLeaders(runs, "chang-roberts"); got != 0 {
		t.Errorf("%d runs that should be safe had a second leader", got)
	}
	if withTwoLeaders(runs[len(runs)/2:], "lelann") == 0 {
		t.Error("Le Lann never had two leaders without FIFO")
	}
}

func TestOnNS3(t *testing.T) {
	for _, algorithm := range ring.Algorithms() {
		run := simtest.Run(t, fmt.Sprintf(`
algorithms: [%s]
duration: 10s
repetitions: 1
topology: {shape: ring, order: [3, 0, 5, 2, 4, 1]}`, algorithm.Name))[0]
		if leader := run.Agreed(t); leader != 5 && algorithm.Name != "itai-rodeh" {
			t.Errorf("%s elected %d, want 5", algorithm.Name, leader)
		}
	}
}
