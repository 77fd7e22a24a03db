package campaign

import (
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"electsim/analysis"
	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/tuning"
)

// round is one round of all the searches of a suite. It is a campaign in a folder of its own, with a point for each
// trial and a repetition for each training world.
type round struct {
	Part
	number int
	// trials has an entry for each point.
	trials []proposal
}

type proposal struct {
	search *search
	values []float64
}

func roundDir(number int) string { return path.Join(results.TrialsDir, fmt.Sprint("round-", number)) }

// planRound asks every search for its next settings.
func (s *Suite) planRound(ctx context.Context, number int) (*round, error) {
	sc := &scenariofile.Scenario{
		Name: path.Base(roundDir(number)), Text: s.scenario.Text, SweptKeys: []string{"search", "trial"},
	}
	first := s.Parts[0]
	r := &round{number: number}
	r.Campaign = &Campaign{
		Options: s.Options, scenario: sc, executable: first.executable, program: first.program,
		laterRound: true, ofTrials: true,
	}
	r.Out = filepath.Join(s.Out, filepath.FromSlash(roundDir(number)))
	for index, search := range s.searches {
		for i, values := range search.propose(number) {
			point := *search.point
			point.Labels = []string{strconv.Itoa(index + 1), strconv.Itoa(len(search.Trials) + i + 1)}
			point.Algorithms = []scenario.Choice{search.settle(&point, search.choice, search.Ranges, values)}
			sc.Points, r.trials = append(sc.Points, &point), append(r.trials, proposal{search, values})
			r.extents = append(r.extents, extent{repetitions: search.tune.Worlds})
		}
	}
	r.fillCores(sc.Points)
	if err := r.checkRealNetworks(ctx, sc.Points); err != nil {
		return nil, err
	}
	if err := r.makePlan(); err != nil {
		return nil, err
	}
	assignTurns([]*Part{&r.Part})
	return r, nil
}

// records returns those of the round's runs, by point, or nil while any is still to be done.
func (r *round) records() ([][]*results.Record, error) {
	byPoint := make([][]*results.Record, len(r.trials))
	for _, j := range r.jobs {
		verdict, record, err := r.judge(j)
		if verdict != keep || err != nil {
			return nil, err
		}
		byPoint[j.Point] = append(byPoint[j.Point], record)
	}
	return byPoint, nil
}

// collect adds the round's trials to their searches, if all its runs are done. It has a notice for each search
// in which a trial failed.
func (r *round) collect() (whole bool, notices []string, err error) {
	records, err := r.records()
	if records == nil {
		return false, nil, err
	}
	values, err := analysis.RunValues(r.Out, r.plan)
	if err != nil {
		return false, nil, err
	}
	told := map[*search]bool{}
	// measured has the searches in which a run came to its end, and is true if one had the metric to minimise.
	measured := map[*search]bool{}
	for i, proposed := range r.trials {
		search := proposed.search
		trial := tuning.Trial{Round: r.number, Values: proposed.values}
		var worlds []map[string]float64
		for _, record := range records[i] {
			if record.Status == results.OK {
				_, applies := values[record.Run][search.tune.Minimize]
				worlds, measured[search] = append(worlds, values[record.Run]), measured[search] || applies
				continue
			}
			if trial.Failed = true; !told[search] {
				told[search] = true
				cause, _, _ := strings.Cut(record.Error, "\n")
				notices = append(notices, fmt.Sprintf("%s: a trial failed, and will not be chosen: %s (see %s)",
					search.title, cause, results.RunDir(r.Out, record.Run)))
			}
		}
		if !trial.Failed && !average(&trial, worlds, search.tune) {
			return false, nil, search.lacks(search.tune.Cost)
		}
		search.Trials = append(search.Trials, trial)
	}
	for _, proposed := range r.trials {
		if applies, ran := measured[proposed.search]; ran && !applies && r.number == 1 {
			return false, nil, proposed.search.lacks(proposed.search.tune.Minimize)
		}
	}
	return true, notices, nil
}

// average gives a trial its figures. It reports false if a world has no cost.
func average(trial *tuning.Trial, worlds []map[string]float64, tune scenario.Tune) bool {
	var qualities, costs []float64
	for _, values := range worlds {
		cost, costed := values[tune.Cost]
		if !costed {
			return false
		}
		costs = append(costs, cost)
		// A world with no value counts against the trial, or having no leader to lose would be a quick recovery.
		if quality, applies := values[tune.Minimize]; applies && !math.IsInf(quality, 0) {
			qualities = append(qualities, quality)
		}
	}
	trial.Cost, trial.Unfinished = stat.Mean(costs, nil), len(worlds)-len(qualities)
	if len(costs) > 1 {
		trial.CostError = stat.StdErr(stat.StdDev(costs, nil), float64(len(costs)))
	}
	if qualities != nil {
		trial.Quality = stat.Mean(qualities, nil)
	}
	return true
}

func (s *search) lacks(metric string) error {
	return badinput.Errorf("%s cannot be tuned, since its runs have no value of %s; "+
		"`electsim metrics %[2]s` says where that applies", s.title, metric)
}
