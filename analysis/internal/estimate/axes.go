package estimate

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// NodesKey is the swept key that curves are drawn against when the user names none.
const NodesKey = "nodes"

// Axis is the points arranged along one swept key.
type Axis struct {
	Key string
	// Measure is empty, or options.Degree or options.Density when X holds that in place of the key's value.
	Measure string
	// Lines are the sets of points that differ in this key alone, in the order of X.
	Lines [][]*Point
	// X holds each point's number: the middle of an interval, the side of an area. It is nil when the values are names.
	X map[*Point]float64
}

func (s *Study) findAxes() {
	for _, key := range s.Table.Dimensions() {
		lines := lists.GroupBy(s.Points, func(p *Point) string { return s.Apart(p.Groups[0], key, options.AlgorithmKey) })
		if len(lines) < len(s.Points) {
			named := Axis{Key: key, Lines: lines}
			s.Axes = append(s.Axes, cmp.Or(named.numbered(func(p *Point) float64 { return p.number(key) }), &named))
		}
	}
	for _, first := range []string{NodesKey, s.Compare, s.Against} {
		if i := slices.IndexFunc(s.Axes, func(axis *Axis) bool { return axis.Key == first }); i > 0 {
			s.Axes = slices.Concat(s.Axes[i:i+1], s.Axes[:i], s.Axes[i+1:])
		}
	}
	if s.Axes == nil {
		return
	}
	s.MainAxis = s.Axes[0]
	if s.Against == options.Degree || s.Against == options.Density {
		// The area and the range change nothing but the density, so they go before the number of nodes.
		i := slices.IndexFunc(s.Axes, func(a *Axis) bool { return a.Key == "mobility.area" || a.Key == "radio.range" })
		s.MainAxis = cmp.Or(s.Axes[max(i, 0)].measured(s.Against), s.MainAxis)
	}
}

// numbered returns the axis with a number for each point, or nil if one has none or two of a line have the same.
func (a Axis) numbered(number func(*Point) float64) *Axis {
	lines := a.Lines
	a.X, a.Lines = map[*Point]float64{}, nil
	for _, line := range lines {
		seen := map[float64]bool{}
		for _, point := range line {
			x := number(point)
			if !isFinite(x) || seen[x] {
				return nil
			}
			a.X[point], seen[x] = x, true
		}
		inOrder := func(p, q *Point) int { return cmp.Compare(a.X[p], a.X[q]) }
		a.Lines = append(a.Lines, slices.SortedFunc(slices.Values(line), inOrder))
	}
	return &a
}

// measured returns the axis against the degree or the density of its points, or nil if those do not tell them apart.
func (a Axis) measured(measure string) *Axis {
	const squareKilometre = 1e6
	a.Measure = measure
	return a.numbered(func(point *Point) float64 {
		if measure == options.Density {
			return float64(point.Settings.Nodes) * squareKilometre / point.Area()
		}
		return Typical(point.Groups, "mean_degree")
	})
}

// Stated returns what a point says of a key that acts there.
func (p *Point) Stated(l lang.Lang, key string) (scenario.Stated, bool) {
	acting := p.Description.Acting(l)
	i := slices.IndexFunc(acting, func(stated scenario.Stated) bool { return stated.Key == key })
	if i < 0 {
		return scenario.Stated{}, false
	}
	return acting[i], true
}

// number is a point's value of a swept key, or NaN. That of a parameter or a fault is known by its label alone.
func (p *Point) number(key string) float64 {
	if stated, acts := p.Stated(lang.English, key); acts && stated.Numeric {
		return stated.Number
	}
	ends, _ := ReadLabel(p.Groups[0].Labels[key])
	if ends == nil {
		return math.NaN()
	}
	return (ends[0] + ends[len(ends)-1]) / 2
}

// ReadLabel reads a number, a time in seconds, or the two ends of an interval of those. It gives nil for a name.
func ReadLabel(label string) (ends []float64, isTime bool) {
	for word := range strings.SplitSeq(strings.Trim(label, "[]"), ",") {
		word = strings.TrimSpace(word)
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			time, err := units.ParseDuration(word)
			if err != nil {
				return nil, false
			}
			number, isTime = time.Seconds(), true
		}
		if len(ends) == 2 || !isFinite(number) {
			return nil, false
		}
		ends = append(ends, number)
	}
	return ends, isTime
}
