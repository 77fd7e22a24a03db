package bridge_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/agent"
	"electsim/bridge"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
	"electsim/internal/wire"
	ns3glue "electsim/ns3-glue"
)

// stepped loads a scenario's first run, so that a test can do it again and again in different steps.
type stepped struct {
	instance  *scenario.Instance
	algorithm election.Algorithm
	params    election.Params
	program   *ns3glue.Program
}

func loadStepped(t *testing.T, text string) stepped {
	t.Helper()
	algorithms := builtin.All()
	sc, err := scenariofile.Parse("stepped.yaml", []byte(text), scenariofile.Overrides{}, algorithms)
	if err != nil {
		t.Fatal(err)
	}
	choice := sc.Points[0].Algorithms[0]
	run := stepped{params: choice.Params}
	run.algorithm = algorithms[slices.IndexFunc(algorithms,
		func(a election.Algorithm) bool { return a.Name == choice.Use })]
	if run.instance, err = sc.Points[0].Instance(1); err != nil {
		t.Fatal(err)
	}
	if run.instance.Settings.Radio.Model != "ideal" {
		if run.program, err = ns3glue.Build(t.Context(), ns3glue.BuildOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

// digest does the run with only the first of its faults scripted, lets drive step it, and hashes the log.
func (r stepped) digest(t *testing.T, scripted int, drive func(*bridge.Simulation)) string {
	t.Helper()
	instance := *r.instance
	instance.Settings.Faults = instance.Settings.Faults[:scripted]
	log := eventlog.NewWriter(&bytes.Buffer{})
	agents := agent.NewHost(r.algorithm, wire.Setup{Params: r.params, Nodes: len(instance.Values)})
	defer agents.Close()
	config := bridge.Config{Instance: &instance, Algorithm: r.algorithm, Params: r.params, Agents: agents, Log: log}
	stopRadio, err := config.StartRadio(t.Context(), bridge.RadioOptions{Program: r.program})
	must(t, err)
	defer func() { must(t, stopRadio()) }()
	sim, err := bridge.New(t.Context(), config)
	must(t, err)
	drive(sim)
	_, err = sim.Finish()
	must(t, err)
	digest, _, err := log.Close()
	must(t, err)
	return digest
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Several faults fall on the instant at which an earlier one ends, or a sample is taken.
const everyFault = `
algorithms: [vkt]
nodes: 8
duration: 24s
mobility: {model: random-waypoint, area: [600, 600], speed: [10, 20]}
faults:
  - {at: 7s, crash: leader, restart_after: 3s}
  - {at: 8s, partition: {nodes: [0, 1]}, for: 2s}
  - {at: 10s, crash: 7}
  - {at: 10s, cut: [2, 3], for: 4s}
  - {at: 11s, loss: 0.3, for: 3s}
  - {at: 12s, join: [2, 3]}
  - {at: 14s, restart: 7}
  - {at: 14s, churn: {uptime: 5s, downtime: 1s}, for: 5s}
  - {at: 19s, elect: 4}
  - {at: 20s, value: {node: 1, to: 99}}
`

func forEachRadio(t *testing.T, test func(*testing.T, stepped)) {
	for _, model := range []string{"ideal", "802.11b"} {
		t.Run(model, func(t *testing.T) {
			test(t, loadStepped(t, fmt.Sprintf("%sradio: {model: %s}", everyFault, model)))
		})
	}
}

func TestWhereARunIsStoppedDoesNotChangeItsLog(t *testing.T) {
	forEachRadio(t, func(t *testing.T, run stepped) {
		faults := len(run.instance.Settings.Faults)
		want := run.digest(t, faults, func(*bridge.Simulation) {})
		someSteps := rapid.SliceOfN(rapid.Int64Range(0, int64(20*time.Millisecond)), 50, 50)
		for _, steps := range [][]int64{{1e6}, {1e9, 0}, {1, 333_333}, someSteps.Example(1), someSteps.Example(2)} {
			got := run.digest(t, faults, func(sim *bridge.Simulation) {
				for i := 0; !sim.Done(); i++ {
					to := sim.Now() + time.Duration(steps[i%len(steps)])
					must(t, sim.Advance(to))
					if sim.Now() != to && !sim.Done() {
						t.Fatalf("asked for %v, and it stands at %v", to, sim.Now())
					}
				}
			})
			if got != want {
				t.Errorf("steps of %v ns give another log", steps)
			}
		}
	})
}

func TestAnInjectedFaultGivesTheLogOfAScriptedOne(t *testing.T) {
	forEachRadio(t, func(t *testing.T, run stepped) {
		faults := run.instance.Settings.Faults
		want := run.digest(t, len(faults), func(*bridge.Simulation) {})
		if run.digest(t, len(faults)-1, func(*bridge.Simulation) {}) == want {
			t.Fatal("the last fault does not show in the log")
		}
		for scripted, notice := range []time.Duration{0, 1, 1500 * time.Millisecond} {
			got := run.digest(t, scripted, func(sim *bridge.Simulation) {
				for _, fault := range faults[scripted:] {
					must(t, sim.Advance(fault.At.Std()-notice))
					must(t, sim.Inject(fault))
				}
			})
			if got != want {
				t.Errorf("faults injected %v ahead give another log", notice)
			}
		}
	})
}

func TestARefusedFaultLeavesTheRunAsItWas(t *testing.T) {
	run := loadStepped(t, everyFault+"radio: {model: ideal}")
	const second = units.Duration(time.Second)
	want := run.digest(t, 0, func(*bridge.Simulation) {})
	got := run.digest(t, 0, func(sim *bridge.Simulation) {
		must(t, sim.Advance(3*time.Second))
		for reason, fault := range map[string]scenario.Fault{
			`no node "9"`:               {At: 9 * second, Crash: "9"},
			"two different nodes":       {At: 9 * second, Cut: []scenario.NodeRef{"1"}},
			"has reached 3s":            {At: 2 * second, Crash: "1"},
			"has to be in the scenario": {At: 5 * second, Crash: "1"},
		} {
			if err := sim.Inject(fault); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("got %v, want %q", err, reason)
			}
		}
	})
	if got != want {
		t.Error("the log changed")
	}
}
