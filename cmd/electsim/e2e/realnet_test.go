//go:build linux

package e2e

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/results"
	"electsim/realnet"
)

var lacksNamespaces = sync.OnceValue(func() error {
	if _, err := realnet.Check(context.Background(), "udp"); err != nil {
		return err
	}
	if output, err := exec.Command("unshare", "--map-root-user", "--net", "ip", "link").CombinedOutput(); err != nil {
		return fmt.Errorf("unshare and ip: %w %s", err, output)
	}
	return nil
})

func skipAloud(t testing.TB, reason any) {
	fmt.Printf("SKIPPED %s: %v\n", t.Name(), reason)
	t.SkipNow()
}

func newNetworkLab(t *testing.T, scenario string) *lab {
	if err := lacksNamespaces(); err != nil {
		skipAloud(t, err)
	}
	l := newLab(t)
	l.write("s.yaml", scenario)
	return l
}

// inRealTime ends a scenario. Its links and leaders outlast twice harmlessLag.
const inRealTime = `
repetitions: 1
algorithms: [{use: vkt, params: {heartbeat: 200ms, max_missed: 5}}]
link: {hello: 100ms, max_missed: 10}
`

// A busy machine must neither fail nor skip these tests. So a run may lag by any amount, and each test asserts what
// holds whatever the lag: who can hear whom, and what is stored. Lag can fire time-outs, so who leads is asserted
// exactly only if the lag stayed within harmlessLag.
const (
	anyLag      = "radio.max_lag=1h"
	harmlessLag = 400 * time.Millisecond
)

// realRun is the record and the log of a campaign's only run.
type realRun struct {
	*results.Record
	header *eventlog.Header
	events []eventlog.Event
}

type sinkFunc func(*eventlog.Event)

func (f sinkFunc) Record(event *eventlog.Event) { f(event) }

// finishRealRun waits for a campaign into "out".
func (l *lab) finishRealRun(runner *process) *realRun {
	l.Helper()
	runner.endsWith(0)
	dir := must(filepath.Glob(l.path("out/runs/*")))[0]
	run := &realRun{Record: must(results.ReadRecord(dir))}
	must(eventlog.Read(filepath.Join(dir, results.LogFile), sinkFunc(func(event *eventlog.Event) {
		if event.Type == eventlog.Begin {
			run.header = event.Header
		}
		run.events = append(run.events, *event)
	})))
	return run
}

func (run *realRun) keptUp() bool { return run.Lag.Max <= harmlessLag.Seconds() }

// wantCut demands that no message which is sent within a period crosses a cut before that period ends.
func (l *lab) wantCut(run *realRun, from, until time.Duration, side ...int) {
	l.Helper()
	for _, event := range run.events {
		crosses := slices.Contains(side, event.Node) != slices.Contains(side, event.Peer)
		if event.Type == eventlog.Receive && crosses && event.Sent > from && event.T < until {
			l.Errorf("at %v node %d heard node %d across the cut", event.T, event.Node, event.Peer)
		}
	}
}

// wantLeaders demands what each node names at a time, if the run kept up.
func (l *lab) wantLeaders(run *realRun, at time.Duration, want ...int) {
	l.Helper()
	if !run.keptUp() {
		l.Logf("the run lagged by %.1f s, so any leaders are possible at %v", run.Lag.Max, at)
		return
	}
	leaders := slices.Repeat([]int{eventlog.None}, len(want))
	for _, event := range run.events {
		if event.Type == eventlog.Leader && event.T <= at {
			leaders[event.Node] = event.Peer
		}
	}
	if !slices.Equal(leaders, want) {
		l.Errorf("at %v the leaders are %v, want %v", at, leaders, want)
	}
}

func TestUDPElectsOnALineWithTheCountsOfTheFormula(t *testing.T) {
	l := newNetworkLab(t, `
duration: 5s
start: 2s
repetitions: 1
algorithms: [{use: vkt, params: {heartbeat: 1h, probe_interval: 1h}}]
initiators: [0]
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0], [600, 0], [800, 0]]}
radio: {model: udp}
link: {hello: 100ms, max_missed: 100}
`)
	l.run("out", "--dry-run").endsWith(0).says("5.0 s").says("wall clock")
	run := l.finishRealRun(l.start(electsim, "run", "s.yaml", "--out", "out", "--set", anyLag))
	l.wantLeaders(run, time.Hour, 4, 4, 4, 4, 4)
	sent := map[string]int{}
	for _, event := range run.events {
		if event.Type == eventlog.Send && event.Text != "heartbeat" {
			sent[event.Text]++
		}
		if event.Type == eventlog.Receive && (event.Sent > event.T || event.Sent < 2*time.Second) {
			t.Errorf("a message that was sent at %v arrived at %v", event.Sent, event.T)
		}
	}
	want := map[string]int{"election": 4, "ack": 4, "leader": 4}
	if run.keptUp() && !maps.Equal(sent, want) || run.header.Prediction.Messages != 12 {
		t.Errorf("sent %v, and the formula gives %v; want %v", sent, run.header.Prediction.Messages, want)
	}
	if run.Nominal || run.Lag == nil || run.Lag.Max <= 0 || run.WallSeconds < 5 {
		t.Errorf("nominal %v, lag %+v, %v s of real time", run.Nominal, run.Lag, run.WallSeconds)
	}

	report := must(os.ReadFile(l.path("out/report/report.md")))
	if !strings.Contains(string(report), "so that runs do not repeat byte for byte") {
		t.Errorf("the report does not say that the run cannot be repeated:\n%s", report)
	}
	l.start(electsim, "verify", "out").endsWith(0).says("intact").says("do not repeat byte for byte")
	log := must(filepath.Glob(l.path("out/runs/*/" + results.LogFile)))[0]
	if err := os.Truncate(log, 100); err != nil {
		t.Fatal(err)
	}
	l.start(electsim, "verify", "out").endsWith(1).says("MISMATCH")
}

func TestOnUDPNodesOutOfRangeHearNothing(t *testing.T) {
	l := newNetworkLab(t, `
duration: 5s
start: 1s
mobility: {model: static, positions: [[0, 0], [249, 0], [498, 0], [749, 0]]}
radio: {model: udp, range: 250}
`+inRealTime)
	run := l.finishRealRun(l.run("out", "--set", anyLag))
	heard := map[[2]int]bool{}
	for _, event := range run.events {
		if event.Type == eventlog.Receive || event.Type == eventlog.Neighbour {
			heard[[2]int{event.Node, event.Peer}] = true
		}
	}
	inRange := map[[2]int]bool{{0, 1}: true, {1, 0}: true, {1, 2}: true, {2, 1}: true}
	for pair := range heard {
		if !inRange[pair] {
			t.Errorf("node %d heard node %d, which is out of range", pair[0], pair[1])
		}
	}
	if run.keptUp() && len(heard) != len(inRange) {
		t.Errorf("only these pairs heard each other: %v", heard)
	}
	l.wantLeaders(run, time.Hour, 2, 2, 2, 3)
}

func TestOnUDPAPartitionGivesTwoLeadersAndItsMergeOne(t *testing.T) {
	l := newNetworkLab(t, `
duration: 12s
start: 1s
nodes: 4
topology: {shape: line}
radio: {model: udp}
faults: [{at: 4s, partition: {nodes: [0, 1]}, for: 5s}]
`+inRealTime)
	run := l.finishRealRun(l.run("out", "--set", anyLag))
	l.wantCut(run, 4*time.Second, 9*time.Second, 0, 1)
	l.wantLeaders(run, 4*time.Second, 3, 3, 3, 3)
	l.wantLeaders(run, 9*time.Second, 1, 1, 3, 3)
	l.wantLeaders(run, 12*time.Second, 3, 3, 3, 3)
}

const endlessOnUDP = "duration: 1h\nnodes: 3\ntopology: {shape: line}\nradio: {model: udp, max_lag: 1h}\n" + inRealTime

// awaitNamespaces waits until a campaign's run has its network.
func (l *lab) awaitNamespaces(runner *process) {
	l.until("a run has begun", func() bool {
		logs, _ := filepath.Glob(l.path("out/.*/*/" + results.LogFile))
		deeper, _ := filepath.Glob(l.path("out/.*/*/*/" + results.LogFile))
		if !runner.running() {
			l.Fatalf("the campaign has ended:\n%s", runner.output())
		}
		return len(logs)+len(deeper) > 0 && len(runner.descendants()) > 0
	})
}

func TestUDPLeavesNothingBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			l := newNetworkLab(t, endlessOnUDP)
			// Here the "host" is a namespace too, which nobody else changes meanwhile.
			host := l.newNamespace(nil)
			before := host.do("ip address; ip netns")
			runner := host.start(electsim, "run", "s.yaml", "--out", "out")
			l.awaitNamespaces(runner)
			if during := host.do("ip address; ip netns"); during != before {
				t.Errorf("the host's interfaces were\n%s\nand are\n%s", before, during)
			}
			runner.signal(signal)
			runner.wait()
			// No namespace has a name, so with the last process they are gone too.
			l.until("the run's processes have ended", func() bool { return len(runner.descendants()) == 0 })
		})
	}
}

func TestARunThatLagsFails(t *testing.T) {
	l := newNetworkLab(t, endlessOnUDP)
	runner := l.run("out", "--set", "radio.max_lag=50ms")
	l.until("it has given up", func() bool {
		runner.signal(syscall.SIGSTOP)
		time.Sleep(100 * time.Millisecond)
		runner.signal(syscall.SIGCONT)
		time.Sleep(100 * time.Millisecond)
		return !runner.running()
	})
	runner.endsWith(1).says("behind the wall clock, and radio.max_lag allows 50ms")
	record := must(results.ReadRecord(must(filepath.Glob(l.path("out/runs/*")))[0]))
	if record.Status != results.Failed {
		t.Errorf("the run is stored as %s", record.Status)
	}
}

func TestAMissingPrivilegeIsNamedBeforeAnythingRuns(t *testing.T) {
	l := newNetworkLab(t, endlessOnUDP)
	// This limit belongs to the test's own user namespace.
	host := l.newNamespace(nil)
	host.do("echo 0 >/proc/sys/user/max_net_namespaces")
	host.start(electsim, "run", "s.yaml", "--out", "out").endsWith(1).says("user.max_net_namespaces")
	if _, err := os.Stat(l.path("out")); err == nil {
		t.Error("a results folder was made")
	}
}

// startOnStandIn runs the scenario with testdata's stand-in for Mininet-WiFi, as root of a namespace.
func (l *lab) startOnStandIn() *process {
	tools := l.TempDir()
	for _, name := range []string{"mnexec", "wmediumd", "hwsim_mgmt", "iw", "rfkill", "modprobe"} {
		if err := os.Symlink(must(exec.LookPath("true")), filepath.Join(tools, name)); err != nil {
			l.Fatal(err)
		}
	}
	l.env = append(l.env, "PATH="+tools+":"+os.Getenv("PATH"), "STAND_IN_MARKS="+l.dir,
		"PYTHONPATH="+must(filepath.Abs("testdata/stand-in")))
	return l.newNamespace(nil).start(electsim, "run", "s.yaml", "--no-report", "--out", "out")
}

func (l *lab) exists(name string) bool {
	_, err := os.Stat(l.path(name))
	return err == nil
}

func TestTheMininetDriverMovesStationsAlongTheirTracks(t *testing.T) {
	l := newNetworkLab(t, `
duration: 11s
start: 1s
mobility: {trace: walk.csv}
radio: {model: mininet-wifi, range: 1000, max_lag: 1h}
faults: [{at: 5s, partition: {nodes: [1]}}]
`+inRealTime)
	// Node 3 leaves the range just after 5 s, when node 1 is cut off.
	l.write("walk.csv", "time,node,x,y\n0,0,0,0\n11,0,0,0\n0,1,10,0\n11,1,10,0\n0,2,20,0\n11,2,20,0\n"+
		"0,3,900,0\n5,3,990,0\n6,3,1100,0\n11,3,1100,0\n")
	run := l.finishRealRun(l.startOnStandIn())
	l.wantCut(run, 5*time.Second, 11*time.Second, 1)
	l.wantLeaders(run, 5*time.Second, 3, 3, 3, 3)
	l.wantLeaders(run, 11*time.Second, 2, 1, 2, 3)
	if !run.Nominal || !run.header.Nominal || run.Versions.MininetWiFi != "0.1" || !l.exists("stopped") {
		t.Errorf("nominal %v, versions %+v, stopped %v", run.Nominal, run.Versions, l.exists("stopped"))
	}
}

func TestTheMininetDriverCleansUpAfterKill9(t *testing.T) {
	l := newNetworkLab(t, strings.Replace(endlessOnUDP, "udp", "mininet-wifi", 1))
	runner := l.startOnStandIn()
	l.until("the network is built", func() bool { return l.exists("built") || !runner.running() })
	runner.kill()
	l.until("the network is stopped", func() bool { return l.exists("stopped") })
}

func TestAFailureOfMininetWiFiIsQuoted(t *testing.T) {
	l := newNetworkLab(t, strings.Replace(endlessOnUDP, "udp", "mininet-wifi", 1))
	l.env = []string{"STAND_IN_FAILS=1"}
	l.startOnStandIn().endsWith(1).says("RuntimeError: no radio could be made")
	if !l.exists("stopped") {
		t.Error("the network was not stopped")
	}
}

func TestWhatMininetWiFiLacksIsNamed(t *testing.T) {
	l := newLab(t)
	l.write("s.yaml", strings.Replace(endlessOnUDP, "udp", "mininet-wifi", 1))
	l.env = []string{"PATH=" + l.dir}
	l.run("out").endsWith(1).
		says("python3, mnexec, wmediumd, hwsim_mgmt, iw, rfkill, the kernel module mac80211_hwsim")
}

const crowd = `
duration: 50s
repetitions: 1
nodes: 120
mobility: {model: random-waypoint, area: 1500, speed: [1, 19], pause: 0s}
radio: {model: udp}
link: {hello: 1s}
faults: [{at: 30s, crash: leader}]
`

// BenchmarkRealTime holds 120 moving nodes on the udp radio, with the agents behind the embedded broker.
func BenchmarkRealTime(b *testing.B) {
	if err := lacksNamespaces(); err != nil {
		skipAloud(b, err)
	}
	for _, c := range []struct{ algorithm, initiators string }{
		{"vkt", "one"}, {"vkt", "all"}, {"vkt-broadcast", "all"}, {"vkt-opt", "all"}, {"hatzis", "all"},
	} {
		settings := fmt.Sprintf("algorithms: [%s]\ninitiators: %s\n", c.algorithm, c.initiators)
		b.Run(c.algorithm+"/initiators="+c.initiators, func(b *testing.B) {
			for b.Loop() {
				dir := b.TempDir()
				path := filepath.Join(dir, "s.yaml")
				if err := os.WriteFile(path, []byte(crowd+settings), 0o600); err != nil {
					b.Fatal(err)
				}
				output, err := exec.Command(electsim, "run", path, "--no-report", "--out", dir+"/out").CombinedOutput()
				if err != nil {
					b.Fatalf("%v\n%s", err, output)
				}
				record := must(results.ReadRecord(must(filepath.Glob(dir + "/out/runs/*"))[0]))
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1000*record.Lag.Median, "median-lag-ms")
				b.ReportMetric(1000*record.Lag.Percentile99, "p99-lag-ms")
				b.ReportMetric(1000*record.Lag.Max, "max-lag-ms")
				b.ReportMetric(record.Analysis.Metrics["frames"], "frames")
			}
		})
	}
}
