package bridge_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"electsim/campaign"
	"electsim/campaign/check"
	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
	"electsim/internal/wire"
)

func (s script) needing(needs election.Needs) election.Algorithm {
	algorithm := s.algorithm()
	algorithm.Needs = needs
	return algorithm
}

// failureOf returns why a scenario is refused, or why its first run fails.
func failureOf(t *testing.T, text string, algorithm election.Algorithm) error {
	t.Helper()
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, []election.Algorithm{algorithm})
	if err != nil {
		return err
	}
	instance, err := sc.Points[0].Instance(1)
	if err != nil {
		return err
	}
	return campaign.Simulate(t.Context(), instance, algorithm, election.Params{}, discard{})
}

type discard struct{}

func (discard) Record(*eventlog.Event) {}

func TestSignalsFollowThePropagationFormula(t *testing.T) {
	listen := script{
		start: func(env election.Env) {
			if env.ID() == 0 {
				env.Broadcast(ping)
				env.Send(1, ping)
			}
		},
		receive: func(env election.Env, _ election.ID, _ election.Message) { env.Note("dbm", env.Signal()) },
	}.needing(election.Needs{Signal: true})
	// The signal is -82 dBm at the range of 400 m. Two-ray loss grows by 20 dB a decade up to the crossover, which is
	// at 227.5 m for 2.412 GHz and beyond the range for 5.86 GHz, and by 40 dB a decade from there.
	twoRay := []float64{-59.04, -68.58, -77.00}
	for radio, want := range map[string][]float64{
		"model: ideal":   twoRay,
		"model: 802.11b": twoRay,
		"model: 802.11p": {-63.94, -73.48, -79.50},
		"propagation: log-distance, exponent: 3, rts_cts: true": {-54.91, -69.22, -78.25},
	} {
		text := fmt.Sprintf(`{algorithms: [script], repetitions: 1, duration: 6s, radio: {range: 400, %s},
  mobility: {model: static, positions: [[0, 0], [50, 0], [0, 150], [-300, 0]]}}`, radio)
		notes := simtest.Run(t, text, listen)[0].Of(eventlog.Note)
		if len(notes) != 4 {
			t.Errorf("%s: %d receptions, want 4", radio, len(notes))
		}
		for _, note := range notes {
			if math.Abs(note.Value-want[note.Node-1]) > 0.01 {
				t.Errorf("%s: node %d measured %v dBm, want %v", radio, note.Node, note.Value, want[note.Node-1])
			}
		}
	}
}

// surveyor notes its motion along x at a period.
func surveyor(period time.Duration) election.Algorithm {
	return script{
		start: func(env election.Env) { env.SetTimer("tick", period) },
		timer: func(env election.Env, _ string) {
			env.Note("x", env.Position().X)
			env.Note("vx", env.Velocity().X)
			env.SetTimer("tick", period)
		},
	}.needing(election.Needs{Position: true})
}

func TestANodeReadsTheMotionThatTheLogHas(t *testing.T) {
	run := simtest.Run(t, idealRun+"nodes: 3\nmobility: {model: random-waypoint, area: 100, speed: [5, 20], pause: 1s}",
		surveyor(700*time.Millisecond))[0]
	legs, moving := map[int]eventlog.Event{}, 0
	for _, event := range run.Events {
		if event.Type == eventlog.Move {
			legs[event.Node] = event
		}
		if event.Type != eventlog.Note {
			continue
		}
		leg := legs[event.Node]
		vx := (leg.Leg.Toward[0] - leg.Leg.At[0]) / (leg.Leg.Until - leg.T).Seconds()
		want := map[string]float64{"vx": vx, "x": leg.Leg.At[0] + vx*(event.T-election.ProcessingDelay-leg.T).Seconds()}
		if !(math.Abs(event.Value-want[event.Text]) < 1e-6) {
			t.Fatalf("%+v, want %v", event, want)
		}
		if vx != 0 {
			moving++
		}
	}
	if moving < 50 {
		t.Errorf("only %d readings were taken in motion", moving)
	}
}

func TestPositionErrorHasItsDeviationAndIsTheSameForEveryAlgorithm(t *testing.T) {
	const text = `{algorithms: [script], repetitions: 1, duration: 2000s, radio: {model: ideal},
  sensors: {position_error: 5m}, mobility: {model: static, positions: [[100, 0]]}}`
	readings, squares := map[time.Duration]float64{}, 0.0
	for _, note := range simtest.Run(t, text, surveyor(time.Second))[0].Of(eventlog.Note) {
		if note.Text == "x" {
			readings[note.T] = note.Value
			squares += (note.Value - 100) * (note.Value - 100)
		}
	}
	if deviation := math.Sqrt(squares / float64(len(readings))); !(math.Abs(deviation-5) < 0.3) {
		t.Errorf("the deviation is %v m", deviation)
	}
	for _, note := range simtest.Run(t, text, surveyor(7*time.Second))[0].Of(eventlog.Note) {
		if note.Text == "x" && note.Value != readings[note.T] {
			t.Fatalf("at %v one algorithm read %v, and the other %v", note.T, note.Value, readings[note.T])
		}
	}
}

func TestSavedBytesOutliveACrashOnceTheSaveHasTakenEffect(t *testing.T) {
	count := script{start: func(env election.Env) {
		env.Save(append(env.Saved(), 0))
		env.Note("saved", float64(len(env.Saved())))
	}}.needing(election.Needs{Storage: true})
	run := simtest.Run(t, idealRun+`
topology: {edges: [[0, 1]]}
faults:
  - {at: 6s, crash: 0, restart_after: 1s}
  - {at: 7.0005s, crash: 0, restart_after: 1s}`, count)[0]
	expect(t, transcript(run, eventlog.Note), "\n5.001s note 0 1\n5.001s note 1 1\n8.0015s note 0 2")
}

func TestSensorsAndStorageHaveRules(t *testing.T) {
	const placed, linked = "nodes: 2\nmobility: {model: static}", "topology: {edges: [[0, 1]]}"
	all := election.Needs{Position: true, Signal: true, Storage: true}
	for want, c := range map[string]struct {
		needs election.Needs
		world string
		start func(election.Env)
	}{
		"Velocity without declaring Needs.Position": {world: placed, start: func(env election.Env) { env.Velocity() }},
		"without declaring Needs.Signal":            {world: placed, start: func(env election.Env) { env.Signal() }},
		"Saved without declaring Needs.Storage":     {world: placed, start: func(env election.Env) { env.Saved() }},
		"saved without declaring Needs.Storage":     {world: placed, start: func(env election.Env) { env.Save(nil) }},
		"Signal at a start event":                   {all, placed, func(env election.Env) { env.Signal() }},
		"saves at most 65536":                       {all, placed, func(env election.Env) { env.Save(make([]byte, 65537)) }},
		"test.yaml:1: script reads its position":    {election.Needs{Position: true}, linked, nil},
		"test.yaml:1: script reads the strength of": {election.Needs{Signal: true}, linked, nil},
	} {
		err := failureOf(t, idealRun+c.world, script{start: c.start}.needing(c.needs))
		_, inRun := errors.AsType[*wire.AlgorithmError](err)
		if err == nil || !strings.Contains(err.Error(), want) || inRun != (c.start != nil) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckGivesAnAlgorithmItsSensors(t *testing.T) {
	alone := script{
		start: func(env election.Env) {
			env.Note("x", env.Position().X)
			env.Save([]byte{1})
			env.Broadcast(ping)
			env.SetLeader(env.ID())
		},
		receive: func(env election.Env, _ election.ID, _ election.Message) { env.Note("dbm", env.Signal()) },
	}.needing(election.Needs{Position: true, Signal: true, Storage: true})
	alone.Promise, alone.Hops, alone.Tolerates = election.WithinHops, 1, election.Crashes
	report, err := check.Run(t.Context(), alone, check.Options{Runs: 20, Jobs: 1})
	if err != nil || report.Failed > 0 {
		t.Errorf("%+v, %v", report, err)
	}
}
