// Package stats estimates and compares samples of independent runs.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the level of every test, and one minus the confidence of every interval.
const Alpha = 0.05

// Estimate is a sample's centre and its interval. What the sample is too small for is NaN.
type Estimate struct {
	N                int
	Value, Low, High float64
}

// HasInterval reports whether the sample was large enough for an interval.
func (e Estimate) HasInterval() bool { return !math.IsNaN(e.Low) }

func unknown(n int) Estimate { return Estimate{n, math.NaN(), math.NaN(), math.NaN()} }

// Mean returns the mean with Student's t interval, which needs two values.
func Mean(sample []float64) Estimate {
	e := unknown(len(sample))
	if e.N == 0 {
		return e
	}
	// Summing equal values rounds, which would give them a mean of their own and a spread.
	mean, deviation := sample[0], 0.0
	if slices.Min(sample) != slices.Max(sample) {
		mean, deviation = stat.MeanStdDev(sample, nil)
	}
	e.Value = mean
	if n := float64(e.N); n > 1 {
		margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-Alpha/2) * stat.StdErr(deviation, n)
		e.Low, e.High = mean-margin, mean+margin
	}
	return e
}

// Within cuts the interval to the values that are possible.
func (e Estimate) Within(low, high float64) Estimate {
	e.Low, e.High = max(e.Low, low), min(e.High, high)
	return e
}

// Width is half the interval as a share of the value. It is infinite when the interval is unknown or has no end.
func (e Estimate) Width() float64 {
	switch {
	case !e.HasInterval() || math.IsInf(e.High, 1):
		return math.Inf(1)
	case e.Low == e.High:
		return 0
	}
	return (e.High - e.Low) / 2 / math.Abs(e.Value)
}

// RunsFor estimates the size of a sample whose interval would have this Width, since intervals narrow with the
// square root of the size. It is NaN when the sample does not tell.
func (e Estimate) RunsFor(width float64) float64 {
	if math.IsInf(e.Width(), 1) {
		return math.NaN()
	}
	return max(LeastForMedian, math.Ceil(float64(e.N)*math.Pow(e.Width()/width, 2)))
}

// Proportion returns the mean of zeros and ones with Wilson's interval.
func Proportion(sample []float64) Estimate {
	e := unknown(len(sample))
	if e.N == 0 {
		return e
	}
	n, z := float64(e.N), distuv.UnitNormal.Quantile(1-Alpha/2)
	e.Value = stat.Mean(sample, nil)
	centre := (e.Value*n + z*z/2) / (n + z*z)
	margin := z * math.Sqrt(n*e.Value*(1-e.Value)+z*z/4) / (n + z*z)
	e.Low, e.High = centre-margin, centre+margin
	// Rounding would leave these ends a hair away from the value.
	if e.Value == 0 {
		e.Low = 0
	}
	if e.Value == 1 {
		e.High = 1
	}
	return e
}

// Skewed reports whether a sample has so long a tail that its mean's interval holds less often than it claims.
func Skewed(sample []float64) bool {
	const bound = 1
	return len(sample) > 2 && slices.Min(sample) != slices.Max(sample) && math.Abs(stat.Skew(sample, nil)) > bound
}

// LeastForMedian is the smallest sample whose median has an interval.
const LeastForMedian = 6

// Median returns the median with the narrowest pair of order statistics that holds the true
// median often enough whatever the distribution. Values may be +Inf.
func Median(sample []float64) Estimate {
	e := unknown(len(sample))
	if e.N == 0 {
		return e
	}
	sorted := slices.Sorted(slices.Values(sample))
	e.Value = (sorted[(e.N-1)/2] + sorted[e.N/2]) / 2
	below := distuv.Binomial{N: float64(e.N), P: 0.5}
	for k := 0; below.CDF(float64(k)) <= Alpha/2; k++ {
		e.Low, e.High = sorted[k], sorted[e.N-1-k]
	}
	return e
}
