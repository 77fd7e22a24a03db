// Package tuning looks for the settings under which an algorithm does best without going over a budget.
//
// It only does the arithmetic. The caller asks a [Search] for a round of settings, runs each on the training worlds,
// and adds the figures as a [Trial].
//
//  1. The first round spreads its settings evenly over the ranges, by a Halton design (propose.go).
//  2. Each later round fits a model of the cost and one of the quality to all trials so far (model.go). It then tries
//     the settings that they expect to do best just under each budget (refine.go).
//  3. [Search.Best] is the best trial that kept to a budget. The models only choose what is tried.
//
// The search is never told an algorithm's defaults, so they cannot favour it. The same trials always give the same
// next round, which is what lets a campaign resume. docs/tuning.md is the user's guide.
package tuning

import (
	"cmp"
	"math"
	"strconv"
)

const (
	// Rounds is fixed, so that the jobs of a cluster can be queued before any result is known.
	Rounds = 5
	// MaxTrials bounds the time to fit a model, which grows with the cube of the trials.
	MaxTrials = 200
	// CostMargin times a budget is the most that a setting should cost on worlds that it was not tuned on.
	CostMargin = 1.1
	// MaxRanges is far more than MaxTrials could search.
	MaxRanges = 20
)

// Range is where one setting is looked for. Times are in seconds.
type Range struct {
	// Key is params.NAME or link.NAME.
	Key  string  `json:"key"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Whole marks a whole number, and Duration a time.
	Whole    bool `json:"whole,omitempty"`
	Duration bool `json:"duration,omitempty"`
	// LowIsBound and HighIsBound mean that the setting cannot go beyond that end, whatever the range.
	LowIsBound  bool `json:"low_is_bound,omitempty"`
	HighIsBound bool `json:"high_is_bound,omitempty"`
}

// Trial is one setting, and how it did on the training worlds.
type Trial struct {
	// Round counts from 1.
	Round int `json:"round"`
	// Values has an entry for each range.
	Values []float64 `json:"values"`
	// Failed means that a run ended in a storm or a panic. Such a trial has no figures, and is never chosen.
	Failed bool `json:"failed,omitempty"`
	// Quality is the mean of the metric that is minimised, over the worlds that gave it a finite value.
	// Unfinished counts the other worlds.
	Quality    float64 `json:"quality"`
	Unfinished int     `json:"unfinished,omitempty"`
	// Cost is the mean of the metric that the budgets bound, and CostError the standard error of that mean.
	Cost      float64 `json:"cost"`
	CostError float64 `json:"cost_error,omitempty"`
}

// safeBudget is the least budget that the trial can be trusted to keep to on other worlds, within CostMargin. It is
// above the trial's cost only if that varies much from world to world.
func (t Trial) safeBudget() float64 { return max(t.Cost, (t.Cost+2*t.CostError)/CostMargin) }

// Search is the tuning of one algorithm in one place. Its trials serve every budget.
type Search struct {
	Ranges []Range `json:"ranges"`
	Trials []Trial `json:"trials"`
}

// Best returns the index of the best trial that safely kept to a budget. Failing that it returns the cheapest, which
// is feasible if its mean cost kept to the budget, or -1 if every trial failed.
func (s *Search) Best(budget float64) (index int, feasible bool) {
	best, cheapest := -1, -1
	for i, trial := range s.Trials {
		if trial.Failed {
			continue
		}
		if cheapest < 0 || trial.Cost < s.Trials[cheapest].Cost {
			cheapest = i
		}
		if trial.safeBudget() <= budget && (best < 0 || trial.beats(s.Trials[best])) {
			best = i
		}
	}
	if best < 0 {
		return cheapest, cheapest >= 0 && s.Trials[cheapest].Cost <= budget
	}
	return best, true
}

// beats puts finishing first, since a mean over fewer worlds has left out the hardest.
func (t Trial) beats(other Trial) bool {
	return cmp.Or(
		cmp.Compare(t.Unfinished, other.Unfinished),
		cmp.Compare(t.Quality, other.Quality),
		cmp.Compare(t.Cost, other.Cost),
	) < 0
}

// Edges lists the keys of the ranges that a trial is at the edge of.
func (s *Search) Edges(trial int) (keys []string) {
	for i, r := range s.Ranges {
		if r.AtEdge(s.Trials[trial].Values[i]) {
			keys = append(keys, r.Key)
		}
	}
	return keys
}

// AtEdge reports whether a value is at an end of the range beyond which the setting could go on, so that a wider
// range might hold a better one.
func (r Range) AtEdge(value float64) bool {
	const margin = 0.02
	place := r.place(value)
	return !r.LowIsBound && place <= margin || !r.HighIsBound && place >= 1-margin
}

// place maps the range onto 0 to 1. The scale is logarithmic where it can be, since going from 1 s to 2 s matters
// about as much as going from 10 s to 20 s.
func (r Range) place(value float64) float64 {
	if r.Low <= 0 {
		return (value - r.Low) / (r.High - r.Low)
	}
	return (math.Log(value) - math.Log(r.Low)) / (math.Log(r.High) - math.Log(r.Low))
}

// value is the inverse of place, rounded to three significant digits so that a reader can copy it.
func (r Range) value(place float64) float64 {
	value := r.Low + place*(r.High-r.Low)
	if r.Low > 0 {
		value = math.Pow(r.Low, 1-place) * math.Pow(r.High, place)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // It reads what it has just written.
	if r.Whole {
		value = math.Round(value)
	}
	return min(max(value, r.Low), r.High)
}
