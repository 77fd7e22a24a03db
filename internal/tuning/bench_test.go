package tuning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// landscape is a made-up algorithm whose figures have the shape of measured ones: a plateau where time-outs are
// long, false alarms where they are short, and settings that matter little.
type landscape struct {
	name   string
	ranges []Range
	// measure also returns the share of the cost that comes from elections, which varies between worlds.
	measure func(values []float64) (quality, cost, reactive float64)
}

func times(low, high float64) Range { return Range{Low: low, High: high, Duration: true} }
func count(low, high float64) Range { return Range{Low: low, High: high, Whole: true} }

// elections gives the outage and the rate of elections of a heartbeat with a time-out.
func elections(beat, missed, alarms, length float64) (outage, rate float64) {
	found := math.Exp(-beat * (missed + 0.25) / 14)
	rate = 0.008*found + alarms*math.Pow(0.08, missed-1)/beat
	return 0.09*(1-found) + 0.001*beat + min(rate*length, 0.5), rate
}

func tree(v []float64, hello, missedHellos float64) (quality, cost, reactive float64) {
	beat, missed, probe, patience, child, margin := v[0], v[1], v[2], v[3], v[4], v[5]
	patience = probe * math.Ceil(patience/probe)
	hasty, impatient := 0.025/child, 0.15/patience
	alarms := 0.012 * (1 + hasty*hasty*hasty + impatient*impatient + 0.03/(margin*beat))
	length := 0.1 + 3*child + 0.2*patience + 0.2*min(hello*missedHellos, 4)
	quality, rate := elections(beat, missed, alarms, length)
	quality += 0.003 * beat * margin
	reactive = rate * (9 + 0.5*length/probe + 6*hello*missedHellos)
	cost = 0.95/beat + reactive
	if hello > 0 {
		cost += (1 + math.Pow(0.1, missedHellos-1)) / hello
	}
	return quality, cost, reactive / cost
}

var (
	treeRanges = []Range{
		times(0.2, 20), count(1, 6), times(0.05, 5), times(0.1, 10), times(0.02, 0.5), {Low: 0.02, High: 0.5},
	}
	landscapes = []landscape{
		{"beacon", []Range{times(0.2, 20), count(1, 10)}, func(v []float64) (quality, cost, reactive float64) {
			quality, _ = elections(v[0], v[1], 0.1, 3*v[0])
			return quality + 0.01*v[0], 1 / v[0], 0
		}},
		{"tree", treeRanges, func(v []float64) (quality, cost, reactive float64) { return tree(v, 0, 0) }},
		{"tree with hellos", slices.Concat(treeRanges, []Range{times(0.2, 20), count(1, 6)}),
			func(v []float64) (quality, cost, reactive float64) { return tree(v, v[6], v[7]) }},
	}
)

// best finds the least quality within a budget by brute force.
func (l landscape) best(budget float64) float64 {
	s, random := Search{Ranges: l.ranges}, rand.New(rand.NewPCG(1, 2))
	best, at := math.Inf(1), make([]float64, len(l.ranges))
	for try := range 6000 {
		point := slices.Clone(at)
		for i := range point {
			if point[i] += 0.03 * random.NormFloat64(); try < 3000 {
				point[i] = random.Float64()
			}
		}
		if quality, cost, _ := l.measure(s.values(point)); cost <= budget && quality < best {
			best, at = quality, s.point(s.values(point))
		}
	}
	return best
}

// excesses returns, for each seed and budget, how much worse the chosen setting truly is than the best.
func (l landscape) excesses(trials, seeds int) (sorted []float64) {
	budgets := []float64{0.5, 1, 2}
	bests := []float64{l.best(0.5), l.best(1), l.best(2)}
	for seed := range uint64(seeds) {
		noise := rand.New(rand.NewPCG(seed, 0))
		s := search(l.ranges, Goal{Budgets: budgets, Trials: trials, Seed: seed}, func(values []float64) Trial {
			quality, cost, reactive := l.measure(values)
			return Trial{
				Quality: quality * math.Exp(0.1*noise.NormFloat64()),
				Cost:    cost * math.Exp(0.2*reactive*noise.NormFloat64()), CostError: 0.25 * reactive * cost,
			}
		})
		for i, budget := range budgets {
			index, feasible := s.Best(budget)
			quality, _, _ := l.measure(s.Trials[index].Values)
			if !feasible {
				quality = 1
			}
			sorted = append(sorted, quality/bests[i]-1)
		}
	}
	slices.Sort(sorted)
	return sorted
}

// BenchmarkSearch reports how far the search ends from the best. Use it to judge a change to the search.
func BenchmarkSearch(b *testing.B) {
	for _, l := range landscapes {
		b.Run(l.name, func(b *testing.B) {
			var excesses []float64
			for b.Loop() {
				excesses = l.excesses(40, 12)
			}
			b.ReportMetric(100*excesses[len(excesses)/2], "%-median")
			b.ReportMetric(100*excesses[len(excesses)*9/10], "%-p90")
		})
	}
}
