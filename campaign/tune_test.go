package campaign

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"electsim/bridge/fleet"
	"electsim/election"
	"electsim/election/flooding"
	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// Flooding sends 1/period messages a node and second, and finds the crash out after max_missed periods.
const tunedLine = `algorithms: [flooding]
repetitions: 2
duration: 40s
nodes: 3
topology: {shape: line}
radio: {model: ideal}
faults: [{at: [15s, 20s], crash: leader}]
tune: {minimize: instability, budget: {message_rate: [1, 3]}, trials: 8, worlds: 1}
`

// floodingCopies are flooding with a fourfold default period, and flooding that panics at short periods.
func floodingCopies() []election.Algorithm {
	original := flooding.Algorithms()[0]
	slow, brittle := original, original
	slow.Name, slow.Params = "slow", slices.Clone(original.Params)
	slow.Params[0].Default = 4 * original.Params[0].Default.(float64)
	brittle.Name = "brittle"
	brittle.New = func(env election.Env, params election.Params) election.Node {
		if params.Float("period") < 1 {
			panic("too fast")
		}
		return original.New(env, params)
	}
	return []election.Algorithm{original, slow, brittle}
}

func tunedSuite(t *testing.T, text string, options Options, sets ...string) *Suite {
	t.Helper()
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{Sets: sets}, floodingCopies())
	must(t, err)
	options.Fleet, err = fleet.Start(t.Context(), fleet.Options{Broker: "none", Agents: "1", Algorithms: floodingCopies()})
	must(t, err)
	t.Cleanup(options.Fleet.Close)
	s, err := NewSuite(t.Context(), sc, options)
	must(t, err)
	return s
}

func storedPlan(t *testing.T, dir ...string) *results.Plan {
	t.Helper()
	plan, err := results.ReadPlan(filepath.Join(dir...))
	must(t, err)
	return plan
}

func TestCopiesThatDifferInTheirDefaultsAreTunedAlike(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, tunedSuite(t, tunedLine, Options{Out: out}, "algorithms=[flooding, slow]"))
	plan := storedPlan(t, out)
	for i, budget := range []float64{1, 3} {
		point := plan.Points[i]
		search, trial := plan.Tuning.Outcome(point.Tuned[0])
		if !reflect.DeepEqual(point.Algorithms[0].Params, point.Algorithms[1].Params) {
			t.Errorf("budget %v: %+v", budget, point.Algorithms)
		}
		if len(search.Trials) != 8 || trial.Cost > budget || trial.Cost < 0.7*budget ||
			point.Algorithms[0].Params["period"] != trial.Values[0] {
			t.Errorf("budget %v: %+v runs after the trial %+v", budget, point.Algorithms[0], trial)
		}
	}
	for _, run := range plan.Runs {
		record, err := results.ReadRecord(results.RunDir(out, run.Run))
		if err != nil || record.Settings.Seed != 1 {
			t.Errorf("a reported run is not in a reported world: %+v, %v", record, err)
		}
	}
}

func TestTuningIsTheSameInShardsAndAfterAnInterruption(t *testing.T) {
	whole, sharded, resumed := t.TempDir(), t.TempDir(), t.TempDir()
	finishSuite(t, tunedSuite(t, tunedLine, Options{Out: whole, Jobs: 3}))

	for stages := 6; stages > 0; stages-- {
		for index := range 2 {
			s := tunedSuite(t, tunedLine, Options{Out: sharded, Shard: Shard{index + 1, 2}})
			// The first shard may have had all of a small round.
			if s.Stages() > stages || index == 0 && stages == 6 && s.Stages() != 6 {
				t.Errorf("%d stages are left, and not %d", s.Stages(), stages)
			}
			finishSuite(t, s)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtFive := func(done, total int) {
		if total != 8+4 {
			t.Errorf("the progress counts %d runs", total)
		}
		if done == 5 {
			cancel()
		}
	}
	_, err := tunedSuite(t, tunedLine, Options{Out: resumed, Progress: stopAtFive}).Run(ctx, nil)
	if !errors.Is(err, context.Canceled) || !storedPlan(t, resumed).Tuning.Pending {
		t.Fatalf("the interruption gave %v", err)
	}
	again := tunedSuite(t, tunedLine, Options{Out: resumed})
	if groups, err := again.trialGroups(); err != nil || groups[0].Runs != 8 || groups[0].Missing != 3 {
		t.Errorf("after five trials: %+v, %v", groups, err)
	}
	finishSuite(t, again)

	for _, out := range []string{sharded, resumed} {
		for _, name := range []string{results.PlanFile, results.TableFile} {
			if !bytes.Equal(read(t, out, name), read(t, whole, name)) {
				t.Errorf("%s differs:\n%s", name, read(t, out, name))
			}
		}
	}
}

func TestAPanicIsABadTrialAndABudgetOutOfReachLeavesTheAlgorithmOut(t *testing.T) {
	out, notices := t.TempDir(), ""
	options := Options{Out: out, Notify: func(text string) { notices += text + "\n" }}
	summary := finishSuite(t, tunedSuite(t, tunedLine, options, "tune.budget.message_rate=[0.3, 9]",
		"algorithms=[brittle, {use: flooding, tune: {period: [500ms, 1s]}}]"))
	plan := storedPlan(t, out)
	tight, ample := plan.Points[0], plan.Points[1]
	if _, cheapest := plan.Tuning.Outcome(tight.Tuned[1]); tight.Tuned[1].Feasible || len(tight.Algorithms) != 1 ||
		cheapest.Values[0] != 1 || len(plan.Runs) != 3*2 {
		t.Errorf("at the tight budget: %+v, after %+v", tight, cheapest)
	}
	if ample.Algorithms[0].Params.Float("period") < 1 || summary.Failures != nil {
		t.Errorf("chose %+v, and failed in %v", ample.Algorithms[0], summary.Failures)
	}
	for _, want := range []string{"brittle: a trial failed", "too fast", "flooding cannot keep to a budget of 0.3"} {
		if !strings.Contains(notices, want) {
			t.Errorf("no %q in:\n%s", want, notices)
		}
	}
}

func TestStudiesShareTrialsAndVariationsHoldTheSettings(t *testing.T) {
	out := t.TempDir()
	s := tunedSuite(t, tunedLine+`studies:
  - {name: base, robustness: [{label: fixed, set: {params.max_missed: 50}}]}
  - {name: size, sweep: {nodes: [2, 4]}, tune: {at: {nodes: 3}, only: 3}}
  - {name: plain, tune: off}
`, Options{Out: out})
	finishSuite(t, s)
	if trials, _ := logs(t, filepath.Join(out, results.TrialsDir)); trials != 8 {
		t.Errorf("%d runs of trials", trials)
	}
	chosen := storedPlan(t, out, "base").Points[1].Algorithms[0].Params
	for _, point := range storedPlan(t, out, "size").Points {
		if !reflect.DeepEqual(point.Algorithms[0].Params, chosen) {
			t.Errorf("%v has %v, and not %v", point.Labels, point.Algorithms[0].Params, chosen)
		}
	}
	varied := storedPlan(t, out, "base", results.RobustnessDir, "fixed").Points[1].Algorithms[0].Params
	if varied["period"] != chosen["period"] || varied.Int("max_missed") != 50 {
		t.Errorf("the variation has %v, and the study %v", varied, chosen)
	}
	if storedPlan(t, out, "plain").Tuning != nil {
		t.Error("a study with `tune: off` was tuned")
	}
}

func TestAMetricThatTheRunsLackStopsTheTuning(t *testing.T) {
	s := tunedSuite(t, tunedLine, Options{Out: t.TempDir()}, "tune.minimize=recovery_s", "faults=null")
	if _, err := s.Run(t.Context(), nil); !badinput.Is(err) || !strings.Contains(err.Error(), "no value of recovery_s") {
		t.Errorf("got %v", err)
	}
}
