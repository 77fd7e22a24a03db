package bridge_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/eventlog"
)

var protocols = []string{"aodv", "olsr"}

const fiveInLine = `
algorithms: [script]
repetitions: 1
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0], [600, 0], [800, 0]]}
`

// correspondence has node 0 write to node 4 every second of a span of time, which lets OLSR find its routes first.
func correspondence(from, until time.Duration, size int) election.Algorithm {
	return script{
		start: func(env election.Env) {
			if env.ID() == 0 {
				env.SetTimer("tick", max(from-env.Now(), time.Second))
			}
		},
		timer: func(env election.Env, _ string) {
			env.Send(4, election.Message{Kind: "ping", Data: make([]byte, size)})
			if env.Now()+time.Second < until {
				env.SetTimer("tick", time.Second)
			}
		},
	}.algorithm()
}

// arrivedInOrder counts the receptions, each of which must come from node 0 and be later sent than the last.
func arrivedInOrder(t *testing.T, run *simtest.Result) int {
	t.Helper()
	var last time.Duration
	for _, event := range run.Of(eventlog.Receive) {
		if event.Node != 4 || event.Peer != 0 || event.Sent <= last {
			t.Fatalf("after the message of %v came %+v", last, event)
		}
		last = event.Sent
	}
	return len(run.Of(eventlog.Receive))
}

func last(run *simtest.Result, eventType eventlog.Type) eventlog.Event {
	events := run.Of(eventType)
	return events[len(events)-1]
}

func TestAUnicastCrossesALineOnlyWithRouting(t *testing.T) {
	energy := map[string]float64{}
	for protocol, want := range map[string]int{"none": 0, "aodv": 5, "olsr": 5} {
		text := fmt.Sprintf("%sduration: 26s\nlink: {routing: %s, hello: off}", fiveInLine, protocol)
		run := simtest.Run(t, text, correspondence(20*time.Second, 25*time.Second, 4000))[0]
		if got := arrivedInOrder(t, run); got != want {
			t.Errorf("%s: %d messages arrived, want %d", protocol, got, want)
		}
		// A message is three frames. Each has a confirmation, and both take one first hop and three more.
		frames := last(run, eventlog.Frames).Frames
		if want > 0 && (frames.Routing < 5*3*2*3 || frames.Frames-frames.Routing < 5*3*2) ||
			want == 0 && frames.Routing != 0 {
			t.Errorf("%s: %+v", protocol, frames)
		}
		if got := run.Metrics["routing_frames"]; got != float64(frames.Routing) {
			t.Errorf("%s: routing_frames is %v, and the log says %d", protocol, got, frames.Routing)
		}
		energy[protocol] = last(run, eventlog.Energy).Value / float64(frames.Bytes)
	}
	for _, protocol := range protocols {
		if energy[protocol] < energy["none"] {
			t.Errorf("joules per byte: %v", energy)
		}
	}
}

func TestRoutedUnicastsAreReliableUnderLoss(t *testing.T) {
	for _, protocol := range protocols {
		for reliable, lossless := range map[bool]bool{true: true, false: false} {
			text := fmt.Sprintf(`%sduration: 70s
link: {routing: %s, reliable: %v}
faults: [{at: 30.5s, loss: 0.95, for: 3s}]`, fiveInLine, protocol, reliable)
			run := simtest.Run(t, text, correspondence(20*time.Second, 40*time.Second, 10))[0]
			arrived, lost := arrivedInOrder(t, run), last(run, eventlog.Losses).Losses
			if arrived < 5 || (arrived == 20) != lossless || lost.Injected == 0 || lost.Retries == 0 {
				t.Errorf("%s, reliable %v: %d of 20 arrived, and the radio lost %+v", protocol, reliable, arrived, lost)
			}
		}
	}
}

func TestARouteDiesAndReturnsWithItsRelay(t *testing.T) {
	for _, protocol := range protocols {
		text := fmt.Sprintf(`%sduration: 110s
link: {routing: %s}
faults: [{at: 24.5s, crash: 2, restart_after: 35s}]`, fiveInLine, protocol)
		run := simtest.Run(t, text, correspondence(20*time.Second, 100*time.Second, 10))[0]
		arrivedInOrder(t, run)
		arrived := map[int]time.Duration{}
		for _, event := range run.Of(eventlog.Receive) {
			arrived[int(event.Sent/time.Second)] = event.T
		}
		for second := 20; second < 100; second++ {
			lost, mustArrive := second >= 25 && second < 40, second < 25 || second >= 75
			at, came := arrived[second]
			if came && (lost || second >= 25 && at < 59500*time.Millisecond) || !came && mustArrive {
				t.Errorf("%s: the message of second %d: arrived %v, at %v", protocol, second, came, at)
			}
		}
		if run.Metrics["lost_route"] == 0 {
			t.Errorf("%s: nothing was lost for want of a route", protocol)
		}
	}
}

// The first hop of the route goes, while node 0 still takes it for a neighbour.
func TestRoutingFindsAWayRoundACutLink(t *testing.T) {
	for _, protocol := range protocols {
		text := fmt.Sprintf(`
algorithms: [script]
repetitions: 1
duration: 60s
topology: {edges: [[0, 4], [0, 1], [1, 4], [0, 2], [2, 3], [3, 4]]}
link: {routing: %s, max_missed: 100}
faults: [{at: 22.5s, cut: [0, 4]}, {at: 35.5s, cut: [0, 1]}]`, protocol)
		run := simtest.Run(t, text, correspondence(20*time.Second, 45*time.Second, 10))[0]
		if got := arrivedInOrder(t, run); got != 25 {
			t.Errorf("%s: %d of 25 arrived", protocol, got)
		}
	}
}

func TestRunsWithChurnAndRoutingRepeat(t *testing.T) {
	anyone := script{
		start: func(env election.Env) { env.SetTimer("tick", time.Second) },
		timer: func(env election.Env, _ string) {
			env.Send((env.ID()+1+election.ID(env.Rand().IntN(7)))%8, ping)
			env.SetTimer("tick", time.Second)
		},
	}.algorithm()
	const text = `
algorithms: [script]
repetitions: 10
nodes: 8
duration: 20s
mobility: {model: random-waypoint, area: [700, 700], speed: [5, 20]}
faults: [{at: 6s, churn: {uptime: 5s, downtime: 300ms}}]
sweep: {link.routing: [aodv, olsr]}`
	again := simtest.Run(t, text, anyone)
	for i, run := range simtest.Run(t, text, anyone) {
		if len(run.Of(eventlog.Restart)) < 5 || last(run, eventlog.Frames).Frames.Routing == 0 {
			t.Errorf("run %d has too few restarts, or no routing", i)
		}
		if !reflect.DeepEqual(run.Events, again[i].Events) {
			t.Errorf("run %d did not repeat", i)
		}
	}
}

// once has node 0 write to another node at the start.
func once(to election.ID) election.Algorithm {
	return script{start: func(env election.Env) {
		if env.ID() == 0 {
			env.Send(to, ping)
		}
	}}.algorithm()
}

const routedLine = "algorithms: [script]\nrepetitions: 1\nduration: 25s\ntopology: {shape: line}\n" +
	"link: {routing: aodv, hello: off}\n"

func TestARoutedUnicastArrivesOnceThoughItsAddresseeRestartsBeforeItConfirms(t *testing.T) {
	arrival := last(simtest.Run(t, routedLine+"nodes: 3", once(2))[0], eventlog.Receive).T
	crash := fmt.Sprintf("faults: [{at: %dus, crash: 2, restart_after: 200ms}]", arrival.Microseconds()+500)
	run := simtest.Run(t, routedLine+"nodes: 3\n"+crash, once(2))[0]
	if got := run.Of(eventlog.Receive); len(got) != 1 {
		t.Errorf("received %+v", got)
	}
	// The first hops are the frame, its repeat, and the second life's confirmation.
	if frames := last(run, eventlog.Frames).Frames; frames.Frames-frames.Routing < 3 {
		t.Errorf("the frame was never repeated: %+v", frames)
	}
}

func TestRoutingCoversSixtyFourHops(t *testing.T) {
	for hops, want := range map[election.ID]int{64: 1, 65: 0} {
		if got := simtest.Run(t, routedLine+"nodes: 66", once(hops))[0].Of(eventlog.Receive); len(got) != want {
			t.Errorf("%d hops: received %+v", hops, got)
		}
	}
}
