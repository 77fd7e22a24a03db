package ring_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"electsim/campaign/simtest"
	"electsim/election"
)

var largest = election.Params{"elect": "largest"}

// spread is the least, the most and the total of a count over all rings of a size.
type spread struct{ least, most, total int }

func spreadOf(counts []int) spread {
	s := spread{least: slices.Min(counts), most: slices.Max(counts)}
	for _, count := range counts {
		s.total += count
	}
	return s
}

// These come from counting functions that send no message.
var overAllRings = map[string]map[int]spread{
	"lelann":              {5: {25, 25, 600}, 8: {64, 64, 322560}},
	"chang-roberts":       {5: {9, 15, 274}, 8: {15, 36, 109584}},
	"hirschberg-sinclair": {5: {49, 55, 1264}, 8: {64, 89, 403584}},
	"franklin":            {5: {20, 30, 640}, 8: {32, 64, 242176}},
	"peterson":            {5: {15, 25, 520}, 8: {24, 56, 201856}},
	"dolev-klawe-rodeh":   {5: {15, 25, 520}, 8: {24, 56, 201856}},
}

func TestCountsOverAllRingsOfEight(t *testing.T) {
	for name, want := range overAllRings {
		var counts []int
		eachRing(8, func(order []election.ID) { counts = append(counts, runBare(name, order, 0, largest).messages) })
		if got := spreadOf(counts); got != want[8] {
			t.Errorf("%s: %v, want %v", name, got, want[8])
		}
	}
}

func TestCountsOverAllRingsOfFiveInTheSimulator(t *testing.T) {
	var orders []string
	eachRing(5, func(order []election.ID) { orders = append(orders, strings.ReplaceAll(fmt.Sprint(order), " ", ", ")) })
	for name, want := range overAllRings {
		for _, elect := range []string{"largest", "smallest"} {
			var counts []int
			for _, run := range simtest.Run(t, fmt.Sprintf(`
algorithms: [{use: %s, params: {elect: %s}}]
duration: 60s
repetitions: 1
topology: {shape: ring}
radio: {model: ideal, delay: [1ms, 100ms]}
sweep: {topology.order: [%s]}`, name, elect, strings.Join(orders, ", "))) {
				counts = append(counts, electionMessages(run))
			}
			if got := spreadOf(counts); got != want[5] {
				t.Errorf("%s electing the %s: %v, want %v", name, elect, got, want[5])
			}
		}
	}
}

func electionMessages(run *simtest.Result) int {
	return int(run.Metrics["messages"] - run.Metrics["messages_announce"])
}

func TestChangRobertsAtItsBestAndWorst(t *testing.T) {
	order := ascending(20)
	best := runBare("chang-roberts", order, 0, largest).messages
	slices.Reverse(order)
	if worst := runBare("chang-roberts", order, 0, largest).messages; best != 39 || worst != 210 {
		t.Errorf("best %d and worst %d, want 39 and 210", best, worst)
	}
}

// eliminationRounds counts how often only the local maxima are kept before one id is left.
func eliminationRounds(order []election.ID) (rounds int) {
	for ; len(order) > 1; rounds++ {
		var maxima []election.ID
		for i, id := range order {
			if id > order[(i+1)%len(order)] && id > order[(i+len(order)-1)%len(order)] {
				maxima = append(maxima, id)
			}
		}
		order = maxima
	}
	return rounds
}

func hopsToLarger(order []election.ID) (total int) {
	for i, id := range order {
		hops := 1
		for order[(i+hops)%len(order)] < id {
			hops++
		}
		total += hops
	}
	return total
}

func TestCountsOfSingleRings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 2; n <= 100; n++ {
		order := ascending(n)
		random.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
		rounds := eliminationRounds(order)
		for name, want := range map[string]int{
			"chang-roberts": hopsToLarger(order), "franklin": 2 * n * (rounds + 1), "peterson": n * (2*rounds + 1),
		} {
			if got := runBare(name, order, 0, largest).messages; got != want {
				t.Errorf("%s on %v: %d messages, want %d", name, order, got, want)
			}
		}
	}
}

// The search climbs towards costly rings, which random ones are not.
func TestBurnsMeetsItsBoundOnCostlyRings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 3, 8, 16, 17, 32} {
		order, worst := ascending(n), 0
		for range 1500 {
			trial := slices.Clone(order)
			i, j := random.IntN(n), random.IntN(n)
			trial[i], trial[j] = trial[j], trial[i]
			if messages := runBare("burns", trial, 0, largest).messages; messages >= worst {
				order, worst = trial, messages
			}
		}
		if bound := 3*n*int(math.Ceil(math.Log2(float64(n)))) + n; worst > bound {
			t.Errorf("%d messages on %v, over the bound of %d", worst, order, bound)
		}
	}
}

// On 0, 1, 2, 3, worked out on paper: four probes and the reply to node 3; two hops back and
// their reply; then once round.
func TestBurnsOnAnAscendingRing(t *testing.T) {
	if got := runBare("burns", ascending(4), 0, largest).messages; got != 5+4+4 {
		t.Errorf("%d messages, want 13", got)
	}
}
