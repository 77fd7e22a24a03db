package vkt_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/vkt"
	"electsim/internal/eventlog"
)

// Node 3 leads a line with the value 3. Node 0 is a little better from 10 s, much better for a moment at 20 s, and much
// better for good from 30 s.
const risingValue = `
repetitions: 1
duration: 45s
nodes: 4
topology: {shape: line}
radio: {model: ideal}
faults:
  - {at: 10s, value: {node: 0, to: 4}}
  - {at: 20s, value: {node: 0, to: 9}}
  - {at: 24s, value: {node: 0, to: 4}}
  - {at: 30s, value: {node: 0, to: 9}}
`

// expectHandover demands that after the first election each node changes its leader once, to node 0, within a heartbeat
// of a time.
func expectHandover(t *testing.T, run *simtest.Result, from time.Duration) {
	t.Helper()
	changes := slices.DeleteFunc(run.Of(eventlog.Leader), func(e eventlog.Event) bool { return e.T < 9*time.Second })
	stray := func(e eventlog.Event) bool { return e.Peer != 0 || e.T < from || e.T > from+2500*time.Millisecond }
	if len(changes) != 4 || slices.ContainsFunc(changes, stray) {
		t.Errorf("%s: from %v, got the changes %+v", run.Label, from, changes)
	}
}

func TestABetterNodeTakesTheLeadOnlyPastTheMarginAndTheHold(t *testing.T) {
	for _, name := range family {
		with := func(params string) *simtest.Result {
			return simtest.Run(t, fmt.Sprintf("%salgorithms: [%s]\nparams: {%s}", risingValue, name, params))[0]
		}
		expectHandover(t, with("handover: true, handover_margin: 1, handover_hold: 5s"), 35*time.Second)
		expectHandover(t, with("handover: true, handover_margin: 1, handover_hold: 0s"), 20*time.Second)
		expectHandover(t, with("handover: true"), 14*time.Second)
		if leaders := with("").Leaders; !slices.Equal(leaders, []int{3, 3, 3, 3}) {
			t.Errorf("%s without handover ends with the leaders %v", name, leaders)
		}
	}
}

func TestAVariantGivesTheHandoverItsDefaults(t *testing.T) {
	variant := vkt.Variant{
		Name: "handing", Handover: &vkt.Handover{Margin: 1, Hold: 5 * time.Second},
		New: func(env election.Env, _ election.Params, newBase func(election.Env) vkt.Node) vkt.Node {
			return newBase(env)
		},
	}.Algorithm()
	expectHandover(t, simtest.Run(t, risingValue+"algorithms: [handing]", variant)[0], 35*time.Second)
}

func TestTheHandoverFollowsAMeritInMotion(t *testing.T) {
	runs := simtest.Run(t, `
algorithms: [vkt-opt, {use: vkt-opt, label: handing, params: {handover: true, handover_hold: 0s}}]
repetitions: 1
duration: 300s
nodes: 10
mobility: {model: random-waypoint, area: 170, speed: [1, 3]}
radio: {model: ideal}
merit: x
values: merit`)
	if without, with := runs[0].Metrics["leader_rank"], runs[1].Metrics["leader_rank"]; without < 0.25 || with > 0.03 {
		t.Errorf("the leader's rank is %v with the hand-over, and %v without", with, without)
	}
}
