package trace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/spreadsheet"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// checkedCells is how much of a file is searched for a column that names its nodes.
const checkedCells = 100_000

// csvReader reads tables with one position to a row: logs, and placements, which have no times.
type csvReader struct {
	*reading
	times    tableTimes
	evidence unitEvidence
	// inDegrees and inMetres say what headings or keys have stated.
	inDegrees, inMetres bool
	// snapshots and isPerson are for SUMO's own CSV, where a node exists only while it is listed.
	snapshots []time.Duration
	isPerson  map[string]bool
	unplaced  tally
}

func newCSVReader(r *reading) reader {
	return &csvReader{reading: r, times: newTableTimes(r), isPerson: map[string]bool{}}
}

// csvFile is the state of one file.
type csvFile struct {
	*csvReader
	*tabular.Table
	in   *scan.Input
	axes []axis
	sumo bool
	// only is the node of a file that has no node column.
	only      *node
	firstRows []placedRow
}

func (r *csvReader) read(in *scan.Input) error {
	f := &csvFile{csvReader: r, Table: r.table, in: in, sumo: isSUMO(r.table)}
	in.Line = f.FirstLine
	if err := f.findAxes(); err != nil {
		return in.At(err)
	}
	r.times.beginTable()
	if f.sumo {
		r.sampled = true
		r.notef("it is SUMO's, so a node is present while it is listed")
	}
	row := f.row
	if !f.Columns.Has("time") {
		row, r.knownStill = f.fixedRow, true
	}
	if err := r.readRows(in, row); err != nil {
		return err
	}
	return f.checkNodes()
}

func (f *csvFile) row(cells []string) error {
	at, err := f.times.parse(cells, "time")
	if err != nil {
		return err
	}
	if f.sumo {
		cells = f.sumoRow(cells, at)
	}
	position, placed, err := f.position(cells)
	if err != nil {
		return err
	}
	if !placed {
		// SUMO writes such a row for a time at which nobody is about.
		if !f.sumo || len(cells) > 1 {
			f.unplaced.add(f.in.Place())
		}
		return nil
	}
	n, err := f.rowNode(cells)
	if err != nil {
		return err
	}
	last := len(n.samples) - 1
	if f.times.timeKind == scan.ClockTime && last >= 0 && n.samples[last].At-at > 12*time.Hour {
		return errors.New("the time of day goes back by more than 12 hours; if the log passes midnight, add the date")
	}
	speed, _ := scan.ParseNumber("", strings.Replace(cmp.Or(f.Cell(cells, "speed"), "0"), ",", ".", 1))
	f.evidence.addSpeed(speed)
	if len(f.firstRows)*f.Width < checkedCells {
		f.firstRows = append(f.firstRows, placedRow{n, slices.Clone(cells), mobility.Waypoint{At: at, Point: position}})
	}
	return f.add(n, at, position)
}

func (f *csvFile) rowNode(cells []string) (n *node, err error) {
	if f.Columns.Has("node") {
		return f.node(nodeName(f.Cell(cells, "node")))
	}
	if f.only == nil {
		f.only, err = f.newNode(stem(f.in.Path))
		f.notef("there is no node column, so each file is one node; mobility.columns can name one")
	}
	return f.only, err
}

// fixedRow places a node. With no node column, the rows are numbered from 0.
func (f *csvFile) fixedRow(cells []string) error {
	name := strconv.Itoa(len(f.nodes))
	if f.Columns.Has("node") {
		name = nodeName(f.Cell(cells, "node"))
	}
	if slices.Contains([]string{"total", "sum", "mean", "average"}, strings.ToLower(name)) {
		return fmt.Errorf("%s looks like a spreadsheet's summary and not a node; remove the row, or rename the node",
			scan.Quote(name))
	}
	if f.nodes[name] != nil {
		return fmt.Errorf("node %s is placed twice; if the nodes move, give the time's column in mobility.columns", name)
	}
	position, placed, err := f.position(cells)
	if err != nil {
		return err
	}
	if !placed {
		return fmt.Errorf("node %s has no position", name)
	}
	n, err := f.node(name)
	if err != nil {
		return err
	}
	return f.add(n, 0, position)
}

func (r *csvReader) finish() error {
	kind := r.times.timeKind
	r.calendar = kind != "" && kind != scan.NumericTime && (kind != scan.ClockTime || r.snapshots == nil)
	if err := cmp.Or(r.times.settle(), r.checkRowNumbers()); err != nil {
		return err
	}
	r.sortSamples()
	r.warnOfSimilarNames()
	if len(r.files) == 1 && r.snapshots != nil {
		r.markMissedSteps(r.snapshots)
	}
	r.warnOf(r.unplaced, lang.Text("a row has no position, and is left out (%v)"))
	if r.spec.Degrees == nil && r.inDegrees != r.inMetres {
		r.degrees = r.inDegrees
	} else if err := r.chooseUnit(r.evidence); err != nil {
		return err
	}
	r.assumedMetres = !r.degrees && !r.inMetres && r.snapshots == nil
	r.assumedTimeUnit = r.assumedTimeUnit && r.snapshots == nil
	return nil
}

// nodeName undoes what writers do to a name.
func nodeName(cell string) string {
	name := norm.NFC.String(cell)
	// Writing puts an apostrophe before a name that looks like a formula.
	if bare, guarded := strings.CutPrefix(name, "'"); guarded && spreadsheet.Text(bare) == name {
		return bare
	}
	// NumPy and MATLAB write 12 as 1.2000000e+01.
	if strings.Contains(name, ".") && (strings.Contains(name, "e+") || strings.Contains(name, "E+")) {
		value, err := strconv.ParseFloat(name, 64)
		if err == nil && value == math.Trunc(value) && math.Abs(value) < 1e7 {
			return strconv.Itoa(int(value))
		}
	}
	return name
}
