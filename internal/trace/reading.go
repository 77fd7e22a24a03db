package trace

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// reading is what the files of a trace have said so far, in their own times and coordinates.
type reading struct {
	spec   mobility.Spec
	files  []file
	format format
	reader reader
	// table is the layout of the file being read, if that is a table.
	table *tabular.Table
	dates scan.DateParser

	nodes   map[string]*node
	samples int
	// links are set by a contact trace, between indices of sortedNodes.
	links []mobility.LinkChange

	// end is when the trace ends. Unless endStated, later samples move it.
	end       time.Duration
	endStated bool
	// calendar means that times count from 1970; degrees, that X is longitude and Y latitude.
	calendar, degrees bool
	// sampled means that the format has a node exist only from its first sample to its last.
	sampled bool
	// assumedTimeUnit and assumedMetres mean that nothing said what a table's times, or its lengths, are in.
	assumedTimeUnit, assumedMetres bool
	// shared means that the samples and links serve several worlds, and must not be changed.
	shared bool
	// knownStill becomes the Trace's.
	knownStill bool

	remarks
}

type node struct {
	name string
	// index counts the nodes in the order that the files name them.
	index   int32
	samples []mobility.Waypoint
	// gaps are the times of the samples before which the node was away.
	gaps []time.Duration
	// presence, if not nil, is what the files say outright.
	presence []mobility.Span
}

// node returns the node of a name, which is new if the name is.
func (r *reading) node(name string) (*node, error) {
	if n := r.nodes[name]; n != nil {
		return n, nil
	}
	switch {
	case name == "":
		return nil, fmt.Errorf("the node has no name")
	case len(name) > maxNameBytes:
		return nil, fmt.Errorf("the node's name %s is longer than the limit of %d bytes", scan.Quote(name), maxNameBytes)
	case strings.ContainsRune(name, unicode.ReplacementChar):
		return nil, fmt.Errorf("the node's name %s is not UTF-8; save the file as UTF-8", scan.Quote(name))
	case strings.ContainsFunc(name, unicode.IsControl):
		return nil, fmt.Errorf("the node's name %s holds a control character", scan.Quote(name))
	case len(r.nodes) == maxNodes:
		return nil, fmt.Errorf("the trace has more than the limit of %d nodes", maxNodes)
	}
	// The name may be a slice of a long line.
	n := &node{name: strings.Clone(name), index: int32(len(r.nodes))}
	r.nodes[n.name] = n
	return n, nil
}

func (r *reading) add(n *node, at time.Duration, position mobility.Point) error {
	n.samples = append(n.samples, mobility.Waypoint{At: at, Point: position})
	return r.countSample()
}

// addNamed adds a sample, with its coordinates as they are written, to the node of a name.
func (r *reading) addNamed(name string, at time.Duration, coordinates ...string) error {
	position, err := scan.ParsePoint(coordinates...)
	if err != nil {
		return err
	}
	n, err := r.node(name)
	if err != nil {
		return err
	}
	return r.add(n, at, position)
}

// jumpWhere has the node wait, and then jump, over each leg that it did not travel.
func (n *node) jumpWhere(jumps func(from, to mobility.Waypoint) bool) {
	path := make([]mobility.Waypoint, 0, len(n.samples))
	for i, sample := range n.samples {
		if i > 0 && jumps(n.samples[i-1], sample) {
			path = append(path, mobility.Waypoint{At: sample.At, Point: n.samples[i-1].Point})
		}
		path = append(path, sample)
	}
	n.samples = path
}

func (r *reading) countSample() error {
	if r.samples++; r.samples > mobility.MaxWaypoints {
		return fmt.Errorf("the trace has more than the limit of %d samples", mobility.MaxWaypoints)
	}
	return nil
}

// compact lets go of what only the reading of the files needed.
func (r *reading) compact() {
	r.reader, r.table = nil, nil
	for _, n := range r.nodes {
		n.samples = slices.Clone(n.samples)
	}
}

func (r *reading) sortedNodes() []*node {
	nodes := make([]*node, 0, len(r.nodes))
	for _, n := range r.nodes {
		nodes = append(nodes, n)
	}
	slices.SortFunc(nodes, func(a, b *node) int { return naturalCompare(a.name, b.name) })
	return nodes
}

// naturalCompare orders runs of digits by their value, so that veh2 comes before veh10.
func naturalCompare(a, b string) int {
	const digits = "0123456789"
	for x, y := a, b; x != "" || y != ""; {
		restX, restY := strings.TrimLeft(x, digits), strings.TrimLeft(y, digits)
		if restX == x || restY == y {
			if x == "" || y == "" || x[0] != y[0] {
				return strings.Compare(x, y)
			}
			x, y = x[1:], y[1:]
			continue
		}
		numberX, numberY := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		if len(numberX) != len(numberY) {
			return len(numberX) - len(numberY)
		}
		if numberX != numberY {
			return strings.Compare(numberX, numberY)
		}
		x, y = restX, restY
	}
	return strings.Compare(a, b)
}

// checkDates refuses dates whose order is still open.
func (r *reading) checkDates() error {
	if date := r.dates.Doubt(); date != "" {
		return r.errorf("the date %s is ambiguous; set mobility.dates to %s or %s",
			scan.Quote(date), mobility.DayFirst, mobility.MonthFirst)
	}
	if r.dates.Order != "" {
		r.notef("dates are read as %s", r.dates.Order)
	}
	return nil
}

// readRows calls handle with the cells of every whole row of a file's table.
func (r *reading) readRows(in *scan.Input, handle func(cells []string) error) error {
	t := r.table
	above := strings.SplitN(in.Head, "\n", t.FirstLine)[:t.FirstLine-1]
	isTitle := func(line string) bool { return strings.TrimSpace(line) != "" && !tabular.IsComment(line) }
	if slices.ContainsFunc(above, isTitle) {
		r.notef("the table begins on line %d; what is above is taken for a title", t.FirstLine)
	}
	r.notef("the columns are %v", t.Columns)
	return t.EachWholeRow(in, handle)
}
