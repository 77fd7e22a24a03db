package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func sequence(n int, term func(i int) int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(term(i))
	}
	return values
}

// The references are SciPy 1.10.1's t.interval(0.95, n-1, mean, sem).
func TestMeanAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		sample          []float64
		mean, low, high float64
	}{
		{[]float64{57, 61}, 59, 33.58759052713581, 84.4124094728642},
		{[]float64{0.12, 0.09, 1.73, 0.11, 0.1, 0.31, 2.4, 0.08, 0.13, 0.1}, 0.517, -0.07932196304180972, 1.1133219630418099},
		{sequence(30, func(i int) int { return i*37%101 + 1e9 }), 1000000048.3333334, 1000000037.2826811, 1000000059.3839856},
	} {
		got := Mean(c.sample)
		if !(math.Abs(got.Value-c.mean) < 1e-6 && math.Abs(got.Low-c.low) < 1e-6 && math.Abs(got.High-c.high) < 1e-6) {
			t.Errorf("Mean(%v) = %+v, want %v in [%v, %v]", c.sample, got, c.mean, c.low, c.high)
		}
	}
}

func TestMeanOfFewOrEqualValues(t *testing.T) {
	if got := Mean(nil); got.N != 0 || !math.IsNaN(got.Value) || got.HasInterval() {
		t.Errorf("no values give %+v", got)
	}
	if got := Mean([]float64{3}); got.Value != 3 || got.HasInterval() {
		t.Errorf("one value gives %+v", got)
	}
	if got := Mean([]float64{0.1, 0.1, 0.1}); got != (Estimate{3, 0.1, 0.1, 0.1}) {
		t.Errorf("equal values give %+v", got)
	}
}

// On paper: of 10 values, at most one lies below the median with probability 11/1024, and at most
// two with 56/1024, which is over 2.5%. Of 5, none does with 1/32, which is over it too.
func TestMedianTakesOrderStatistics(t *testing.T) {
	descending := func(n int) []float64 { return sequence(n, func(i int) int { return n - i }) }
	for _, want := range []Estimate{{6, 3.5, 1, 6}, {10, 5.5, 2, 9}, {100, 50.5, 40, 61}} {
		if got := Median(descending(want.N)); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if got := Median(descending(5)); got.Value != 3 || got.HasInterval() {
		t.Errorf("five values give %+v", got)
	}
}

// The references are SciPy 1.10.1's wilcoxon, or with ties or zeros its exhaustive permutation_test.
func TestWilcoxonAgreesWithSciPy(t *testing.T) {
	thirdNegative := func(i int) int {
		if (i+1)%3 == 0 {
			return -i - 1
		}
		return i + 1
	}
	for name, c := range map[string]struct {
		differences []float64
		p           float64
	}{
		"exact":             {[]float64{1.5, -0.4, 2.2, 3.1, -0.9, 4.7, 0.6, 5.3, 2.8, -1.1}, 0.048828125},
		"ties":              {[]float64{2, 2, -2, 3, 3, 5, -1, 1, 4, 4, 4, 6}, 0.00634765625},
		"zeros":             {[]float64{0, 0, 3, -1, 2, 0, 5, 4, 4, -2}, 0.09375},
		"all tied":          {slices.Repeat([]float64{7}, 8), 0.0078125},
		"last exact":        {sequence(50, thirdNegative), 0.02616696817119646},
		"first approximate": {sequence(51, thirdNegative), 0.055852182035584695},
		"approximate, ties": {sequence(80, func(i int) int { return i*7%11 - 4 }), 0.01219151004275353},
	} {
		if got := Wilcoxon(c.differences); !(math.Abs(got.P-c.p) < 1e-12) || got.Sign != 1 {
			t.Errorf("%s: got %+v, want p = %v and a positive sign", name, got, c.p)
		}
	}
}

func TestWilcoxonWithNothingToRank(t *testing.T) {
	if got := Wilcoxon([]float64{0, 0}); got != (Test{P: 1}) {
		t.Errorf("zeros give %+v", got)
	}
	if got := Wilcoxon(nil); !math.IsNaN(got.P) {
		t.Errorf("no pairs give %+v", got)
	}
}

func TestWilcoxonEqualsTryingEverySigning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn := rapid.SliceOfN(rapid.SampledFrom([]float64{-3, -2, -1, 1, 2, 3, 4}), 1, 9).Draw(t, "differences")
		signedRanks := func(flips int) (sum float64) {
			for i, d := range drawn {
				rank := 0.5
				for _, other := range drawn {
					if math.Abs(other) < math.Abs(d) {
						rank++
					} else if math.Abs(other) == math.Abs(d) {
						rank += 0.5
					}
				}
				sum += math.Copysign(rank, d) * float64(1-2*(flips>>i&1))
			}
			return math.Abs(sum)
		}
		extreme, observed := 0.0, signedRanks(0)
		for flips := range 1 << len(drawn) {
			if signedRanks(flips) >= observed {
				extreme++
			}
		}
		if got, want := Wilcoxon(append(drawn, 0)).P, math.Ldexp(extreme, -len(drawn)); got != want ||
			got < LeastP(len(drawn)) {
			t.Fatalf("p = %v, want %v", got, want)
		}
	})
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.04, math.NaN(), 0.01, 0.03, 0.6, 0.7})
	for i, want := range []float64{0.12, math.NaN(), 0.05, 0.12, 1, 1} {
		if math.IsNaN(want) != math.IsNaN(got[i]) || math.Abs(got[i]-want) > 1e-15 {
			t.Errorf("corrected p %d is %v, want %v", i, got[i], want)
		}
	}
}
