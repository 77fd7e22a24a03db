package campaign

import (
	"fmt"
	"slices"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/tuning"
)

// outcome is what tuning has chosen for a campaign.
type outcome struct {
	searches []results.Search
	// tuned has an entry for each point.
	tuned [][]results.Tuned
}

// awaitsTuning reports whether the campaign's jobs only stand in for those that tuning will choose.
func (c *Campaign) awaitsTuning() bool { return c.scenario.Tune != nil && c.outcome == nil }

// takeBestTrials plans a part again, with each algorithm at its best for each budget that it can keep to.
func (p *Part) takeBestTrials() error {
	if p.scenario.Tune == nil {
		return nil
	}
	sc := *p.scenario
	sc.Points, p.outcome = nil, new(outcome)
	type use struct {
		search *search
		where  string
	}
	stored := map[use]int{}
	for index, untuned := range p.scenario.Points {
		point := *untuned
		point.Algorithms = nil
		var outcomes []results.Tuned
		for i, choice := range untuned.Algorithms {
			search, where := p.searches[index][i], point.Training.Where
			key := use{search, fmt.Sprintf("%q", where)}
			if _, known := stored[key]; !known {
				stored[key] = len(p.outcome.searches)
				p.outcome.searches = append(p.outcome.searches, results.Search{
					Algorithm: choice.Label, Use: choice.Use, Name: choice.Name, Where: where, Search: search.Search,
				})
			}
			tuned := results.Tuned{Algorithm: choice.Label, Search: stored[key]}
			if tuned.Trial, tuned.Feasible = search.Best(point.Budget); tuned.Trial >= 0 {
				tuned.AtEdge = search.Edges(tuned.Trial)
			}
			if tuned.Feasible {
				choice = search.settle(untuned, choice, untuned.Ranges[i], search.Trials[tuned.Trial].Values)
				point.Algorithms = append(point.Algorithms, choice)
			}
			outcomes = append(outcomes, tuned)
		}
		sc.Points, p.outcome.tuned = append(sc.Points, &point), append(p.outcome.tuned, outcomes)
	}
	p.scenario = &sc
	return p.makePlan()
}

// planOutcome adds the tuning to the plan.
func (c *Campaign) planOutcome() {
	sc := c.scenario
	if sc.Tune == nil {
		return
	}
	c.plan.Tuning = &results.Tuning{Tune: *sc.Tune, Rounds: tuning.Rounds, Held: sc.Held, Pending: c.awaitsTuning()}
	if c.awaitsTuning() {
		c.plan.Runs = nil
		return
	}
	c.plan.Tuning.Searches = c.outcome.searches
	for i, tuned := range c.outcome.tuned {
		c.plan.Points[i].Tuned = tuned
	}
}

// warnOfOutcomes says, once for each search, where an algorithm is left out and where a wider range might serve it.
func (s *Suite) warnOfOutcomes() {
	said := map[string]bool{}
	for _, part := range s.Parts {
		for index, searches := range part.searches {
			budget := part.scenario.Points[index].Budget
			for i, search := range searches {
				if text := search.warning(part.outcome.tuned[index][i], budget); text != "" && !said[text] && s.Notify != nil {
					said[text] = true
					s.Notify("warning: " + text)
				}
			}
		}
	}
}

func (s *search) warning(tuned results.Tuned, budget float64) string {
	limit := fmt.Sprintf("a %s of %s for %s", scenario.BudgetKey, lang.English.Exact(budget), s.tune.Cost)
	switch {
	case !slices.ContainsFunc(s.Trials, func(trial tuning.Trial) bool { return !trial.Failed }):
		return s.title + " is left out, since every one of its trials failed"
	case !tuned.Feasible:
		return fmt.Sprintf("%s cannot keep to %s, and is left out there; its least is %s",
			s.title, limit, lang.English.Digits(s.Trials[tuned.Trial].Cost, 3))
	case tuned.AtEdge != nil:
		return fmt.Sprintf("under %s, %s is best at the edge of a range (%s); a wider one might do better",
			limit, s.title, strings.Join(tuned.AtEdge, ", "))
	}
	return ""
}
