package analysis

import (
	"fmt"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// checkTune refuses the metrics that tuning cannot work with.
func checkTune(sc *scenariofile.Scenario, known []string) error {
	tune := sc.Tune
	if err := checkMinimised(tune.Minimize, known); err != nil {
		return sc.KeyError("tune.minimize", err)
	}
	if err := checkMinimised(tune.Cost, known); err != nil {
		return sc.KeyError("tune.budget", err)
	}
	if metrics.Named(tune.Cost)[0].FinishLine() {
		return sc.KeyError("tune.budget",
			fmt.Errorf("%s has no value in an unfinished run; bound a cost such as frame_rate", tune.Cost))
	}
	return nil
}

// checkMinimised takes the user's word that less is better in an algorithm's own notes.
func checkMinimised(name string, known []string) error {
	if _, isNote := metrics.NoteOf(name); isNote {
		return nil
	}
	if !slices.Contains(known, name) {
		return fmt.Errorf("there is no metric %q; %s", name, badinput.Suggest(name, known))
	}
	if metrics.Named(name)[0].Better != metrics.Lower {
		return fmt.Errorf("%s cannot be minimised, since less of it is not better; `electsim metrics` says which can", name)
	}
	return nil
}

// RunValues returns, by name, the metrics of each run of a plan that came to its end in a folder. A metric is +Inf
// where the run is unfinished, and has no entry where it does not apply.
func RunValues(dir string, plan *results.Plan) (map[string]map[string]float64, error) {
	table, err := runs.LoadPlan(dir, plan)
	if err != nil {
		return nil, err
	}
	values := map[string]map[string]float64{}
	for _, run := range table.Runs {
		if run.OK() {
			values[run.Run] = run.Values
		}
	}
	return values, nil
}
