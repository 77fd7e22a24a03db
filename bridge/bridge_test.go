package bridge_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/campaign"
	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
	"electsim/internal/wire"
)

const idealRun = "algorithms: [script]\nrepetitions: 1\nduration: 20s\nradio: {model: ideal, delay: 1s}\n"

func runScript(t *testing.T, s script, settings string) *simtest.Result {
	t.Helper()
	return simtest.Run(t, idealRun+settings, s.algorithm())[0]
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

var relay = script{
	start: func(env election.Env) {
		if env.ID() == 0 {
			env.Send(1, ping)
		}
	},
	receive: func(env election.Env, _ election.ID, _ election.Message) {
		if env.ID() < 2 {
			env.Send(env.ID()+1, ping)
		}
	},
}

func TestAHopTakesExactlyTheDelay(t *testing.T) {
	run := runScript(t, relay, "nodes: 3\ntopology: {shape: line}")
	expect(t, transcript(run, eventlog.Send, eventlog.Receive), `
5.001s send 0 1
6s receive 1 0
6.001s send 1 2
7s receive 2 1`)
}

func TestAMessageDiesWithItsLinkEvenIfTheLinkReturns(t *testing.T) {
	run := runScript(t, relay, "nodes: 3\ntopology: {shape: line}\nfaults: [{at: 5.2s, cut: [0, 1], for: 100ms}]")
	expect(t, transcript(run, eventlog.Link, eventlog.Receive), `
0s link 0-1 true
0s link 1-2 true
5.2s link 0-1 false
5.3s link 0-1 true`)
}

func TestACrashLosesPendingActionsAndTimers(t *testing.T) {
	s := script{
		start: func(env election.Env) {
			if env.ID() == 0 {
				env.Note("incarnation", float64(env.Incarnation()))
				env.SetTimer("late", 2*time.Second)
			}
		},
		timer: func(env election.Env, _ string) { env.Send(1, ping) },
	}
	run := runScript(t, s, `
topology: {edges: [[0, 1]]}
faults:
  - {at: 5.0005s, crash: 0, restart_after: 1s}
  - {at: 6.5s, crash: 0, restart_after: 500ms}`)
	expect(t, transcript(run, eventlog.Note, eventlog.Send), `
6.0015s note 0 1
7.001s note 0 2
9.001s send 0 1`)
}

func TestATimerCancelledInsideItsOwnBatchDoesNotFire(t *testing.T) {
	s := script{
		start: func(env election.Env) {
			env.SetTimer("first", time.Second)
			env.SetTimer("second", time.Second+time.Microsecond)
		},
		timer: func(env election.Env, name string) {
			env.CancelTimer("second")
			env.Note(name, float64(len(name)))
		},
	}
	expect(t, transcript(runScript(t, s, "topology: {edges: [[0, 1]]}"), eventlog.Note),
		"\n6.001s note 0 5\n6.001s note 1 5")
}

func TestTheLeaderWithMostFollowersIsTheOneThatCrashes(t *testing.T) {
	s := script{start: func(env election.Env) { env.SetLeader([]election.ID{1, 1, 2}[env.ID()]) }}
	run := runScript(t, s, "nodes: 3\ntopology: {shape: line}\nfaults: [{at: 10s, crash: leader, restart_after: 2s}]")
	expect(t, transcript(run, eventlog.Crash, eventlog.Restart), "\n10s crash 1\n12s restart 1")
}

func TestOverlappingFaultsHoldALinkDownUntilTheLastEnds(t *testing.T) {
	run := runScript(t, script{}, `
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0]]}
faults:
  - {at: 6s, partition: {area: [-10, -10, 10, 10]}, for: 4s}
  - {at: 8s, cut: [1, 0], for: 4s}
  - {at: 13s, join: [0, 2]}`)
	expect(t, transcript(run, eventlog.Link), `
0s link 0-1 true
0s link 1-2 true
6s link 0-1 false
12s link 0-1 true`)
}

func TestChurnIsTheSameForEveryAlgorithmAndEndsWithAllNodesUp(t *testing.T) {
	runs := simtest.Run(t, `
algorithms: [vkt, flooding]
repetitions: 1
duration: 60s
nodes: 6
topology: {shape: ring}
radio: {model: ideal}
faults: [{at: 10s, churn: {uptime: 10s, downtime: 5s}, for: 30s}]`)
	expect(t, transcript(runs[1], eventlog.Crash, eventlog.Restart), transcript(runs[0], eventlog.Crash, eventlog.Restart))
	crashes, restarts := runs[0].Of(eventlog.Crash), runs[0].Of(eventlog.Restart)
	if len(crashes) < 5 || len(restarts) != len(crashes) || restarts[len(restarts)-1].T > 40*time.Second {
		t.Errorf("churn:%s", transcript(runs[0], eventlog.Crash, eventlog.Restart))
	}
}

func TestAnAbsentNodeIsSwitchedOff(t *testing.T) {
	var steps strings.Builder
	for second := 0; second <= 20; second++ {
		fmt.Fprintf(&steps, `<timestep time="%d"><vehicle id="a" x="0" y="0"/>`, second)
		if 8 <= second && second <= 12 {
			steps.WriteString(`<vehicle id="b" x="100" y="0"/>`)
		}
		steps.WriteString("</timestep>\n")
	}
	path := filepath.Join(t.TempDir(), "visit.xml")
	if err := os.WriteFile(path, []byte("<fcd-export>"+steps.String()+"</fcd-export>"), 0o644); err != nil {
		t.Fatal(err)
	}
	s := script{
		start: func(env election.Env) { env.SetTimer("tick", 2500*time.Millisecond) },
		timer: func(env election.Env, _ string) {
			env.Broadcast(ping)
			env.SetTimer("tick", 2500*time.Millisecond)
		},
	}
	run := runScript(t, s, fmt.Sprintf("mobility: {trace: %q}", path))
	expect(t, transcript(run, eventlog.Enter, eventlog.Leave, eventlog.Receive), `
0s enter 0
8s enter 1
11s receive 1 0
11.5s receive 0 1
12s leave 1`)
}

func TestAStormEndsAtTheLimit(t *testing.T) {
	double := func(env election.Env) {
		env.Broadcast(ping)
		env.Broadcast(ping)
	}
	storm := script{start: double, receive: func(env election.Env, _ election.ID, _ election.Message) { double(env) }}
	for limits, most := range map[string]int{"{messages: 100}": 100, "{in_flight: 50}": 50} {
		run := runScript(t, storm, "nodes: 4\ntopology: {shape: complete}\nlimits: "+limits)
		last := run.Events[len(run.Events)-1]
		if sent := len(run.Of(eventlog.Send)); last.Text != eventlog.MessageLimit || sent > most || last.T >= 20*time.Second {
			t.Errorf("%s: ended at %v as %q after %d messages", limits, last.T, last.Text, sent)
		}
	}
}

type nowhere struct{}

func (nowhere) Record(*eventlog.Event) {}

func TestABrokenRuleIsNamed(t *testing.T) {
	for want, start := range map[string]func(election.Env){
		`undeclared kind "pong"; did you mean "ping"?`: func(env election.Env) { env.Broadcast(election.NewMessage("pong")) },
		"a message goes to another node of 0..1":       func(env election.Env) { env.Send(2, ping) },
		"a message holds at most": func(env election.Env) {
			env.Broadcast(election.Message{Kind: "ping", Data: make([]byte, 2<<20)})
		},
		"named 7 as leader":   func(env election.Env) { env.SetLeader(7) },
		"no timer is shorter": func(env election.Env) { env.SetTimer("now", 0) },
		"finite number":       func(env election.Env) { env.Note("x", math.NaN()) },
	} {
		algorithm := script{start: start}.algorithm()
		sc, err := scenariofile.Parse("rules.yaml", []byte(idealRun+"topology: {edges: [[0, 1]]}"),
			scenariofile.Overrides{}, []election.Algorithm{algorithm})
		if err != nil {
			t.Fatal(err)
		}
		instance, err := sc.Points[0].Instance(1)
		if err != nil {
			t.Fatal(err)
		}
		err = campaign.Simulate(t.Context(), instance, algorithm, nil, nowhere{})
		if !errors.As(err, new(*wire.AlgorithmError)) || !strings.Contains(err.Error(), "node 0 at 5.000s") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type counter struct{ events int }

func (c *counter) Record(*eventlog.Event) { c.events++ }

// BenchmarkIdealRadio counts the events of in-process VKT runs that write no log.
func BenchmarkIdealRadio(b *testing.B) {
	text := "algorithms: [vkt]\nnodes: 120\nmobility: {model: random-waypoint, area: [2000, 2000]}\nradio: {model: ideal}"
	algorithms := builtin.All()
	sc, err := scenariofile.Parse("bench.yaml", []byte(text), scenariofile.Overrides{}, algorithms)
	if err != nil {
		b.Fatal(err)
	}
	instance, err := sc.Points[0].Instance(1)
	if err != nil {
		b.Fatal(err)
	}
	vkt := algorithms[slices.IndexFunc(algorithms, func(a election.Algorithm) bool { return a.Name == "vkt" })]
	var count counter
	for b.Loop() {
		if err := campaign.Simulate(b.Context(), instance, vkt, sc.Points[0].Algorithms[0].Params, &count); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(count.events)/b.Elapsed().Seconds(), "events/s")
}
