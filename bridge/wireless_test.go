package bridge_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
)

func TestRangeDecidesHowManyLeadersThereAre(t *testing.T) {
	for metres, want := range map[int][]int{245: {1, 1}, 255: {0, 1}} {
		text := fmt.Sprintf("algorithms: [vkt]\nrepetitions: 1\nduration: 30s\n"+
			"mobility: {model: static, positions: [[0, 0], [%d, 0]]}", metres)
		if got := simtest.Run(t, text)[0].Leaders; !slices.Equal(got, want) {
			t.Errorf("%d m apart: leaders %v, want %v", metres, got, want)
		}
	}
}

// direction follows one direction of a link through a log.
type direction struct {
	up bool
	// waiting holds the send times of this epoch's messages that have not arrived; stale those of earlier ones.
	waiting, stale []time.Duration
}

// checkReliable holds a log to the link layer's promise: while a link is up its messages arrive
// once and in order, and a receiver sees the link go down before it gets anything sent after a loss.
func checkReliable(t *testing.T, run *simtest.Result) (links map[[2]int]*direction, received, breaks int) {
	links = map[[2]int]*direction{}
	link := func(from, to int) *direction {
		if links[[2]int{from, to}] == nil {
			links[[2]int{from, to}] = &direction{}
		}
		return links[[2]int{from, to}]
	}
	sawDown := map[[2]int]bool{}
	down := func(node, peer int) {
		out := link(node, peer)
		out.up, out.stale, out.waiting = false, append(out.stale, out.waiting...), nil
		sawDown[[2]int{peer, node}] = true
	}
	for _, event := range run.Events {
		switch event.Type {
		case eventlog.Neighbour:
			if link(event.Node, event.Peer).up = event.Up; !event.Up {
				down(event.Node, event.Peer)
				breaks++
			}
		case eventlog.Crash:
			for peer := range run.Header.Names {
				down(event.Node, peer)
			}
		case eventlog.Send:
			if out := link(event.Node, event.Peer); out.up {
				out.waiting = append(out.waiting, event.T)
			} else {
				out.stale = append(out.stale, event.T)
			}
		case eventlog.Receive:
			received++
			key, in := [2]int{event.Peer, event.Node}, link(event.Peer, event.Node)
			if place := slices.Index(in.stale, event.Sent); place >= 0 {
				in.stale = in.stale[place+1:]
				continue
			}
			if len(in.waiting) == 0 || in.waiting[0] != event.Sent {
				t.Fatalf("at %v node %d got node %d's message of %v; due were %v",
					event.T, event.Node, event.Peer, event.Sent, in.waiting)
			}
			if len(in.stale) > 0 && !sawDown[key] {
				t.Fatalf("at %v node %d had missed node %d's messages of %v and seen no break",
					event.T, event.Node, event.Peer, in.stale)
			}
			in.waiting, in.stale, sawDown[key] = in.waiting[1:], nil, false
		}
	}
	return links, received, breaks
}

func TestUnicastIsReliableAndBothEndsLearnOfEveryBreak(t *testing.T) {
	runs := simtest.Run(t, `
algorithms: [script]
repetitions: 2
duration: 70s
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0], [200, 100], [100, 100]]}
link: {max_missed: 2}
sweep: {link.up_after: [1, 2], link.feedback: [false, true]}
faults:
  - {at: 6s, loss: 0.6, for: 40s}
  - {at: 10s, churn: {uptime: 20s, downtime: 500ms}, for: 30s}
  - {at: 20s, cut: [0, 1], for: 2400ms}
  - {at: 25s, partition: {nodes: [1]}, for: 2600ms}
  - {at: 35s, partition: {nodes: [3, 4]}, for: 4s}`, chatter(250*time.Millisecond, 60*time.Second, 10))
	for _, run := range runs {
		links, received, breaks := checkReliable(t, run)
		if received < 500 || breaks < 10 {
			t.Fatalf("only %d messages and %d breaks", received, breaks)
		}
		for _, event := range run.Of(eventlog.Link) {
			for _, ends := range [][2]int{{event.Node, event.Peer}, {event.Peer, event.Node}} {
				if link := links[ends]; !link.up || len(link.waiting) > 0 {
					t.Errorf("repetition %d: after 24 quiet seconds link %v is %+v", run.Repetition, ends, link)
				}
			}
		}
	}
}

const pairOnAir = "algorithms: [script]\nrepetitions: 1\nduration: 20s\n" +
	"mobility: {model: static, positions: [[0, 0], [100, 0]]}\n"

func TestALargeMessageArrivesWholeUnderLoss(t *testing.T) {
	data := make([]byte, 20_000)
	for i := range data {
		data[i] = byte(i % 251)
	}
	s := script{
		start: func(env election.Env) { env.SetTimer("go", 5*time.Second) },
		timer: func(env election.Env, _ string) { env.Send(1-env.ID(), election.Message{Kind: "ping", Data: data}) },
		receive: func(env election.Env, _ election.ID, message election.Message) {
			if slices.Equal(message.Data, data) {
				env.Note("whole", 1)
			}
		},
	}
	run := simtest.Run(t, pairOnAir+"radio: {loss: 0.3}\nlink: {max_missed: 8}", s.algorithm())[0]
	if whole, all := len(run.Of(eventlog.Note)), len(run.Of(eventlog.Receive)); whole != 2 || all != 2 {
		t.Errorf("%d of %d messages were whole; want 2 of 2", whole, all)
	}
}

func TestAnUndisturbedMessageCostsOneFrame(t *testing.T) {
	s := script{start: func(env election.Env) {
		if env.ID() == 0 {
			env.Send(1, ping)
			env.Send(1, ping)
			env.Broadcast(ping)
		}
	}}
	for link, hellos := range map[string]float64{"{}": 40, "{hello: off}": 0} {
		run := simtest.Run(t, pairOnAir+"link: "+link, s.algorithm())[0]
		got := run.Metrics
		// A hello whose period ends with the run may fall outside it.
		if got["frames"]-got["hello_frames"] != 3 || got["hello_frames"] > hellos ||
			got["hello_frames"] < hellos-2 || len(run.Of(eventlog.Receive)) != 3 {
			t.Errorf("link %s: %v frames, %v hellos%s",
				link, got["frames"], got["hello_frames"], transcript(run, eventlog.Receive))
		}
	}
}

func TestWithoutReliabilityHeavyLossLosesUnicasts(t *testing.T) {
	for reliable, lossless := range map[bool]bool{true: true, false: false} {
		settings := fmt.Sprintf("link: {reliable: %v, max_missed: 20}\nfaults: [{at: 5s, loss: 0.8, for: 5s}]", reliable)
		run := simtest.Run(t, pairOnAir+settings, chatter(100*time.Millisecond, 10*time.Second, 1))[0]
		sent, received := len(run.Of(eventlog.Send)), len(run.Of(eventlog.Receive))
		if sent < 90 || (sent == received) != lossless {
			t.Errorf("reliable %v: %d of %d arrived", reliable, received, sent)
		}
	}
}

func TestASilentPeerIsGivenUpAfterItsMissedHellos(t *testing.T) {
	run := simtest.Run(t, pairOnAir+"faults: [{at: 10s, crash: 1}]", script{}.algorithm())[0]
	notices := run.Of(eventlog.Neighbour)
	// The last hello came in the 1.25 s before the crash, and patience is 3.5 s.
	last := notices[len(notices)-1]
	if len(notices) != 3 || last.Up || last.T < 12250*time.Millisecond || last.T > 13500*time.Millisecond {
		t.Errorf("notices:%s", transcript(run, eventlog.Neighbour))
	}
}

func TestAFlatBatteryStopsItsNodeForGood(t *testing.T) {
	settings := "values: battery\nenergy: {battery_j: 12, idle_w: 0.8}\nfaults: [{at: 18s, restart: 0}]"
	run := simtest.Run(t, pairOnAir+settings, script{}.algorithm())[0]
	// 12 J last 15 s at 0.8 W, and the hellos take a few millijoules more.
	values, crashes := run.Of(eventlog.Value), run.Of(eventlog.Crash)
	if len(values) != 2 || values[0].T != 10*time.Second || values[0].Value >= 4 || values[0].Value < 3.99 {
		t.Errorf("values:%s", transcript(run, eventlog.Value))
	}
	if len(crashes) != 2 || len(run.Of(eventlog.Restart)) != 0 || crashes[0].Text != eventlog.FlatBattery ||
		math.Abs(crashes[0].T.Seconds()-15) > 0.11 {
		t.Errorf("crashes:%s", transcript(run, eventlog.Crash, eventlog.Restart))
	}
}

func TestBackgroundTrafficIsCountedApartAndDelaysMessages(t *testing.T) {
	delay := func(run *simtest.Result) (total time.Duration) {
		for _, event := range run.Of(eventlog.Receive) {
			total += event.T - event.Sent
		}
		return total
	}
	algorithm := chatter(100*time.Millisecond, 19*time.Second, 1)
	quiet := simtest.Run(t, pairOnAir, algorithm)[0]
	busy := simtest.Run(t, pairOnAir+"radio: {background: {rate: 50, bytes: 1500}}", algorithm)[0]
	// Two nodes for 20 s at 50 a second make 2,000 frames, with a standard deviation of 45.
	got := busy.Metrics["background_frames"]
	if math.Abs(got-2000) > 200 || busy.Metrics["frames"] > 2*quiet.Metrics["frames"] {
		t.Errorf("%v background frames beside %v of our own", got, busy.Metrics["frames"])
	}
	if delay(busy) < 2*delay(quiet) {
		t.Errorf("messages took %v in all on the busy air and %v on the quiet one", delay(busy), delay(quiet))
	}
}

func TestTheSensingRangeLimitsNeighboursAndNotFrames(t *testing.T) {
	// Node 1 comes to 100 m from node 0 at 10 s, and is that far again at 20 s.
	path := filepath.Join(t.TempDir(), "visit.csv")
	must(t, os.WriteFile(path, []byte("time,node,x,y\n0,0,0,0\n30,0,0,0\n0,1,200,0\n15,1,50,0\n30,1,200,0\n"), 0o644))
	s := script{start: func(env election.Env) { env.Send(1-env.ID(), ping) }}
	for model, lateness := range map[string]time.Duration{"ideal": time.Microsecond, "802.11b": 2500 * time.Millisecond} {
		text := fmt.Sprintf(`
algorithms: [script]
repetitions: 1
duration: 30s
mobility: {trace: %q}
radio: {model: %s}
link: {sensing_range: 100}`, path, model)
		run := simtest.Run(t, text, s.algorithm())[0]
		notices := run.Of(eventlog.Neighbour)
		if len(notices) != 4 || len(run.Of(eventlog.Receive)) != 2 || len(run.Of(eventlog.Link)) != 1 {
			t.Fatalf("%s:%s", model, transcript(run, eventlog.Link, eventlog.Neighbour, eventlog.Receive))
		}
		if count, given := run.Metrics["false_link_downs"]; given {
			t.Errorf("%s: %v false link losses", model, count)
		}
		for i, notice := range notices {
			crossing := time.Duration(1+i/2) * 10 * time.Second
			if notice.Up != (i < 2) || notice.T < crossing-time.Microsecond || notice.T > crossing+lateness {
				t.Errorf("%s:%s", model, transcript(run, eventlog.Neighbour))
			}
		}
	}
}

func TestImpossibleLinkSettingsAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"link: {sensing_range: 251}":                   "cannot sense farther than it hears",
		"link: {sensing_range: -1}":                    "link.sensing_range",
		"link: {routing: batman}":                      "aodv",
		"link: {routing: aodv}\nradio: {model: ideal}": "need one of its 802.11 radios",
		"link: {up_after: -1}":                         "link.up_after",
	} {
		known := []election.Algorithm{script{}.algorithm()}
		_, err := scenariofile.Parse("bad.yaml", []byte(pairOnAir+settings), scenariofile.Overrides{}, known)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
