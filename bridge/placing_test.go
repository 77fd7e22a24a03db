package bridge_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/campaign/simtest"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
)

// The far end lies beyond what ns-3's channel had listed as near any node.
const placings = `
algorithms: [vkt]
repetitions: 1
duration: %s
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0]]}
spare_nodes: 2
radio: {model: %s}
faults:
  - {at: 10s, move: {node: leader, to: [90000, 0]}}
  - {at: 30.5s, add: {node: 3, to: [90100, 0]}}
  - {at: 50s, remove: 3}
  - {at: 70.5s, move: {node: 2, to: [100, 100]}}
`

func TestMovedAddedAndRemovedNodesChangeTheLeaders(t *testing.T) {
	for _, model := range []string{"ideal", "802.11b"} {
		for duration, want := range map[string][]int{
			"29s": {1, 1, 2, -1, -1},
			"34s": {1, 1, 3, 3, -1},
			"69s": {1, 1, 2, -1, -1},
			"74s": {2, 2, 2, -1, -1},
		} {
			if got := simtest.Run(t, fmt.Sprintf(placings, duration, model))[0].Leaders; !slices.Equal(got, want) {
				t.Errorf("on the %s radio the leaders at %s are %v, want %v", model, duration, got, want)
			}
		}
	}
}

// The log's links are checked against distances worked out from the log's own moves.
func TestLinksFollowDistancesAfterAnyPlacings(t *testing.T) {
	const nodes, radioRange = 7, 200.0
	rapid.Check(t, func(rt *rapid.T) {
		text := fmt.Sprintf(`
algorithms: [flooding]
repetitions: 1
duration: 20s
seed: %d
nodes: 5
spare_nodes: 2
mobility: {model: random-waypoint, area: 500, speed: [20, 60]}
radio: {model: ideal, range: 200}
faults:
`, rapid.IntRange(1, 1000).Draw(rt, "seed"))
		for range rapid.IntRange(1, 10).Draw(rt, "faults") {
			what := rapid.SampledFrom([]string{
				"move: {node: %d, to: [%d, 77]}", "add: {node: %d, to: [%d, 300]}", "remove: %[1]d",
			})
			text += fmt.Sprintf("  - {at: %ds, %s}\n", rapid.IntRange(0, 18).Draw(rt, "at"),
				fmt.Sprintf(what.Draw(rt, "what"), rapid.IntRange(0, nodes-1).Draw(rt, "node"),
					rapid.IntRange(0, 500).Draw(rt, "x")))
		}
		events := simtest.Run(t, text)[0].Events

		var legs [nodes]eventlog.Event
		var present [nodes]bool
		var linked [nodes][nodes]bool
		position := func(id int, now time.Duration) complex128 {
			leg, share := legs[id].Leg, 1.0
			if leg.Until > now {
				share = float64(now-legs[id].T) / float64(leg.Until-legs[id].T)
			}
			from, to := complex(leg.At[0], leg.At[1]), complex(leg.Toward[0], leg.Toward[1])
			return from + (to-from)*complex(share, 0)
		}
		for now := time.Duration(0); now < 20*time.Second; now += 250 * time.Millisecond {
			for ; events[0].T <= now; events = events[1:] {
				switch event := events[0]; event.Type {
				case eventlog.Move:
					legs[event.Node] = event
				case eventlog.Enter, eventlog.Leave:
					present[event.Node] = event.Type == eventlog.Enter
				case eventlog.Link:
					linked[event.Node][event.Peer] = event.Up
				}
			}
			for a := range nodes {
				for b := a + 1; b < nodes; b++ {
					distance := math.Inf(1)
					if present[a] && present[b] {
						apart := position(a, now) - position(b, now)
						distance = math.Hypot(real(apart), imag(apart))
					}
					if math.Abs(distance-radioRange) > 1e-3 && linked[a][b] != (distance < radioRange) {
						rt.Fatalf("at %v nodes %d and %d are %.1f m apart, and linked is %v, in%s",
							now, a, b, distance, linked[a][b], text)
					}
				}
			}
		}
	})
}

func TestPlacingsBeforeTheStartDecideTheInitiatorsAndTheFormula(t *testing.T) {
	const text = `
algorithms: [vkt]
repetitions: 1
duration: 6s
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0]]}
spare_nodes: 2
radio: {model: ideal}
faults: [{at: 0s, remove: 0}, {at: 0s, add: {node: 4, to: [300, 0]}}]
`
	if got := simtest.Run(t, text)[0].Header.Initiators; !slices.Equal(got, []int{1, 2, 4}) {
		t.Errorf("the initiators are %v", got)
	}
	// Nodes 1, 2 and 4 make a triangle, on which one source costs 6m-3n+3 messages.
	if got := simtest.Run(t, text+"initiators: one")[0].Header.Prediction; got == nil || got.Messages != 12 {
		t.Errorf("the prediction is %+v", got)
	}
}

func TestRadioLossReplacesTheSteadyLoss(t *testing.T) {
	run := simtest.Run(t, `
algorithms: [script]
repetitions: 1
duration: 20s
nodes: 2
topology: {shape: line}
radio: {model: ideal, loss: 1}
link: {reliable: false}
faults: [{at: 7.5s, radio_loss: 0}, {at: 9.5s, radio_loss: 100%}]
`, chatter(time.Second, time.Minute, 1))[0]
	var seconds []int
	for _, event := range run.Of(eventlog.Receive) {
		seconds = append(seconds, int(event.T.Seconds()))
	}
	if !slices.Equal(seconds, []int{8, 8, 9, 9}) {
		t.Errorf("messages arrived in the seconds %v", seconds)
	}
}

func TestImpossiblePlacingsAreRefusedWithTheirLine(t *testing.T) {
	const field, ring = "mobility: {model: static, area: 100}\n", "topology: {shape: ring}\n"
	for text, want := range map[string]string{
		field + "faults: [{at: 1s, move: {node: 3}}]":                 "give `to`",
		field + "faults: [{at: 1s, move: {node: 3, to: [1]}}]":        "as [x, y]",
		field + "faults: [{at: 1s, move: {node: 3, to: [1, 1e12]}}]":  "at most 100000 km",
		field + "faults: [{at: 1s, add: {node: 20, to: [1, 1]}}]":     `no node "20"`,
		field + "faults: [{at: 1s, add: {node: leader, to: [1, 1]}}]": "name a spare node",
		field + "faults: [{at: 1s, remove: 3, for: 2s}]":              "it ends a",
		field + "faults: [{at: 1s, radio_loss: 20}]":                  "from 0 to 1",
		field + "spare_nodes: -1":                                     "spare_nodes",
		ring + "faults: [{at: 1s, move: {node: 3, to: [1, 1]}}]":      "no positions",
		ring + "spare_nodes: 1":                                       "no positions",
	} {
		_, err := scenariofile.Parse("bad.yaml", []byte("algorithms: [vkt]\n"+text), scenariofile.Overrides{}, builtin.All())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "bad.yaml:3") {
			t.Errorf("%s\ngot %v, want %q on line 3", text, err, want)
		}
	}
}
