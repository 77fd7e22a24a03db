package tabular

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// The kinds of table, as the key format names them.
const (
	CSVFormat         = "csv"
	PlacementFormat   = "placement"
	ContactListFormat = "contact-list"
	EdgesFormat       = "edges"
)

// ErrNoTable is for a file in which no line has cells.
var ErrNoTable = errors.New("there is no table")

// maxTitleLines is how far down the headings may be.
const maxTitleLines = 100

var edgeListFile = regexp.MustCompile(`(?i)\.(edges|edgelist)$`)

// tableSearch looks for the line with which a file's table begins, and for its separator and columns.
type tableSearch struct {
	in    *scan.Input
	spec  mobility.Spec
	lines []string
	// nearest has the most columns that were found, though not all, and problem is what was wrong with it.
	nearest *Table
	problem error
}

// Find returns a table whose columns make a trace, or an error that says which to give.
// The format is CSVFormat if any kind of table will do.
func Find(in *scan.Input, spec mobility.Spec, format string) (*Table, error) {
	if err := checkRoles(spec.Columns); err != nil {
		return nil, err
	}
	s := &tableSearch{in: in, spec: spec, lines: strings.Split(in.Head, "\n")}
	if !in.Whole && len(s.lines) > 1 {
		s.lines = s.lines[:len(s.lines)-1]
	}
	for _, headings := range vocabulariesFor(spec.Columns, format) {
		if t := s.search(headings); t != nil {
			t.findByContent(spec.Columns)
			return t, nil
		}
	}
	t := s.anyTable()
	if t == nil && s.nearest == nil {
		return nil, ErrNoTable
	}
	if t != nil && spec.Columns == nil && s.isEdgeList(t, format) {
		t.Columns = columns{"a": {Index: 0}, "b": {Index: 1}}
		return t, nil
	}
	return nil, s.refuse(t)
}

// search returns the first line that, with some separator, heads all the columns that a trace needs.
func (s *tableSearch) search(headings vocabulary) *Table {
	for i := range s.lines[:min(len(s.lines), maxTitleLines)] {
		for _, separator := range separators {
			t := s.tableAt(i, separator)
			if t == nil {
				continue
			}
			problem := t.findColumns(headings, s.spec)
			if problem == nil && t.Columns.missing() == "" && s.accepts(t, headings) {
				return t
			}
			if t.Width > 2 && (s.nearest == nil || len(t.Columns) > len(s.nearest.Columns)) {
				s.nearest, s.problem = t, problem
			}
		}
	}
	return nil
}

// tableAt takes a line for the headings or, if it holds values, for the first row.
func (s *tableSearch) tableAt(line int, separator rune) *Table {
	t := &Table{Separator: separator, FirstLine: line + 1, lines: s.lines[line:]}
	cells := t.split(s.lines[line])
	if len(cells) < 2 || len(cells) > maxColumns {
		return nil
	}
	t.Width = len(cells)
	if countValues(cells) < 2 {
		t.Headings = cells
	} else if IsComment(s.lines[line]) {
		return nil
	}
	return t
}

// countValues counts the numbers, dates and coordinates in a row.
func countValues(cells []string) (values int) {
	for _, cell := range cells {
		if isPoint(cell) {
			values += 2
		} else if _, ok := roughValue(cell); ok {
			values++
		}
	}
	return values
}

// accepts checks the rows under a line, since columns given by number fit any line, and a few short headings many.
func (s *tableSearch) accepts(t *Table, headings vocabulary) bool {
	numbered := byNumber(s.spec.Columns)
	t.takeSample()
	if headings == positionHeadings && !numbered {
		return t.Columns.Has("time")
	}
	if numbered && (t.beginsWithData() && !t.hasKnownHeadings() || t.beginsWithDamagedRow()) {
		t.Headings = nil
		_ = t.findColumns(headings, s.spec)
		t.takeSample()
	}
	if len(t.Sample) == 0 {
		return t.Separator != ' ' && !numbered
	}
	if t.Separator == ' ' && t.Headings != nil && t.Width != len(t.Sample[0]) {
		return false
	}
	// A bad cell is to be refused with its line, and must not make the rows above it a title.
	rows := t.Sample
	if numbered && !t.beginsWithDamagedRow() {
		rows = rows[:1]
	}
	timed := t.Columns.Has("time") || t.Columns.Has("start")
	return slices.ContainsFunc(rows, t.holdsData) && (timed || s.isFixed(t))
}

// isFixed reports whether a table with no time column is meant to have none.
func (s *tableSearch) isFixed(t *Table) bool {
	if s.spec.Columns["time"] == NoColumn || byNumber(s.spec.Columns) && (t.Columns.Has("a") || t.Width == len(t.Columns)) {
		return true
	}
	oneRowEach := t.Columns.Has("a") || !t.Columns.Has("node") || t.Sample.distinct(t.Columns["node"].Index) == len(t.Sample)
	return oneRowEach && t.possibleTime() < 0
}

// anyTable returns the table that the file holds, whatever its columns mean: the first line that is as wide as the next.
func (s *tableSearch) anyTable() *Table {
	for i := range s.lines[:min(len(s.lines), maxTitleLines)] {
		var best *Table
		for _, separator := range separators {
			t := s.tableAt(i, separator)
			if t == nil || IsComment(s.lines[i]) {
				continue
			}
			t.takeSample()
			if t.beginsWithData() && !t.hasKnownHeadings() {
				t.Headings = nil
				t.takeSample()
			}
			if len(t.Sample) == 0 || t.Headings != nil && len(t.Sample[0]) != t.Width {
				continue
			}
			even := len(t.Sample) == 1 || len(t.Sample[1]) == t.Width || len(t.Sample[0]) == countValues(t.Sample[0])
			if even && (best == nil || countValues(t.Sample[0]) > countValues(best.Sample[0])) {
				best = t
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// isEdgeList reports whether a table's first two columns are edges beyond doubt.
func (s *tableSearch) isEdgeList(t *Table, format string) bool {
	if format == EdgesFormat {
		return true
	}
	guesses := GuessLayouts(t.Sample)
	edges := slices.ContainsFunc(guesses, func(g guess) bool { return g.meaning == edgeMeaning })
	if t.Headings != nil || format != CSVFormat {
		return false
	}
	return edgeListFile.MatchString(scan.BaseName(s.in.Path)) && t.Width <= 3 || edges && (t.Width == 2 || len(guesses) == 1)
}

// refuse says which columns to give for the table that the file holds, which may be nil.
func (s *tableSearch) refuse(t *Table) error {
	in := s.in
	if t == nil || s.problem != nil {
		t = s.nearest
		t.takeSample()
	}
	in.Line = t.FirstLine
	if s.problem != nil {
		return in.At(s.problem)
	}
	cause := s.cause(t)
	var hints []string
	for _, g := range append(t.guessByHeadings(s.spec), GuessLayouts(t.Sample)...) {
		if len(hints) < 3 && (len(hints) == 0 || t.Headings == nil || strings.Contains(g.meaning, "first")) {
			hints = append(hints, g.String())
		}
	}
	if hints == nil {
		hints = append(hints, "set mobility.columns to their numbers or headings, "+
			"as in time=1,node=2,x=3,y=4 for positions or a=1,b=2,start=3,end=4 for contacts")
		if t.Headings == nil && t.Width >= 6 && (t.Width%3 == 0 || t.Width%4 == 0) {
			hints = append(hints, "only if each line is one node's whole path, set mobility.format to bonnmotion")
		}
	}
	return in.At(errors.New(cause + "; " + strings.Join(hints, "; ")))
}

func (s *tableSearch) cause(t *Table) string {
	best := t
	for _, headings := range vocabulariesFor(s.spec.Columns, CSVFormat) {
		other := *t
		_ = other.findColumns(headings, s.spec)
		if len(other.Columns) > len(best.Columns) {
			best = &other
		}
	}
	missing := best.Columns.missing()
	timed := best.Columns.Has("time") || best.Columns.Has("start")
	switch {
	case t.Headings == nil && s.spec.Columns == nil:
		return "the columns have no headings"
	case missing == "" && timed:
		return "the columns that mobility.columns gives do not hold positions or times"
	case missing == "":
		missing = "the time (time=none says that there is none)"
	}
	if t.Headings == nil {
		return "mobility.columns does not give " + missing
	}
	return fmt.Sprintf("no heading in %s is known to mean %s", scan.Quote(t.lines[0]), missing)
}

func byNumber(given map[string]string) bool {
	return slices.ContainsFunc([]string{"x", "lat", "xy", "latlon", "lonlat", "a"}, func(role string) bool {
		return scan.IsNumber(given[role])
	})
}
