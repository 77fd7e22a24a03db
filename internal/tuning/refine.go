package tuning

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// aimedShare of a budget is aimed at, since a trial that lands just above the budget cannot be chosen.
const aimedShare = 0.98

// reach is how far a candidate's setting may be from that of the trial which it began as, as a share of the range.
// Left free, models of a few trials send every setting to an end of its range at once, where runs storm.
const reach = 0.2

// candidate is a point that could be tried for a budget.
type candidate struct {
	// origin is the trial that it began as.
	point, origin []float64
	// excess is how far its cost is expected to be above the aim, or 0. Both it and quality are logarithms.
	excess, quality, deviation float64
}

// refine adds the candidates that promise most, for each budget in turn.
func (p *proposal) refine(budgets []float64, wanted, round int) {
	candidates := make([][]candidate, len(budgets))
	taken := make([][][]float64, len(budgets))
	for turn := 0; len(p.settings) < wanted && turn < wanted*len(budgets); turn++ {
		b := (len(p.Trials) + turn) % len(budgets)
		if candidates[b] == nil {
			candidates[b] = p.candidates(budgets[b])
		}
		// Early rounds favour what the model is unsure of. The last has no later round to use what that would show.
		daring := float64(Rounds-round) / 2
		if taken[b] == nil && round >= Rounds-1 {
			daring = 0
		}
		hope := func(c candidate) float64 {
			return c.quality + c.deviation*(2*crowding(c.point, taken[b])-daring)
		}
		slices.SortStableFunc(candidates[b], func(x, y candidate) int {
			return cmp.Or(cmp.Compare(x.excess, y.excess), cmp.Compare(hope(x), hope(y)))
		})
		for _, c := range candidates[b] {
			// A budget that looks out of reach gets one trial a round, the cheapest that can be found.
			if c.excess > 0 && taken[b] != nil {
				break
			}
			if p.add(c.point) {
				taken[b] = append(taken[b], c.point)
				break
			}
		}
	}
}

// crowding counts the points that are near one, so that the trials of a round do not all test the same guess.
func crowding(point []float64, others [][]float64) (count float64) {
	const near = 0.3
	for _, other := range others {
		count += math.Exp(-math.Pow(floats.Distance(point, other, 2)/near, 2))
	}
	return count
}

// candidates returns the trials so far and many points near the best of those, most of them moved to where they
// are expected to cost just under the budget.
func (p *proposal) candidates(budget float64) []candidate {
	aim := math.Log(aimedShare * budget)
	var all []candidate
	consider := func(point, origin []float64) {
		point = p.point(p.values(point))
		// More frames do not always buy a better result, so a point that is within the budget stands too.
		if p.cost.predict(point) < aim {
			all = append(all, p.judge(point, origin, aim))
		}
		all = append(all, p.judge(p.moveToCost(point, aim), origin, aim))
	}
	for _, point := range p.quality.points {
		consider(point, point)
	}
	for _, step := range []float64{0.3, 0.15, 0.07} {
		slices.SortStableFunc(all, func(x, y candidate) int {
			return cmp.Or(cmp.Compare(x.excess, y.excess), cmp.Compare(x.quality, y.quality))
		})
		for i := range 50 {
			parent := all[i%min(5, len(all))]
			point := slices.Clone(parent.point)
			for j := range point {
				if p.random.IntN(len(point)) >= 2 {
					continue
				}
				// The next whole number may be out of reach.
				if point[j] += step * p.random.NormFloat64(); !p.Ranges[j].Whole {
					point[j] = min(max(point[j], parent.origin[j]-reach), parent.origin[j]+reach)
				}
			}
			consider(point, parent.origin)
		}
	}
	return all
}

func (p *proposal) judge(point, origin []float64, aim float64) candidate {
	c := candidate{point: point, origin: origin, quality: p.quality.predict(point), deviation: p.quality.deviation(point)}
	if excess := p.cost.predict(point) - aim; excess > 0.01 {
		c.excess = excess
	}
	// A setting that hardly matters would drift to an end of its range, and look as if the range were too narrow.
	for i, place := range point {
		if !p.Ranges[i].Whole {
			c.quality += 0.1 * (place - 0.5) * (place - 0.5)
		}
	}
	return c
}

// moveToCost follows the slope of the cost, by Newton's method, to where it is expected to equal aim. Whole numbers
// stay as they are, since rounding them would undo the move.
func (p *proposal) moveToCost(from []float64, aim float64) []float64 {
	const nudge, longestStep = 1e-4, 0.3
	point, slope := slices.Clone(from), make([]float64, len(from))
	for range 6 {
		cost := p.cost.predict(point)
		if math.Abs(cost-aim) < 0.003 {
			break
		}
		for i, place := range point {
			point[i] += nudge
			slope[i] = (p.cost.predict(point) - cost) / nudge
			point[i] = place
			rising := (aim-cost)*slope[i] > 0
			if p.Ranges[i].Whole || rising && place >= 1 || !rising && place <= 0 {
				slope[i] = 0
			}
		}
		steepness := floats.Norm(slope, 2)
		if steepness == 0 {
			break
		}
		step := min(max((aim-cost)/steepness, -longestStep), longestStep)
		for i := range point {
			point[i] = min(max(point[i]+step*slope[i]/steepness, 0), 1)
		}
	}
	return point
}
