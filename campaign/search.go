package campaign

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/tuning"
)

// search is the tuning of one algorithm on one training point. Experiments that ask for the same one share it.
type search struct {
	tuning.Search
	tune   scenario.Tune
	point  *scenariofile.Point
	choice scenario.Choice
	// title names it for the user, after the first experiment that asks for it.
	title string
}

// planSearches gives each algorithm at each point of the tuned parts its search.
func (s *Suite) planSearches() error {
	byInputs := map[string]*search{}
	var base *Part
	for _, part := range s.Parts {
		if !part.variation {
			base = part
		}
		if part.scenario.Held {
			part.searches = base.searches
		}
		if part.scenario.Tune == nil || part.scenario.Held {
			continue
		}
		for _, point := range part.scenario.Points {
			var own []*search
			for i := range point.Algorithms {
				wanted := part.newSearch(point.Training, i)
				inputs, err := part.searchInputs(wanted)
				if err != nil {
					return part.blame(err)
				}
				if byInputs[inputs] == nil {
					byInputs[inputs] = wanted
					s.searches = append(s.searches, wanted)
				}
				own = append(own, byInputs[inputs])
			}
			part.searches = append(part.searches, own)
		}
	}
	return nil
}

func (p *Part) newSearch(training *scenariofile.Training, algorithm int) *search {
	choice := training.Algorithms[algorithm]
	title := []string{choice.Label}
	for _, key := range slices.Sorted(maps.Keys(training.Where)) {
		title = append(title, key+"="+training.Where[key])
	}
	if p.Name != "" {
		title[0] = p.Name + ": " + title[0]
	}
	return &search{
		Search: tuning.Search{Ranges: training.Ranges[algorithm]},
		tune:   *p.scenario.Tune, point: training.Point, choice: choice, title: strings.Join(title, ", "),
	}
}

// searchInputs spells all that decides a search's trials.
func (c *Campaign) searchInputs(s *search) (string, error) {
	algorithm, err := c.algorithm(s.choice.Use)
	if err != nil {
		return "", err
	}
	run, err := c.runInputs(s.point, s.choice, algorithm)
	if err != nil {
		return "", err
	}
	// What At sets is in the point, however it was spelt.
	tune := s.tune
	tune.At = nil
	goal, err := json.Marshal([]any{tune, s.Ranges})
	return fmt.Sprintf("%s %s", run, goal), err
}

// propose returns the settings to try in a round.
func (s *search) propose(round int) [][]float64 {
	return s.Propose(tuning.Goal{Budgets: s.tune.Budgets, Trials: s.tune.Trials, Seed: uint64(s.tune.Seed)}, round)
}

// mostTrials is how many trials the search has in the end, unless its ranges hold fewer settings.
func (s *search) mostTrials() int {
	if len(s.Ranges) == 0 {
		return 1
	}
	return s.tune.Trials
}

// settle gives an algorithm at a point a trial's values, for those of the search's keys that are among open.
func (s *search) settle(
	point *scenariofile.Point, choice scenario.Choice, open []tuning.Range, values []float64,
) scenario.Choice {
	for i, r := range s.Ranges {
		if slices.ContainsFunc(open, func(other tuning.Range) bool { return other.Key == r.Key }) {
			choice = point.Settings.With(choice, r.Key, values[i])
		}
	}
	return choice
}
