package trace

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/mobility"
)

// maxTitleLines is how far down the headings may be.
const maxTitleLines = 100

var edgeListFile = regexp.MustCompile(`(?i)\.(edges|edgelist)$`)

// tableSearch looks for the line with which a file's table begins, and for its separator and columns.
type tableSearch struct {
	in    *input
	spec  mobility.Spec
	lines []string
	// nearest has the most columns that were found, though not all, and problem is what was wrong with it.
	nearest *table
	problem error
}

// findTable returns a table whose columns make a trace, or an error that says which to give.
// The format is csvFormat if any kind of table will do.
func findTable(in *input, spec mobility.Spec, format string) (*table, error) {
	if err := checkRoles(spec.Columns); err != nil {
		return nil, err
	}
	s := &tableSearch{in: in, spec: spec, lines: strings.Split(in.head, "\n")}
	if !in.whole && len(s.lines) > 1 {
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
		return nil, in.fileErrorf("this is not a trace in any known format (%s); it begins %s",
			strings.Join(Formats(), ", "), quote(strings.TrimSpace(in.head)))
	}
	if t != nil && spec.Columns == nil && s.isEdgeList(t, format) {
		t.columns = columns{"a": {index: 0}, "b": {index: 1}}
		return t, nil
	}
	return nil, s.refuse(t)
}

// search returns the first line that, with some separator, heads all the columns that a trace needs.
func (s *tableSearch) search(headings vocabulary) *table {
	for i := range s.lines[:min(len(s.lines), maxTitleLines)] {
		for _, separator := range separators {
			t := s.tableAt(i, separator)
			if t == nil {
				continue
			}
			problem := t.findColumns(headings, s.spec)
			if problem == nil && t.columns.missing() == "" && s.accepts(t, headings) {
				return t
			}
			if t.width > 2 && (s.nearest == nil || len(t.columns) > len(s.nearest.columns)) {
				s.nearest, s.problem = t, problem
			}
		}
	}
	return nil
}

// tableAt takes a line for the headings or, if it holds values, for the first row.
func (s *tableSearch) tableAt(line int, separator rune) *table {
	t := &table{separator: separator, firstLine: line + 1, lines: s.lines[line:]}
	cells := t.split(s.lines[line])
	if len(cells) < 2 || len(cells) > maxColumns {
		return nil
	}
	t.width = len(cells)
	if countValues(cells) < 2 {
		t.headings = cells
	} else if isComment(s.lines[line]) {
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
func (s *tableSearch) accepts(t *table, headings vocabulary) bool {
	numbered := byNumber(s.spec.Columns)
	t.takeSample()
	if headings == positionHeadings && !numbered {
		return t.columns.has("time")
	}
	if numbered && (t.beginsWithData() && !t.hasKnownHeadings() || t.beginsWithDamagedRow()) {
		t.headings = nil
		_ = t.findColumns(headings, s.spec)
		t.takeSample()
	}
	if len(t.sample) == 0 {
		return t.separator != ' ' && !numbered
	}
	if t.separator == ' ' && t.headings != nil && t.width != len(t.sample[0]) {
		return false
	}
	// A bad cell is to be refused with its line, and must not make the rows above it a title.
	rows := t.sample
	if numbered && !t.beginsWithDamagedRow() {
		rows = rows[:1]
	}
	timed := t.columns.has("time") || t.columns.has("start")
	return slices.ContainsFunc(rows, t.holdsData) && (timed || s.isFixed(t))
}

// isFixed reports whether a table with no time column is meant to have none.
func (s *tableSearch) isFixed(t *table) bool {
	if s.spec.Columns["time"] == noColumn || byNumber(s.spec.Columns) && (t.columns.has("a") || t.width == len(t.columns)) {
		return true
	}
	oneRowEach := t.columns.has("a") || !t.columns.has("node") || t.sample.distinct(t.columns["node"].index) == len(t.sample)
	return oneRowEach && t.possibleTime() < 0
}

// anyTable returns the table that the file holds, whatever its columns mean: the first line that is as wide as the next.
func (s *tableSearch) anyTable() *table {
	for i := range s.lines[:min(len(s.lines), maxTitleLines)] {
		var best *table
		for _, separator := range separators {
			t := s.tableAt(i, separator)
			if t == nil || isComment(s.lines[i]) {
				continue
			}
			t.takeSample()
			if t.beginsWithData() && !t.hasKnownHeadings() {
				t.headings = nil
				t.takeSample()
			}
			if len(t.sample) == 0 || t.headings != nil && len(t.sample[0]) != t.width {
				continue
			}
			even := len(t.sample) == 1 || len(t.sample[1]) == t.width || len(t.sample[0]) == countValues(t.sample[0])
			if even && (best == nil || countValues(t.sample[0]) > countValues(best.sample[0])) {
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
func (s *tableSearch) isEdgeList(t *table, format string) bool {
	if format == edgesFormat {
		return true
	}
	guesses := guessLayouts(t.sample)
	edges := slices.ContainsFunc(guesses, func(g guess) bool { return g.meaning == edgeMeaning })
	if t.headings != nil || format != csvFormat {
		return false
	}
	return edgeListFile.MatchString(baseName(s.in.path)) && t.width <= 3 || edges && (t.width == 2 || len(guesses) == 1)
}

// refuse says which columns to give for the table that the file holds, which may be nil.
func (s *tableSearch) refuse(t *table) error {
	in := s.in
	if t == nil || s.problem != nil {
		t = s.nearest
		t.takeSample()
	}
	in.line = t.firstLine
	if s.problem != nil {
		return in.at(s.problem)
	}
	cause := s.cause(t)
	var hints []string
	for _, g := range append(t.guessByHeadings(s.spec), guessLayouts(t.sample)...) {
		if len(hints) < 3 && (len(hints) == 0 || t.headings == nil || strings.Contains(g.meaning, "first")) {
			hints = append(hints, g.String())
		}
	}
	if hints == nil {
		hints = append(hints, "set mobility.columns to their numbers or headings, "+
			"as in time=1,node=2,x=3,y=4 for positions or a=1,b=2,start=3,end=4 for contacts")
		if t.headings == nil && t.width >= 6 && (t.width%3 == 0 || t.width%4 == 0) {
			hints = append(hints, "only if each line is one node's whole path, set mobility.format to bonnmotion")
		}
	}
	return in.at(errors.New(cause + "; " + strings.Join(hints, "; ")))
}

func (s *tableSearch) cause(t *table) string {
	best := t
	for _, headings := range vocabulariesFor(s.spec.Columns, csvFormat) {
		other := *t
		_ = other.findColumns(headings, s.spec)
		if len(other.columns) > len(best.columns) {
			best = &other
		}
	}
	missing := best.columns.missing()
	timed := best.columns.has("time") || best.columns.has("start")
	switch {
	case t.headings == nil && s.spec.Columns == nil:
		return "the columns have no headings"
	case missing == "" && timed:
		return "the columns that mobility.columns gives do not hold positions or times"
	case missing == "":
		missing = "the time (time=none says that there is none)"
	}
	if t.headings == nil {
		return "mobility.columns does not give " + missing
	}
	return fmt.Sprintf("no heading in %s is known to mean %s", quote(t.lines[0]), missing)
}

func byNumber(given map[string]string) bool {
	return slices.ContainsFunc([]string{"x", "lat", "xy", "latlon", "lonlat", "a"}, func(role string) bool {
		return isNumber(given[role])
	})
}
