package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// ExactPairs is the most non-zero differences for which Wilcoxon's p is exact.
const ExactPairs = 50

// Test is the outcome of a two-sided test.
type Test struct {
	P float64
	// Sign is the side that the ranks lean to: -1, 0 or 1.
	Sign int
}

// Difference subtracts values that may be +Inf. Two such values tie.
func Difference(a, b float64) float64 {
	if a == b {
		return 0
	}
	return a - b
}

// Wilcoxon is the signed-rank test of paired differences. Zeros are dropped and ties share their
// mid-rank. Infinite differences tie with each other, above all the rest.
// P is NaN without differences, and 1 when all are zero.
func Wilcoxon(differences []float64) Test {
	if len(differences) == 0 {
		return Test{P: math.NaN()}
	}
	ranks, positive := doubledRanks(differences)
	total := 0
	for _, rank := range ranks {
		total += rank
	}
	tail := exactTail
	if len(ranks) > ExactPairs {
		tail = normalTail
	}
	return Test{P: min(1, 2*tail(ranks, min(positive, total-positive))), Sign: cmp.Compare(2*positive, total)}
}

// doubledRanks ranks the non-zero differences by size, and sums the ranks of the positive ones.
// Doubling keeps mid-ranks whole.
func doubledRanks(differences []float64) (ranks []int, positive int) {
	sorted := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	slices.SortFunc(sorted, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	for first, end := 0, 0; first < len(sorted); first = end {
		for end = first + 1; end < len(sorted) && math.Abs(sorted[end]) == math.Abs(sorted[first]); {
			end++
		}
		rank := first + 1 + end
		for _, difference := range sorted[first:end] {
			ranks = append(ranks, rank)
			if difference > 0 {
				positive += rank
			}
		}
	}
	return ranks, positive
}

// exactTail is the share of all ways to sign the ranks in which the positive ones sum to at most limit.
func exactTail(ranks []int, limit int) float64 {
	ways := make([]float64, limit+1)
	ways[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	return math.Ldexp(floats.Sum(ways), -len(ranks))
}

// normalTail approximates exactTail. Taking the variance from the ranks themselves allows for ties.
func normalTail(ranks []int, limit int) float64 {
	var mean, variance float64
	for _, rank := range ranks {
		half := float64(rank) / 2
		mean += half
		variance += half * half
	}
	return distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.CDF(float64(limit))
}

// LeastP is the smallest p that Wilcoxon's exact test can give for this many pairs.
func LeastP(pairs int) float64 { return min(1, math.Ldexp(2, -pairs)) }

// PairsToPass is the fewest pairs with which one of so many tests can survive Holm's correction.
func PairsToPass(tests int) int {
	pairs := 1
	for float64(tests)*LeastP(pairs) >= Alpha {
		pairs++
	}
	return pairs
}

// Holm corrects a family of p-values for their number. A NaN stays, and does not count.
func Holm(family []float64) []float64 {
	var order []int
	for i, p := range family {
		if !math.IsNaN(p) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(family[a], family[b]) })
	corrected, floor := slices.Clone(family), 0.0
	for place, i := range order {
		floor = max(floor, min(1, float64(len(order)-place)*family[i]))
		corrected[i] = floor
	}
	return corrected
}
