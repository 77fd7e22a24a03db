package results

import (
	"electsim/internal/scenario"
	"electsim/internal/tuning"
)

// TrialsDir holds a results folder for each round of trials. It lies in the folder of the whole scenario, since
// studies share trials. A report needs nothing from it.
const TrialsDir = "trials"

// Tuning says how a plan's settings were chosen. The plan's last swept key is then scenario.BudgetKey.
type Tuning struct {
	scenario.Tune
	Rounds int `json:"rounds"`
	// Pending means that trials are still to be done. The plan then has no searches, and no runs.
	Pending bool `json:"pending,omitempty"`
	// Held marks a variation that keeps the settings of the experiment that it varies. The searches, and so all
	// training figures, are that experiment's.
	Held     bool     `json:"held,omitempty"`
	Searches []Search `json:"searches,omitempty"`
}

// Search is the tuning of one algorithm in one place.
type Search struct {
	// Algorithm is the label, Use the algorithm that it stands for, and Name what readers see, if that is given.
	Algorithm string `json:"algorithm"`
	Use       string `json:"use"`
	Name      string `json:"name,omitempty"`
	// Where has the label of each swept key whose values were tuned one by one. It lacks the budget, and the keys
	// that Tuning.At sets.
	Where map[string]string `json:"where,omitempty"`
	// Search has no ranges, and one trial, for an algorithm that has nothing to tune.
	tuning.Search
}

// Tuned is the outcome for one algorithm at one point, and so at one budget.
type Tuned struct {
	// Algorithm is the label.
	Algorithm string `json:"algorithm"`
	// Feasible means that a trial kept to the budget. If none did, the algorithm is not among the point's
	// Algorithms, and has no runs there.
	Feasible bool `json:"feasible"`
	// Search indexes Tuning.Searches, and Trial that search's trials. The trial is the chosen one or, if none is
	// feasible, the cheapest, whose Cost is the algorithm's least. It is -1 if every trial failed.
	Search int `json:"search"`
	Trial  int `json:"trial"`
	// AtEdge has the keys of the ranges at whose end that trial lies, where a wider range might do better.
	AtEdge []string `json:"at_edge,omitempty"`
}

// Outcome returns the search behind an outcome, and its trial or nil. The trial's Values go with the search's Ranges.
func (t *Tuning) Outcome(tuned Tuned) (*Search, *tuning.Trial) {
	search := &t.Searches[tuned.Search]
	if tuned.Trial < 0 {
		return search, nil
	}
	return search, &search.Trials[tuned.Trial]
}

// tuningFits reports whether the plan's outcomes point at searches and trials that it has.
func (p *Plan) tuningFits() bool {
	var searches []Search
	if p.Tuning != nil {
		searches = p.Tuning.Searches
	}
	for _, search := range searches {
		for _, trial := range search.Trials {
			if len(trial.Values) != len(search.Ranges) {
				return false
			}
		}
	}
	for _, point := range p.Points {
		for _, tuned := range point.Tuned {
			if tuned.Search < 0 || tuned.Search >= len(searches) || tuned.Trial >= len(searches[tuned.Search].Trials) ||
				tuned.Trial < 0 && tuned.Feasible {
				return false
			}
		}
	}
	return true
}
