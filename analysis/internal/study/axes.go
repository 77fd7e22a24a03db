package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// NodesKey is the swept key that curves are drawn against when the user names none.
const NodesKey = "nodes"

// Axis is the points arranged along one swept key.
type Axis struct {
	Key string
	// Measure is empty, or Degree or Density when X holds that in place of the key's value.
	Measure string
	// Lines are the sets of points that differ in this key alone, in the order of X.
	Lines [][]*Point
	// X holds each point's number: the middle of an interval, the side of an area. It is nil when the values are names.
	X map[*Point]float64
}

func (s *Study) findAxes() []*Axis {
	var axes []*Axis
	for _, key := range Dimensions(s.Set) {
		lines := Split(s.Points, func(point *Point) string { return s.Apart(point.Groups[0], key, AlgorithmKey) })
		if len(lines) == len(s.Points) {
			continue
		}
		axis := Axis{Key: key, Lines: lines}.numbered(func(point *Point) float64 { return s.number(point, key) })
		if axis == nil {
			axis = &Axis{Key: key, Lines: lines}
		}
		axes = append(axes, axis)
	}
	for _, first := range []string{NodesKey, s.Compare, s.Against} {
		if i := slices.IndexFunc(axes, func(axis *Axis) bool { return axis.Key == first }); i > 0 {
			axes = slices.Concat(axes[i:i+1], axes[:i], axes[i+1:])
		}
	}
	return axes
}

// numbered returns the axis with a number for each point, or nil if one has none or two of a line have the same.
func (a Axis) numbered(number func(*Point) float64) *Axis {
	lines := a.Lines
	a.X, a.Lines = map[*Point]float64{}, nil
	for _, line := range lines {
		seen := map[float64]bool{}
		for _, point := range line {
			x := number(point)
			if math.IsNaN(x) || math.IsInf(x, 0) || seen[x] {
				return nil
			}
			a.X[point], seen[x] = x, true
		}
		inOrder := func(p, q *Point) int { return cmp.Compare(a.X[p], a.X[q]) }
		a.Lines = append(a.Lines, slices.SortedFunc(slices.Values(line), inOrder))
	}
	return &a
}

// Measured returns the axis against the Degree or the Density of its points, or nil if those do not tell them apart.
func (a Axis) Measured(measure string) *Axis {
	a.Measure = measure
	return a.numbered(func(point *Point) float64 {
		if measure == Density {
			return density(point.Settings)
		}
		return Typical(point.Groups, "mean_degree")
	})
}

// MainAxis is what the main curves are drawn against, or nil when nothing varies.
func (s *Study) MainAxis() *Axis {
	if len(s.Axes) == 0 {
		return nil
	}
	if s.Against != Degree && s.Against != Density {
		return s.Axes[0]
	}
	// The area and the range change nothing but the density, so they go before the number of nodes.
	i := max(0, slices.IndexFunc(s.Axes, (*Axis).SetsDensity))
	return cmp.Or(s.Axes[i].Measured(s.Against), s.Axes[0])
}

// SetsDensity reports whether the axis spreads the same nodes more or less thinly.
func (a *Axis) SetsDensity() bool { return a.Key == "mobility.area" || a.Key == "radio.range" }

// density is in nodes per square kilometre, or NaN.
func density(settings scenario.Settings) float64 {
	if settings.Mobility == nil || len(settings.Mobility.Area) < 2 {
		return math.NaN()
	}
	return float64(settings.Nodes) * 1e6 / (settings.Mobility.Area[0] * settings.Mobility.Area[1])
}

// Stated returns what a point says of a key that acts there.
func (p *Point) Stated(l lang.Lang, key string) (scenario.Stated, bool) {
	acting := p.Describe().Acting(l)
	i := slices.IndexFunc(acting, func(stated scenario.Stated) bool { return stated.Key == key })
	if i < 0 {
		return scenario.Stated{}, false
	}
	return acting[i], true
}

// number is a point's value of a swept key, or NaN. That of a parameter or a fault is known by its label alone.
func (s *Study) number(point *Point, key string) float64 {
	if stated, acts := point.Stated(lang.English, key); acts && stated.Numeric {
		return stated.Number
	}
	ends, _ := ReadLabel(s.Value(point.Groups[0], key))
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
		if len(ends) == 2 || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, false
		}
		ends = append(ends, number)
	}
	return ends, isTime
}

// IsParameter reports whether a swept key is a parameter of algorithms, and which.
func IsParameter(key string) (name string, ok bool) {
	_, name, ok = strings.Cut(key, "params.")
	return name, ok
}

// GroupsAlong returns one algorithm's groups at these points.
func GroupsAlong(points []*Point, label string) []*Group {
	var groups []*Group
	for _, point := range points {
		if group := point.Group(label); group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}
