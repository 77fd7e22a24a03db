package tabular

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/internal/trace/internal/scan"
)

// guess is a reading that a table's first rows allow. It is offered in a refusal, and not acted on.
type guess struct {
	// meaning says what a row would be, and columns is the value of that key.
	meaning, columns string
}

func (g guess) String() string {
	return fmt.Sprintf("if a row is %s, set mobility.columns to %s", g.meaning, g.columns)
}

const edgeMeaning = "an edge of a fixed graph"

// GuessLayouts tries the orders of columns that public data sets have, and returns those that fit, the likeliest first.
func GuessLayouts(s Sample) []guess {
	if len(s) == 0 {
		return nil
	}
	var guesses []guess
	for _, c := range [][4]int{{0, 1, 2, 3}, {2, 3, 0, 1}} {
		if s.arePairs(c[0], c[1]) && s.areIntervals(c[2], c[3]) {
			columns := fmt.Sprintf("a=%d,b=%d,start=%d,end=%d", c[0]+1, c[1]+1, c[2]+1, c[3]+1)
			guesses = append(guesses, guess{"a contact between two nodes", columns})
		}
	}
	intervals := len(guesses) > 0
	guesses = append(guesses, s.guessPaths()...)
	if !intervals {
		guesses = append(guesses, s.guessSightings()...)
	}
	if len(guesses) == 0 || len(s[0]) <= 3 {
		guesses = append(guesses, s.guessFixedOrSingle()...)
	}
	return guesses
}

// guessSightings puts the time first or third, whichever leaves fewer nodes.
func (s Sample) guessSightings() []guess {
	var best []guess
	fewest := math.MaxInt
	for _, c := range [][3]int{{0, 1, 2}, {2, 0, 1}} {
		time, a, b := c[0], c[1], c[2]
		times := s.Numbers(time)
		recurring := s.distinct(a, b) < len(s)
		inScans := time == 0 && slices.IsSorted(times) && s.distinct(time) < len(s)
		nodes := len(s.names(a, b))
		if times == nil || !s.arePairs(a, b) || !recurring && !inScans || nodes >= fewest {
			continue
		}
		columns := fmt.Sprintf("time=%d,a=%d,b=%d", time+1, a+1, b+1)
		if !s.AllFilled(3, isLinkState) {
			columns += " and mobility.contact_step to " + s.ScanStep(time, 0).String()
		}
		best, fewest = []guess{{"a sighting of one node by another", columns}}, nodes
	}
	return best
}

// guessPaths returns the columns of node and time that give few nodes with short steps, and any that come close.
func (s Sample) guessPaths() (guesses []guess) {
	type layout struct {
		node, time, position int
		cost                 float64
	}
	var fitting []layout
	for _, l := range []layout{{1, 0, 2, 0}, {0, 1, 2, 0}, {0, 3, 1, 0}, {3, 0, 1, 0}} {
		nodes := s.distinct(l.node)
		if !s.all(l.node, IsID) || nodes == len(s) && !s.all(l.time, isDate) {
			continue
		}
		l.cost = s.pathLength(l.node, l.time, l.position) / float64(len(s)-nodes+1) * math.Sqrt(float64(nodes))
		if l.cost < math.Inf(1) {
			fitting = append(fitting, l)
		}
	}
	slices.SortStableFunc(fitting, func(a, b layout) int { return cmp.Compare(a.cost, b.cost) })
	for _, l := range fitting {
		if l.cost <= 10*fitting[0].cost {
			meaning := fmt.Sprintf("a position of the node in column %d", l.node+1)
			guesses = append(guesses, s.guessAxes(meaning, fmt.Sprintf("node=%d,time=%d,", l.node+1, l.time+1), l.position)...)
		}
	}
	return guesses
}

func (s Sample) guessFixedOrSingle() (guesses []guess) {
	if s.areEdges() {
		guesses = append(guesses, guess{edgeMeaning, "a=1,b=2"})
	}
	if s.all(0, IsID) && s.distinct(0) == len(s) && len(s[0]) <= 4 {
		guesses = append(guesses, s.guessAxes("a fixed node", "node=1,", 1)...)
	}
	for _, c := range [][2]int{{0, 1}, {3, 0}, {2, 0}} {
		if s.distinct(c[0]) > 1 && s.pathLength(-1, c[0], c[1]) < math.Inf(1) {
			return append(guesses, s.guessAxes("one node's position at a time", fmt.Sprintf("time=%d,", c[0]+1), c[1])...)
		}
	}
	if len(s[0]) == 2 {
		guesses = append(guesses, s.guessAxes("a fixed node", "", 0)...)
	}
	return guesses
}

// guessAxes names the two coordinates that begin in a column. Degrees may fit in either order.
func (s Sample) guessAxes(meaning, others string, column int) []guess {
	first, second := s.points(column)
	if first == nil || second == nil {
		return nil
	}
	offer := func(order, a, b string) guess {
		if s.AllFilled(column, isPoint) {
			return guess{meaning + order, fmt.Sprintf("%s%s%s=%d", others, a, b, column+1)}
		}
		return guess{meaning + order, fmt.Sprintf("%s%s=%d,%s=%d", others, a, column+1, b, column+2)}
	}
	var guesses []guess
	if looksLikeDegrees(first, 90) && looksLikeDegrees(second, 180) {
		guesses = append(guesses, offer(", latitude first", "lat", "lon"))
	}
	if looksLikeDegrees(first, 180) && looksLikeDegrees(second, 90) {
		guesses = append(guesses, offer(", longitude first", "lon", "lat"))
	}
	if guesses == nil {
		return []guess{offer("", "x", "y")}
	}
	return guesses
}

// pathLength returns how far the nodes travel, or infinity if their times do not run one way. A node of -1 is all rows.
func (s Sample) pathLength(node, time, position int) float64 {
	times := s.Numbers(time)
	x, y := s.points(position)
	if times == nil || x == nil || y == nil {
		return math.Inf(1)
	}
	length := 0.0
	// directions counts the steps that go back in time, stay, and go forward.
	var directions [3]int
	last := map[string]int{}
	for i, name := range s.cells(node) {
		if j, seen := last[name]; seen && (times[i] != times[j] || x[i] != x[j] || y[i] != y[j]) {
			length += math.Hypot(x[i]-x[j], y[i]-y[j])
			directions[1+cmp.Compare(times[i], times[j])]++
		}
		last[name] = i
	}
	if against := directions[1] + min(directions[0], directions[2]); against > len(s)/50 {
		return math.Inf(1)
	}
	return length
}

func (s Sample) names(a, b int) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(s.cells(a), s.cells(b)...))))
}

func (s Sample) arePairs(a, b int) bool {
	alike := s.all(a, looksNumeric) == s.all(b, looksNumeric)
	return alike && s.all(a, IsID) && s.all(b, IsID) && !slices.ContainsFunc(s, func(row []string) bool { return row[a] == row[b] })
}

func (s Sample) areIntervals(start, end int) bool {
	from, to := s.Numbers(start), s.Numbers(end)
	if from == nil || to == nil {
		return false
	}
	for i := range from {
		if to[i] < from[i] && to[i] != -1 {
			return false
		}
	}
	return true
}

// areEdges reports whether the first two columns name nodes again and again, as a graph does and coordinates do not.
func (s Sample) areEdges() bool {
	if len(s) < 2 || len(s[0]) > 3 || !s.arePairs(0, 1) || s.distinct(0, 1) < len(s)*9/10 {
		return false
	}
	names := s.names(0, 1)
	reused := len(names) <= len(s)+len(s)/4+1
	first, second := s.Numbers(0), s.Numbers(1)
	if first == nil || second == nil {
		return reused
	}
	span := max(slices.Max(first), slices.Max(second)) - min(slices.Min(first), slices.Min(second)) + 1
	return float64(len(names)) >= 0.9*span || reused && (slices.IsSorted(first) || len(s) == SampleRows)
}

func isLinkState(cell string) bool {
	_, known := LinkStates[strings.ToLower(cell)]
	return known && !scan.IsNumber(cell)
}
