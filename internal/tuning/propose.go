package tuning

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r1"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"
)

// Goal is what a search is for, and what it may spend.
type Goal struct {
	Budgets []float64
	// Trials is the most that all rounds together may try.
	Trials int
	Seed   uint64
}

// dueBy returns how many trials there are after a round. The first round takes three tenths, and the others share
// the rest.
func (g Goal) dueBy(round int) int {
	first := (3*g.Trials + 9) / 10
	return first + (g.Trials-first)*(round-1)/(Rounds-1)
}

// Propose returns the settings to try in a round, given the trials of all earlier rounds. None has been tried
// before, so there are fewer where the ranges hold few.
func (s *Search) Propose(goal Goal, round int) [][]float64 {
	if len(s.Ranges) == 0 {
		return make([][]float64, 1-len(s.Trials))
	}
	p := proposal{Search: s, random: rand.New(rand.NewPCG(goal.Seed, uint64(round)))}
	wanted := goal.dueBy(round) - len(s.Trials)
	if p.fitModels() {
		p.refine(goal.Budgets, wanted, round)
		return p.settings
	}
	for _, point := range p.spread(10 * goal.Trials) {
		if len(p.settings) < wanted {
			p.add(point)
		}
	}
	return p.settings
}

// proposal is a round while it is being chosen. A point has each setting's place in its range, from 0 to 1.
type proposal struct {
	*Search
	random        *rand.Rand
	cost, quality *model
	settings      [][]float64
}

// add takes a point into the round, unless its rounded values have been tried or taken.
func (p *proposal) add(point []float64) bool {
	values := p.values(point)
	if slices.ContainsFunc(p.Trials, func(trial Trial) bool { return slices.Equal(trial.Values, values) }) ||
		slices.ContainsFunc(p.settings, func(other []float64) bool { return slices.Equal(other, values) }) {
		return false
	}
	p.settings = append(p.settings, values)
	return true
}

func (s *Search) values(point []float64) []float64 {
	values := make([]float64, len(point))
	for i, r := range s.Ranges {
		values[i] = r.value(point[i])
	}
	return values
}

func (s *Search) point(values []float64) []float64 {
	point := make([]float64, len(values))
	for i, r := range s.Ranges {
		point[i] = r.place(values[i])
	}
	return point
}

// spread returns points that fill the ranges evenly but for a margin at each end, however few of them are taken
// from the front.
func (p *proposal) spread(count int) [][]float64 {
	// The ends of a wide range are seldom good and often slow to run. Later rounds go there if the trials point there.
	const margin = 0.15
	cube := distmv.NewUniform(slices.Repeat([]r1.Interval{{Min: margin, Max: 1 - margin}}, len(p.Ranges)), nil)
	batch := mat.NewDense(count, len(p.Ranges), nil)
	samplemv.Halton{Kind: samplemv.Owen, Q: cube, Src: p.random}.Sample(batch)
	points := make([][]float64, count)
	for i := range points {
		points[i] = batch.RawRowView(i)
	}
	return points
}

// fitModels reports false while too few trials have figures.
func (p *proposal) fitModels() bool {
	whole := slices.DeleteFunc(slices.Clone(p.Trials), func(trial Trial) bool { return trial.Failed })
	if len(whole) < 2 {
		return false
	}
	var points [][]float64
	var costs, costErrors, qualities []float64
	fewestUnfinished := math.MaxInt
	for _, trial := range whole {
		points, costs = append(points, p.point(trial.Values)), append(costs, trial.safeBudget())
		// A storm in one world makes a cost large and unsure. It must not tilt the model of the calm settings.
		costErrors = append(costErrors, 2*trial.CostError/max(math.Abs(trial.Cost), 1e-9))
		qualities, fewestUnfinished = append(qualities, trial.Quality), min(fewestUnfinished, trial.Unfinished)
	}
	p.cost = fit(points, logarithms(costs), costErrors)

	// A bad trial counts as the worst so far, which steers the search away from it.
	worst := slices.Max(qualities)
	points, qualities = nil, nil
	for _, trial := range p.Trials {
		if trial.Failed || trial.Unfinished > fewestUnfinished {
			trial.Quality = worst
		}
		points, qualities = append(points, p.point(trial.Values)), append(qualities, trial.Quality)
	}
	p.quality = fit(points, logarithms(qualities), make([]float64, len(points)))
	return true
}

// logarithms counts a figure of 0 as half of the least other.
func logarithms(figures []float64) []float64 {
	floor := 1.0
	for _, figure := range figures {
		if figure > 0 {
			floor = min(floor, figure/2)
		}
	}
	logs := make([]float64, len(figures))
	for i, figure := range figures {
		logs[i] = math.Log(max(figure, floor))
	}
	return logs
}
