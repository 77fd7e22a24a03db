package causes_test

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
	"electsim/internal/eventlog"
)

// agreedOn2 is a line of three nodes that agree at once. The algorithms start at 10 s.
const agreedOn2 = `
	0      enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up
	10.001 leader 0 2; leader 1 2; leader 2 2
`

func TestChainsOfLiteralLogs(t *testing.T) {
	for _, test := range []struct {
		name, log string
		// want is the last chain. Each step has its milliseconds, its cause and its words.
		want    string
		earlier bool
	}{
		{name: "only the messages that decided it", log: `
			0      enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up
			10.001 send 2 1 vote; leader 2 2; timer 0 idle 0.004
			10.005 send 0 1 beat on idle
			10.010 receive 1 0 beat 10.005; receive 1 2 vote 10.001; receive 1 0 beat 10.005
			10.011 leader 1 2 input 1; timer 1 relay-7 0.2 input 1
			10.211 send 1 - vote on relay-7
			10.215 receive 0 1 vote 10.211
			10.216 leader 0 2`, want: `
			1 processing: 2 sends vote to 1
			9 air: 1 receives vote from 2
			200 timer:relay: the timer relay-7 runs out at 1
			1 processing: 1 broadcasts vote
			4 air: 0 receives vote from 1
			1 processing: 0 names 2 leader`},
		{name: "a watchdog set before the crash", log: agreedOn2 + `
			11.001 timer 1 watchdog 3
			12     crash 2
			14.001 leader 1 1 on watchdog; send 1 0 vote on watchdog
			14.010 receive 0 1 vote 14.001
			14.011 leader 0 1`, want: `
			2000 timer:watchdog: the timer watchdog runs out at 1
			1 processing: 1 sends vote to 0
			9 air: 0 receives vote from 1
			1 processing: 0 names 1 leader`},
		{name: "a watchdog rearmed by the last heartbeat", log: agreedOn2 + `
			11.990 send 2 - beat
			12     crash 2
			12.010 receive 1 2 beat 11.990
			12.011 timer 1 watchdog 3; leader 0 1
			15.011 leader 1 1 on watchdog`, want: `
			10 air: 1 receives beat from 2
			3000 timer:watchdog: the timer watchdog runs out at 1
			1 processing: 1 names 1 leader`},
		{name: "a tick that counts missed heartbeats", log: agreedOn2 + `
			12     crash 2
			12.501 timer 1 tick 1 on tick; leader 0 1
			13.501 timer 1 tick 1 on tick
			14.501 timer 1 tick 1 on tick; leader 1 1 on tick`, want: `
			2500 timer:tick: the timer tick runs out at 1, 3 times
			1 processing: 1 names 1 leader`},
		{name: "a crash that the link layer notices", log: agreedOn2 + `
			12     crash 2
			13.001 leader 0 1; leader 1 0
			15.5   neighbour 1 2 down
			15.501 leader 1 1`, want: `
			3500 neighbour-table: 1 drops 2 from its neighbours
			1 processing: 1 names 1 leader`},
		{name: "an election that waits for a neighbour that had gone", log: agreedOn2 + `
			11     enter 3; link 1 3 up; neighbour 1 3 up; leader 3 2
			12     crash 2
			13     leave 3
			14.001 state 1 electing; send 1 3 vote on watchdog; leader 0 1
			16.5   neighbour 1 3 down
			16.501 state 1 idle; leader 1 1`, want: `
			2000 timer:watchdog: the timer watchdog runs out at 1
			2500 neighbour-table: 1 drops 3 from its neighbours
			1 processing: 1 names 1 leader`},
		{name: "the same wait in an algorithm with no states", log: agreedOn2 + `
			11     enter 3; link 1 3 up; neighbour 1 3 up; leader 3 2
			12     crash 2
			13     leave 3
			14.001 send 1 3 vote on watchdog; leader 0 1
			16.5   neighbour 1 3 down
			16.501 leader 1 1`, want: `
			2000 timer:watchdog: the timer watchdog runs out at 1
			2500 neighbour-table: 1 drops 3 from its neighbours
			1 processing: 1 names 1 leader`},
		{name: "the same wait, ended by a time-out", log: `
			0      enter 0; enter 1; link 0 1 up; neighbour 0 1 up
			10.001 state 0 electing; timer 0 probe 1; send 0 1 vote; leader 1 1
			10.4   link 0 1 down
			11.001 timer 0 probe 1 on probe; send 0 1 beat on probe
			12.001 state 0 idle; leader 0 0 on probe`, want: `
			400 timer:probe: 0 and 1 are no longer linked
			1600 neighbour-table: 0 waits for 1, which has gone, until its timer probe runs out
			1 processing: 0 names 0 leader`},
		{name: "nodes that meet", log: `
			0      enter 0; enter 1
			10.001 leader 1 1
			14     link 0 1 up
			14.7   neighbour 0 1 up
			14.701 leader 0 1`, want: `
			4000 motion: 0 and 1 are now linked
			700 neighbour-table: 0 learns that 1 is its neighbour
			1 processing: 0 names 1 leader`},
		{name: "a beacon that is heard once they meet", log: `
			0      enter 0; enter 1
			10.001 leader 1 1; timer 1 beacon 1
			11.001 send 1 - beat on beacon; timer 1 beacon 1 on beacon
			12.001 send 1 - beat on beacon; timer 1 beacon 1 on beacon
			12.7   link 0 1 up
			13.001 send 1 - beat on beacon
			13.005 receive 0 1 beat 13.001
			13.006 leader 0 1`, want: `
			1 processing: 1 names 1 leader
			2699 motion: 0 and 1 are now linked
			300 timer:beacon: the timer beacon runs out at 1
			1 processing: 1 broadcasts beat
			4 air: 0 receives beat from 1
			1 processing: 0 names 1 leader`},
		{name: "the last node that disagrees leaves", log: `
			0      enter 0; enter 1; link 0 1 up
			10.001 leader 1 1
			13     leave 0`, want: `
			1 processing: 1 names 1 leader
			2999 motion: the network changes, by motion or by a fault`},
		{name: "a log from before timers were logged", earlier: true, log: `
			0      enter 0; enter 1; link 0 1 up
			10.001 send 1 0 vote; leader 1 1
			10.005 receive 0 1 vote 10.001
			10.006 send 0 - vote
			10.206 leader 0 1`, want: `
			1 processing: 1 sends vote to 0
			4 air: 0 receives vote from 1
			200 timer:(unnamed): a timer runs out at 0
			1 processing: 0 names 1 leader`},
	} {
		t.Run(test.name, func(t *testing.T) {
			header := logtest.Header(4)
			header.Causes = !test.earlier
			collector := metrics.Collector{KeepChains: true}
			logtest.Feed(&collector, logtest.Parse(t, header, test.log))
			chains := collector.Explanations()
			var got strings.Builder
			for _, step := range chains[len(chains)-1].Joined() {
				fmt.Fprintf(&got, "\n%d %s: %s", (step.To - step.From).Milliseconds(), step.Cause, step.Words(header.Names))
			}
			if want := strings.ReplaceAll(test.want, "\t", ""); got.String() != want {
				t.Errorf("the chain is%s\nwant%s", &got, want)
			}
		})
	}
}

// addsUp is a Sink that checks, at the end of a log, that the causes add up to their metrics, and that those which are
// stored are those of the chains which are shown.
type addsUp struct {
	t            rapid.TB
	stored, kept metrics.Collector
}

func newAddsUp(t rapid.TB) *addsUp { return &addsUp{t: t, kept: metrics.Collector{KeepChains: true}} }

func (a *addsUp) Record(event *eventlog.Event) {
	a.stored.Record(event)
	a.kept.Record(event)
	if event.Type != eventlog.End {
		return
	}
	values, stored := a.stored.Result()
	_, kept := a.kept.Result()
	for _, metric := range []string{metrics.AgreedTime, metrics.RecoveryTime} {
		sum := 0.0
		for _, wait := range stored.Causes[metric] {
			sum += wait
		}
		allRecovered := metric == metrics.AgreedTime || values["unrecovered_crashes"] == 0
		if allRecovered && math.Abs(sum-values[metric]) > 1e-9 || !maps.Equal(stored.Causes[metric], kept.Causes[metric]) {
			a.t.Errorf("%s is %v. Its causes are %v, and %v with every step kept",
				metric, values[metric], stored.Causes[metric], kept.Causes[metric])
		}
	}
}

func TestCausesAddUpInAnyLog(t *testing.T) {
	for seed := range 200 {
		events := logtest.Chaos().Example(seed)
		events[0].Header.Causes = seed%2 == 0
		logtest.Feed(newAddsUp(t), events)
	}
}

func TestMemoryDoesNotGrowWhileNodesNeverAgree(t *testing.T) {
	header := logtest.Header(2)
	header.Causes, header.Duration = true, 1000*time.Hour
	var collector metrics.Collector
	opening := logtest.Parse(t, header, "0 enter 0; enter 1; link 0 1 up")
	logtest.Feed(&collector, opening[:len(opening)-1])
	now := header.Start
	// The two pass one message back and forth, and each time set a timer with a new name.
	heapAfter := func(rounds int) int64 {
		for i := range rounds {
			now += time.Millisecond
			collector.Record(&eventlog.Event{T: now, Type: eventlog.Send, Node: i % 2, Peer: 1 - i%2, Text: "vote"})
			collector.Record(&eventlog.Event{T: now, Type: eventlog.Timer, Node: i % 2, Text: now.String(), After: time.Second})
			collector.Record(&eventlog.Event{
				T: now + time.Second, Type: eventlog.Receive, Node: 1 - i%2, Peer: i % 2, Text: "vote", Sent: now,
			})
			now += time.Second
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if early, late := heapAfter(1000), heapAfter(50_000); late-early > 500_000 {
		t.Errorf("50,000 more messages took %d more bytes", late-early)
	}
	runtime.KeepAlive(&collector)
}
