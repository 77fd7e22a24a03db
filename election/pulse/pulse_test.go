package pulse_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"electsim/campaign/check"
	"electsim/campaign/simtest"
	"electsim/election/pulse"
	"electsim/internal/eventlog"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

func TestTranscripts(t *testing.T) { simtest.Transcripts(t, *update) }

func TestThePromiseHoldsUnderLossAndReordering(t *testing.T) {
	for _, options := range []check.Options{
		{Runs: 40, Seed: 2, Changes: "lossy"},
		{Runs: 40, Seed: 3, Sets: []string{"link.fifo=false"}},
	} {
		report, err := check.Run(t.Context(), pulse.Algorithms()[0], options)
		if err != nil {
			t.Fatal(err)
		}
		for _, failure := range report.Failures {
			t.Errorf("it breaks %s in\n%s", failure.Rule, failure.Scenario)
		}
	}
}

func TestLeadersAfterEachKindOfChange(t *testing.T) {
	const line = `
algorithms: [pulse]
duration: 25s
repetitions: 1
values: [5, 9, 1, 7, 7]
topology: {edges: [[0, 1], [1, 2], [2, 3], [3, 4]]}
radio: {model: ideal}
`
	for fault, want := range map[string][]int{
		"{at: 10s, crash: 1}":                    {0, eventlog.None, 4, 4, 4},
		"{at: 10s, crash: 1, restart_after: 5s}": {1, 1, 1, 1, 1},
		"{at: 10s, cut: [2, 3]}":                 {1, 1, 1, 4, 4},
		"{at: 10s, value: {node: 1, to: 0}}":     {4, 4, 4, 4, 4},
		"{at: 10s, value: {node: 2, to: 9.5}}":   {2, 2, 2, 2, 2},
		// The leader's value falls while it is cut off, too briefly for anyone to give it up.
		"{at: 9.5s, partition: {nodes: [1]}, for: 1s}, {at: 10s, value: {node: 1, to: 0}}": {4, 4, 4, 4, 4},
	} {
		if got := simtest.Run(t, line+"faults: ["+fault+"]")[0].Leaders; !slices.Equal(got, want) {
			t.Errorf("after %s: leaders %v, want %v", fault, got, want)
		}
	}
}

// An old beat with a value that has since fallen outranks the true leader, and must neither win nor start a storm.
func TestValuesThatChangeAtAnyTimeEndWithTheBestNode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range 40 {
		values := []float64{0, 1, 2, 3, 4, 5, 6}
		text := fmt.Sprintf("algorithms: [pulse]\nseed: %d\nnodes: 7\nduration: 22s\nrepetitions: 1\n"+
			"topology: {shape: ring, order: random}\nradio: {model: ideal}\nfaults:\n", seed)
		for at := 5000; at < 12000; at += 1 + random.IntN(2000) {
			node, cutOff := random.IntN(7), random.IntN(7)
			if random.IntN(2) == 0 {
				node = slices.Index(values, slices.Max(values))
			}
			values[node] = 7 * random.Float64()
			text += fmt.Sprintf("- {at: %dms, value: {node: %d, to: %v}}\n", at, node, values[node])
			text += fmt.Sprintf("- {at: %dms, partition: {nodes: [%d]}, for: 700ms}\n", at+500, cutOff)
		}
		run := simtest.Run(t, text)[0]
		if run.Agreed(t) != slices.Index(values, slices.Max(values)) || run.Metrics["messages"] > 350 {
			t.Errorf("leaders %v after %v messages, in\n%s", run.Leaders, run.Metrics["messages"], text)
		}
	}
}

func TestANodeThatJoinsNamesOneLeader(t *testing.T) {
	const line = `
algorithms: [pulse]
duration: 15s
warmup: 11s
repetitions: 1
values: [5, 9, 1, 0]
topology: {edges: [[0, 1], [1, 2]]}
radio: {model: ideal}
faults: [{at: 8s, crash: 2, restart_after: 4s}, {at: 8s, crash: 3, restart_after: 4s}]
`
	run := simtest.Run(t, line)[0]
	if want := []int{1, 1, 1, 3}; !slices.Equal(run.Leaders, want) || run.Metrics["leader_changes"] != 0 {
		t.Errorf("leaders %v after %v changes a node, want %v after none", run.Leaders, run.Metrics["leader_changes"], want)
	}
}

const dense = `
algorithms: [pulse]
nodes: 30
duration: 50s
warmup: 10s
repetitions: 3
mobility: {model: static, area: 600, connected: true}
`

func TestACalmNetworkRelaysABeatInUnderHalfItsNodes(t *testing.T) {
	for _, run := range simtest.Run(t, dense+"radio: {model: ideal}") {
		const everyNodeRelays = 0.5 // frames a node and second
		if m := run.Metrics; m["frame_rate"] > everyNodeRelays/2 || m["outage"] != 0 {
			t.Errorf("%v frames a node and second, and an outage of %v", m["frame_rate"], m["outage"])
		}
	}
}

func TestUnderLossACrashIsMendedInAPeriodWithOneChangeOfLeader(t *testing.T) {
	const crash = "radio: {model: 802.11b, loss: 20%}\nfaults: [{at: [20s, 24s], crash: leader}]"
	for _, run := range simtest.Run(t, dense+crash) {
		m := run.Metrics
		if recovery, recovered := m["recovery_s"]; !recovered || recovery > 2.8 || m["leader_changes"] > 1.5 {
			t.Errorf("recovered in %v s, with %v changes of leader a node", recovery, m["leader_changes"])
		}
	}
}
