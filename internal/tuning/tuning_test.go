package tuning

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func search(ranges []Range, goal Goal, measure func(values []float64) Trial) *Search {
	s := &Search{Ranges: ranges}
	for round := 1; round <= Rounds; round++ {
		for _, values := range s.Propose(goal, round) {
			trial := measure(values)
			trial.Round, trial.Values = round, values
			s.Trials = append(s.Trials, trial)
		}
	}
	return s
}

// A heartbeat and hellos share the budget. Waiting out more beats is slower, but raises fewer false alarms.
var (
	timers = []Range{{Low: 0.1, High: 20}, {Low: 1, High: 8, Whole: true}, {Low: 0.1, High: 20}, {Low: 0.1, High: 10}}

	detector = func(v []float64) Trial {
		beat, missed, hello := v[0], v[1], v[2]
		return Trial{Quality: 0.01*beat*missed + 0.005*hello + math.Pow(0.1, missed), Cost: 1/beat + 1/hello}
	}
)

func TestFindsTheBestJustUnderEachBudget(t *testing.T) {
	goal := Goal{Budgets: []float64{0.5, 1, 2}, Trials: 40, Seed: 1}
	s := search(timers, goal, detector)
	if len(s.Trials) != goal.Trials {
		t.Errorf("%d trials", len(s.Trials))
	}
	for _, budget := range goal.Budgets {
		// Under 1/x + 1/y = B, the least of ax + by is (√a + √b)²/B.
		least := math.Inf(1)
		for missed := 1.0; missed <= 8; missed++ {
			least = min(least, math.Pow(math.Sqrt(0.01*missed)+math.Sqrt(0.005), 2)/budget+math.Pow(0.1, missed))
		}
		index, feasible := s.Best(budget)
		if best := s.Trials[index]; !feasible || best.Cost < 0.9*budget || best.Quality > 1.15*least {
			t.Errorf("budget %v: %+v, where %v is possible", budget, best, least)
		}
	}
	if again := search(timers, goal, detector); !reflect.DeepEqual(again, s) {
		t.Error("the same search went another way")
	}
}

func TestLeavesABudgetUnspentWhereSpendingHurts(t *testing.T) {
	s := search(timers[:1], Goal{Budgets: []float64{8}, Trials: 15}, func(v []float64) Trial {
		return Trial{Quality: v[0] + 1/v[0], Cost: 1 / v[0]}
	})
	if index, _ := s.Best(8); math.Abs(s.Trials[index].Values[0]-1) > 0.2 {
		t.Errorf("chose %+v, and the best period is 1", s.Trials[index])
	}
}

func TestFindsTheLeastCostWhereABudgetIsOutOfReach(t *testing.T) {
	s := search(timers, Goal{Budgets: []float64{0.01, 1}, Trials: 30}, detector)
	index, feasible := s.Best(0.01)
	if cheapest := s.Trials[index]; feasible || cheapest.Cost > 0.105 || !timers[0].AtEdge(cheapest.Values[0]) {
		t.Errorf("feasible: %v, with %+v; the least cost is 0.1", feasible, cheapest)
	}
}

func TestBest(t *testing.T) {
	s := Search{Trials: []Trial{
		{Failed: true}, {Quality: 1, Cost: 3}, {Quality: 2, Cost: 2, Unfinished: 1}, {Quality: 5, Cost: 2},
		{Quality: 5, Cost: 1.5},
	}}
	for budget, want := range map[float64]int{3: 1, 2: 4, 1.5: 4, 1: 4} {
		if index, feasible := s.Best(budget); index != want || feasible != (budget > 1) {
			t.Errorf("budget %v: trial %d, feasible %v", budget, index, feasible)
		}
	}
	if index, feasible := (&Search{Trials: s.Trials[:1]}).Best(1); index != -1 || feasible {
		t.Error("a failed trial was chosen")
	}
}

func TestACostThatVariesFromWorldToWorldNeedsRoom(t *testing.T) {
	s := Search{Trials: []Trial{{Quality: 1, Cost: 0.95, CostError: 0.1}, {Quality: 2, Cost: 0.99, CostError: 0.05}}}
	for budget, want := range map[float64]int{1.05: 0, 1: 1, 0.96: 0} {
		if index, feasible := s.Best(budget); index != want || !feasible {
			t.Errorf("budget %v: trial %d, feasible %v", budget, index, feasible)
		}
	}
}

func TestAnEndThatIsABoundIsNoEdge(t *testing.T) {
	r := Range{Low: 1, High: 8, Whole: true, LowIsBound: true}
	if r.AtEdge(1) || r.AtEdge(7) || !r.AtEdge(8) {
		t.Error(r.AtEdge(1), r.AtEdge(7), r.AtEdge(8))
	}
}

func TestSettingsAreNewShortAndInRangeWhateverTheFigures(t *testing.T) {
	kinds := []Range{{Low: 0.05, High: 30}, {Low: 1, High: 3, Whole: true}, {High: 1}, {Low: -2, High: 2, Whole: true}}
	figure := rapid.SampledFrom([]float64{0, 1e-9, 0.5, 1, 1, 7, 1e12})
	rapid.Check(t, func(t *rapid.T) {
		ranges := rapid.SliceOfN(rapid.SampledFrom(kinds), 0, 2).Draw(t, "ranges")
		goal := Goal{Budgets: []float64{1}, Trials: rapid.IntRange(1, 7).Draw(t, "trials")}
		var tried [][]float64
		search(ranges, goal, func(values []float64) Trial {
			if slices.ContainsFunc(tried, func(other []float64) bool { return slices.Equal(other, values) }) {
				t.Errorf("%v was tried before", values)
			}
			tried = append(tried, values)
			for i, value := range values {
				short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
				if r := ranges[i]; value != short || value < r.Low || value > r.High || r.Whole && value != math.Round(value) {
					t.Errorf("%v is no setting of %+v", value, r)
				}
			}
			return Trial{Failed: rapid.Bool().Draw(t, "fails"), Quality: figure.Draw(t, "q"), Cost: figure.Draw(t, "c")}
		})
		if len(tried) == 0 || len(tried) > goal.Trials {
			t.Errorf("%d trials", len(tried))
		}
	})
}
