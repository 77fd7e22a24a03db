package vkt_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

var family = []string{"vkt", "vkt-broadcast", "vkt-opt", "vkt-lean"}

func TestTheEdgeOfTheRangeSeparatesOneLeaderFromTwo(t *testing.T) {
	for metres, want := range map[int][]int{245: {1, 1}, 255: {0, 1}} {
		text := fmt.Sprintf("algorithms: [%s]\nrepetitions: 1\nduration: 30s\n"+
			"mobility: {model: static, positions: [[0, 0], [%d, 0]]}",
			strings.Join(family, ", "), metres)
		for _, run := range simtest.Run(t, text) {
			if !slices.Equal(run.Leaders, want) {
				t.Errorf("%s, %d m apart: leaders %v, want %v", run.Label, metres, run.Leaders, want)
			}
		}
	}
}

func TestBroadcastVariantsNeedNoNeighbourTable(t *testing.T) {
	for _, run := range simtest.Run(t, `
algorithms: [vkt-broadcast, vkt-opt, vkt-lean]
repetitions: 1
duration: 40s
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0], [600, 0]]}
link: {hello: off}
faults: [{at: 15s, crash: 3}]`) {
		if want := []int{2, 2, 2, eventlog.None}; !slices.Equal(run.Leaders, want) {
			t.Errorf("%s: leaders %v, want %v", run.Label, run.Leaders, want)
		}
	}
}

// Node 1 is the source's child. Their link goes while 1 still waits for node 5, which has crashed unnoticed.
// Its Ack can then reach the source only round the ring.
func TestUnderRoutingAChildIsKeptWhileProbesReachIt(t *testing.T) {
	for routing, want := range map[string]bool{"none": false, "aodv": true} {
		run := runOnce(t, `
algorithms: [{use: vkt, params: {probe_timeout: 8s}}]
duration: 25s
initiators: [0]
topology: {edges: [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [1, 5]]}
link: {routing: `+routing+`}
faults: [{at: 5s, crash: 5}, {at: 5.2s, cut: [0, 1]}]`)
		acked := slices.ContainsFunc(run.Of(eventlog.Receive), func(e eventlog.Event) bool {
			return e.Node == 0 && e.Peer == 1 && e.Text == "ack"
		})
		if acked != want || run.Leaders[0] != 4 {
			t.Errorf("with routing %s: the Ack arrived: %v; the leaders are %v", routing, acked, run.Leaders)
		}
	}
}

// Node 19 is the best and 18 the next. If the crash splits the network, each part has its own best.
func TestTheBestLiveLeaderIsRegainedUnderLoss(t *testing.T) {
	text, err := os.ReadFile("../../scenarios/vkt-loss.yaml")
	if err != nil {
		t.Fatal(err)
	}
	scenario := string(text)
	if os.Getenv("ELECTSIM_LONG") != "1" {
		scenario = strings.Replace(scenario, "repetitions: 20", "repetitions: 2", 1)
	}
	runs := simtest.Run(t, scenario)
	var instability float64
	var slowest [2]time.Duration
	for _, run := range runs {
		for i, fault := range []eventlog.Type{eventlog.Crash, eventlog.Restart} {
			events := run.Of(fault)
			if len(events) != 1 || events[0].Node != 19 {
				t.Fatalf("repetition %d: want one %s, of node 19; got %+v", run.Repetition, fault, events)
			}
			took, regained := timeToBest(run, events[0].T)
			if !regained || took > time.Minute {
				t.Errorf("repetition %d: the best live leader was not regained within 60 s of the %s", run.Repetition, fault)
			}
			slowest[i] = max(slowest[i], took)
		}
		instability += run.Metrics["instability"] / float64(len(runs))
	}
	t.Logf("%d runs: slowest recovery %v after the crash, %v after the restart; mean instability %v",
		len(runs), slowest[0], slowest[1], instability)
	if instability >= 0.01 {
		t.Errorf("mean instability over the last 100 s is %v, want under 0.01", instability)
	}
}

// timeToBest is the time from a moment until every live node of a static network names the largest id of its component.
func timeToBest(run *simtest.Result, from time.Duration) (time.Duration, bool) {
	links := run.Of(eventlog.Link)
	leaders := slices.Repeat([]int{eventlog.None}, len(run.Leaders))
	crashed := make([]bool, len(leaders))
	for _, event := range run.Events {
		switch event.Type {
		case eventlog.Leader:
			leaders[event.Node] = event.Peer
		case eventlog.Crash, eventlog.Restart:
			leaders[event.Node], crashed[event.Node] = eventlog.None, event.Type == eventlog.Crash
		default:
			continue
		}
		if event.T >= from && slices.Equal(leaders, largestInReach(links, crashed)) {
			return event.T - from, true
		}
	}
	return 0, false
}

func largestInReach(links []eventlog.Event, crashed []bool) []int {
	largest := make([]int, len(crashed))
	for id := range largest {
		largest[id] = id
		if crashed[id] {
			largest[id] = eventlog.None
		}
	}
	for range largest {
		for _, link := range links {
			if a, b := link.Node, link.Peer; !crashed[a] && !crashed[b] {
				largest[a] = max(largest[a], largest[b])
				largest[b] = largest[a]
			}
		}
	}
	return largest
}
