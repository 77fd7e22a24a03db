package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"electsim/internal/lang"
)

// How many times its smallest value the largest must be for an axis to turn logarithmic.
const (
	logSpanX       = 30
	logSpanY       = 100
	logSpanScatter = 10
)

// axis is a range with its ticks.
type axis struct {
	min, max float64
	log      bool
	ticks    []plot.Tick
}

// apply makes a plot's axis run from 0 to 1. On a logarithmic scale of its own, the plot would
// shrink to make room for a title that it takes to stand near the top.
func (a axis) apply(to *plot.Axis) {
	ticks := slices.Clone(a.ticks)
	for i := range ticks {
		ticks[i].Value = a.share(ticks[i].Value)
	}
	to.Min, to.Max, to.Tick.Marker = 0, 1, plot.ConstantTicks(ticks)
}

// share says how far along the axis a value lies, from 0 to 1.
func (a axis) share(value float64) float64 {
	if a.log {
		return math.Log(a.clamp(value)/a.min) / math.Log(a.max/a.min)
	}
	return (a.clamp(value) - a.min) / (a.max - a.min)
}

func (a axis) clamp(value float64) float64 { return min(max(value, a.min), a.max) }

// yAxis covers all the panels of a quantity.
func (f *Figure) yAxis(quantity Quantity) axis {
	if f.Kind == Steps || f.Kind == Stacked {
		return linearAxis(f.Lang, 0, quantity.Ceiling)
	}
	var points []Point
	for _, panel := range f.Panels {
		if panel.Y == quantity {
			points = append(points, panel.points()...)
		}
	}
	switch f.Kind {
	case Ratios:
		return ratioAxis(f.Lang, points)
	case Scatter:
		return valueAxis(f.Lang, points, quantity.Ceiling, logSpanScatter)
	}
	return valueAxis(f.Lang, points, quantity.Ceiling, logSpanY)
}

// ratioAxis is logarithmic, and has room on both sides of 1.
func ratioAxis(l lang.Lang, points []Point) axis {
	low, high := 0.9, 1.1
	for _, p := range points {
		for _, value := range []float64{p.Y, p.Low, p.High} {
			if value > 0 && isFinite(value) {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	return logAxis(l, low, high)
}

// valueAxis includes 0 or is logarithmic, so that no difference looks larger than it is.
func valueAxis(l lang.Lang, points []Point, ceiling, logSpan float64) axis {
	// headroom keeps the values clear of the edge, where those that never came are drawn.
	const headroom = 1.15
	least, leastBound, most, bottom, top := math.Inf(1), math.Inf(1), 0.0, 0.0, 0.0
	for _, p := range points {
		if isFinite(p.Y) {
			least, most = min(least, p.Y), max(most, p.Y)
		}
		for _, value := range []float64{p.Y, p.Low, p.High} {
			if isFinite(value) {
				bottom, top = min(bottom, value), max(top, value)
			}
			if value > 0 {
				leastBound = min(leastBound, value)
			}
		}
	}
	if slices.ContainsFunc(points, func(p Point) bool { return math.IsInf(p.Y, 1) }) {
		top *= headroom
	}
	if ceiling > 0 {
		top = min(top, ceiling)
	}
	if least > 0 && most > least*logSpan {
		return logAxis(l, min(least*0.9, max(leastBound, least/logSpanY)), top)
	}
	return linearAxis(l, bottom, top)
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (f *Figure) xAxis() axis {
	if f.Kind == Scatter {
		var across []Point
		for _, p := range f.Points() {
			// The second point leaves room for the label.
			across = append(across, Point{Y: p.X, Low: p.XLow, High: p.XHigh}, Point{Y: p.X * 1.15})
		}
		return valueAxis(f.Lang, across, 0, logSpanScatter)
	}
	var xs []float64
	for _, p := range f.Points() {
		xs = append(xs, p.X)
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	if f.Kind == Steps {
		// A step at 0 stands on the left edge of a logarithmic axis.
		if positive := slices.DeleteFunc(slices.Clone(xs), func(x float64) bool { return x <= 0 }); isWide(positive) {
			return logAxis(f.Lang, positive[0]*0.9, xs[len(xs)-1])
		}
		return linearAxis(f.Lang, 0, slices.Max(append(xs, 0)))
	}
	return sweepAxis(f.Lang, xs, cmp.Or(f.XScale, 1))
}

func isWide(sorted []float64) bool {
	return len(sorted) > 0 && sorted[0] > 0 && sorted[len(sorted)-1] > sorted[0]*logSpanX
}

// sweepAxis has a tick at each swept value when there are few, and room for the outer error bars.
func sweepAxis(l lang.Lang, xs []float64, scale float64) axis {
	const mostTicks, margin, leastApart = 12, 0.06, 0.08
	first, last := xs[0], xs[len(xs)-1]
	if len(xs) > mostTicks {
		a := linearAxis(l, first*scale, last*scale)
		a.min /= scale
		for i := range a.ticks {
			a.ticks[i].Value /= scale
		}
		a.min, a.max = min(a.min, first-(last-first)*margin/2), last+(last-first)*margin/2
		a.ticks = slices.DeleteFunc(a.ticks, func(tick plot.Tick) bool { return tick.Value > a.max })
		return a
	}
	a := axis{min: first - (last-first)*margin, max: last + (last-first)*margin, log: isWide(xs)}
	if a.log {
		a.min, a.max = first/math.Pow(last/first, margin), last*math.Pow(last/first, margin)
	} else if first == last {
		a.min, a.max = first-1, last+1
	}
	labelled := math.Inf(-1)
	for _, x := range xs {
		tick := plot.Tick{Value: x}
		if place := a.share(x); place-labelled >= leastApart {
			tick.Label, labelled = l.Exact(lang.Rounded(x*scale)), place
		}
		a.ticks = append(a.ticks, tick)
	}
	return a
}

// linearAxis covers a range with at most six steps of 1, 2 or 5 times a power of ten.
func linearAxis(l lang.Lang, low, high float64) axis {
	const mostSteps = 6
	if high <= low {
		high = low + 1
	}
	power := math.Floor(math.Log10((high - low) / mostSteps))
	var step float64
	for _, factor := range []float64{1, 2, 5, 10} {
		if step = factor * math.Pow(10, power); step*mostSteps >= high-low {
			break
		}
	}
	first, last := math.Floor(low/step), math.Ceil(high/step)
	a := axis{min: first * step, max: last * step}
	for i := first; i <= last; i++ {
		a.ticks = append(a.ticks, plot.Tick{Value: i * step, Label: l.Fixed(i*step, lang.DecimalsFor(step, 1))})
	}
	return a
}

// logAxis covers a range from one round value to another. It labels 1, 2 and 5 of each decade where there is room.
func logAxis(l lang.Lang, low, high float64) axis {
	const mostLabels = 8
	var round []float64
	for power := int(math.Floor(math.Log10(low))) - 1; len(round) == 0 || round[len(round)-1] < high; power++ {
		round = append(round, 2*math.Pow10(power), 5*math.Pow10(power), math.Pow10(power+1))
	}
	for round[1] <= low {
		round = round[1:]
	}
	round = round[:1+slices.IndexFunc(round, func(value float64) bool { return value >= high })]
	a := axis{min: round[0], max: round[len(round)-1], log: true}
	every := 1 + len(round)/(3*mostLabels)
	for _, value := range round {
		tick := plot.Tick{Value: value}
		power := math.Round(math.Log10(value))
		isDecade := math.Abs(math.Log10(value)-power) < 1e-9
		if len(round) <= mostLabels || isDecade && int(power)%every == 0 {
			tick.Label = l.Digits(value, 1)
		}
		a.ticks = append(a.ticks, tick)
	}
	return a
}
