package causes_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/analysis/internal/causes"
	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
	"electsim/campaign"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

// halving is an Env on which one timer runs for half the time that it is set to.
type halving struct {
	election.Env
	timer string
}

func (h halving) SetTimer(name string, after time.Duration) {
	if name == h.timer {
		after = max(after/2, election.ProcessingDelay)
	}
	h.Env.SetTimer(name, after)
}

// measure returns a metric's mean, and that of each of its causes, with one timer halved.
func measure(t *testing.T, text, metric, halved string) (mean float64, waits map[string]float64) {
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, builtin.All())
	logtest.Must(t, err)
	choice := sc.Points[0].Algorithms[0]
	original, err := scenario.FindAlgorithm(choice.Use, builtin.All())
	logtest.Must(t, err)
	algorithm := original
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		return original.New(halving{env, halved}, params)
	}
	waits = map[string]float64{}
	for repetition := 1; repetition <= sc.Repetitions; repetition++ {
		instance, err := sc.Points[0].Instance(repetition)
		logtest.Must(t, err)
		sink := newAddsUp(t)
		logtest.Must(t, campaign.Simulate(t.Context(), instance, algorithm, choice.Params, sink))
		values, details := sink.stored.Result()
		mean += values[metric] / float64(sc.Repetitions)
		for cause, wait := range details.Causes[metric] {
			waits[cause] += wait / float64(sc.Repetitions)
		}
	}
	return mean, waits
}

// leaderCrash is a scenario for an algorithm and a radio.
const leaderCrash = `
algorithms: [%s]
radio: {model: %s}
repetitions: 20
duration: 35s
nodes: 12
initiators: one
mobility: {model: static, area: 700, connected: true}
faults: [{at: [15s, 17s], crash: leader}]`

func TestHalvingTheMainTimerSavesHalfItsShare(t *testing.T) {
	radios := []string{"ideal"}
	if os.Getenv("ELECTSIM_LONG") != "" {
		radios = append(radios, "802.11b")
	}
	for _, radio := range radios {
		for _, test := range []struct{ algorithm, metric, cause string }{
			{"vkt", metrics.RecoveryTime, "timer:silence"},
			{"vkt-broadcast", metrics.AgreedTime, "timer:child"},
			{"vkt-lean", metrics.AgreedTime, "timer:child"},
			{"flooding", metrics.AgreedTime, "timer:beacon"},
			{"topology-aware", metrics.AgreedTime, "timer:updates"},
		} {
			text := fmt.Sprintf(leaderCrash, test.algorithm, radio)
			before, waits := measure(t, text, test.metric, "")
			named := slices.MaxFunc(slices.Sorted(maps.Keys(waits)), func(a, b string) int {
				return cmp.Compare(waits[a], waits[b])
			})
			// On a real radio, the timers that repair a lost broadcast can take longer than the usual one.
			if named != test.cause && radio == "ideal" {
				t.Errorf("%s waits longer for %s than for %s", test.algorithm, named, test.cause)
			}
			after, _ := measure(t, text, test.metric, strings.TrimPrefix(named, causes.TimerPrefix))
			predicted, saved := waits[named]/2, before-after
			t.Logf("%s, %s, %s: %.3f s, of which %s %.0f%%; predicted %.3f s, saved %.3f s (%+.0f%%)", radio, test.algorithm,
				test.metric, before, named, 200*predicted/before, predicted, saved, 100*(saved/predicted-1))
			if !(math.Abs(saved-predicted) <= predicted/4) {
				t.Fail()
			}
		}
	}
}

// A share counts a timer from the crash, but halving the timer also shortens what it had run before. So the wait for
// flooding's expiry, of 3.5 s, falls by more than half.
func TestHalvingATimerThatRanAtTheCrashSavesHalfItsWholeLength(t *testing.T) {
	text := fmt.Sprintf(leaderCrash, "flooding", "ideal")
	before, waits := measure(t, text, metrics.RecoveryTime, "")
	after, waitsAfter := measure(t, text, metrics.RecoveryTime, "expiry")
	wait, saved := waits["timer:expiry"], before-after
	t.Logf("%.3f s, of which timer:expiry %.0f%%; predicted %.3f s, saved %.3f s", before, 100*wait/before, wait/2, saved)
	if fall := wait - waitsAfter["timer:expiry"]; !(wait < 3.5 && math.Abs(fall-1.75) < 0.05) {
		t.Errorf("the waits go from %v to %v", waits, waitsAfter)
	}
}

// Long chains are summed up as they grow, and here recoveries overlap, so that must keep each one's shares.
func TestCausesAddUpUnderChurn(t *testing.T) {
	for _, algorithm := range []string{"vkt", "flooding, params: {period: 50ms, max_missed: 60}", "ingram", "cel"} {
		measure(t, `
algorithms: [{use: `+algorithm+`}]
radio: {model: ideal}
repetitions: 2
duration: 60s
nodes: 10
mobility: {model: random-waypoint, area: 700, speed: [5, 20]}
faults: [{at: 5s, churn: {uptime: 10s, downtime: 2s}}]`, metrics.RecoveryTime, "")
	}
}

// follower is the middle of a line of three. Its two neighbours write to it at once, and it heeds only one of them.
type follower struct {
	election.Base
	env   election.Env
	heeds election.ID
}

func (f follower) Start() {
	if f.env.ID() != 1 {
		f.env.SetLeader(f.heeds)
		f.env.SetTimer("wait", time.Second)
	}
}

func (f follower) Timer(string) { f.env.Send(1, election.NewMessage("vote")) }

func (f follower) Receive(from election.ID, _ election.Message) {
	if from == f.heeds {
		f.env.SetLeader(from)
	}
}

func TestOfTwoMessagesAtOneInstantTheChainTakesTheOneThatWasAnswered(t *testing.T) {
	for _, heeds := range []election.ID{0, 2} {
		own := election.Algorithm{
			Declaration: election.Declaration{Name: "own", Promise: election.Agreement, Kinds: []election.Kind{{Name: "vote"}}},
			New:         func(env election.Env, _ election.Params) election.Node { return follower{env: env, heeds: heeds} },
		}
		const text = "algorithms: [own]\nnodes: 3\ntopology: {shape: line}\nradio: {model: ideal, delay: 10ms}"
		sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, []election.Algorithm{own})
		logtest.Must(t, err)
		instance, err := sc.Points[0].Instance(1)
		logtest.Must(t, err)
		collector := metrics.Collector{KeepChains: true}
		logtest.Must(t, campaign.Simulate(t.Context(), instance, own, nil, &collector))
		first := collector.Explanations()[0].Steps[0]
		if first.Node != int(heeds) || first.Cause != "timer:wait" || first.To-first.From != time.Second {
			t.Errorf("node 1 heeds %d, and the chain begins with %+v", heeds, first)
		}
	}
}
