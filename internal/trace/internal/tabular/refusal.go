package tabular

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"electsim/internal/trace/internal/scan"
)

// notTimes are words in the headings of columns that hold numbers, but not times.
const notTimes = "weight cost value capacity bw bandwidth delay latency loss length distance energy battery range " +
	"z alt altitude elevation height label name type id class group"

// columnsForm ends a refusal. It has no ready-made value, since one that fits the numbers can still be wrong.
const columnsForm = `set mobility.columns to the form that fits, where each N is a column's number or heading:
  node=N,time=N,x=N,y=N  positions. For degrees, lat=N,lon=N; for one cell, xy=N, latlon=N or lonlat=N
  a=N,b=N,start=N,end=N  contacts between two nodes
  a=N,b=N,time=N         sightings of one node by another
  a=N,b=N                a fixed graph
Write none for N where the table has no node or no time column`

var (
	wideGap     = regexp.MustCompile(`\s\s+`)
	dateAndTime = regexp.MustCompile(`^\d+[-/.]\w+[-/.]\d+ \d+:\d\d`)
)

// fault says why the table cannot be read, or returns "". Stated means that the user gave the main columns by number.
func (t *Table) fault(given map[string]string, stated bool) string {
	missing := t.Columns.missing()
	sideBySide := !t.Columns.Has("node") && len(t.headingsWith("x lat latitude")) > 1
	switch {
	case t.problem != "":
		return t.problem
	case missing != "" && t.Headings == nil && given == nil && t.Width%3 == 0 && t.holdsOnly(0, []string{"0", "0.0"}):
		return "the columns have no headings that can be used; if it is a BonnMotion file, say so in mobility.format"
	case missing != "" && t.Headings == nil && given == nil:
		return "the columns have no headings that can be used"
	case missing != "" && sideBySide:
		return "no heading is known to mean " + missing + "; if a row holds several nodes, give each a row of its own"
	case missing != "":
		return "no heading or key gives " + missing
	case t.stored:
		return ""
	case t.Headings != nil && t.headingsAreShifted():
		return "a heading or a cell holds a blank, so the headings do not line up with the columns; count the cells of a row"
	case sideBySide && given["x"] == "" && given["lat"] == "" && t.repeatsPosition():
		return "a row holds several nodes side by side; give each a row of its own"
	case t.Columns.timed() || given["time"] == NoColumn || stated && t.namesEachOnce():
		return ""
	}
	// Without a time the table is a fixed graph or placement, so no column may be left that could hold one.
	for _, i := range t.Unused() {
		known := t.Headings != nil && hasWord(t.Headings[i], notTimes) && !hasWord(t.Headings[i], "time frame step tick")
		if !known && slices.ContainsFunc(t.SampleCells(i), isValue) {
			return fmt.Sprintf("no heading or key gives the time, or says that column %d is not the time", i+1)
		}
	}
	return ""
}

// headingsAreShifted reports whether blanks split the headings in one place and the first row in another, as under
// "time node battery level" over "2025-03-14 09:20:00 4 97".
func (t *Table) headingsAreShifted() bool {
	if t.Separator != ' ' || len(t.Sample) == 0 {
		return false
	}
	row := t.Sample[0]
	for i := range min(len(row), t.Width) - 1 {
		if dateAndTime.MatchString(row[i]+" "+row[i+1]) && !hasWord(t.Headings[i+1], strings.Join(timeHeadings, " ")) {
			return true
		}
	}
	// In a table that is aligned with wide gaps, each stretch between two gaps has as many headings as cells.
	stretches := func(line string) (words []int) {
		for _, stretch := range wideGap.Split(strings.Trim(line, "#% \t"), -1) {
			words = append(words, len(t.splitHeadings(stretch)))
		}
		return words
	}
	above, below := stretches(t.lines[0]), stretches(t.lines[1])
	return len(above) == len(below) && !slices.Equal(above, below)
}

// repeatsPosition reports whether the heading of x or the latitude comes again with a number, as in x, y, x.1, y.1.
func (t *Table) repeatsPosition() bool {
	bare := func(heading string) string {
		name, _ := SplitHeading(digits.ReplaceAllString(heading, ""))
		return name
	}
	return slices.ContainsFunc(t.Unused(), func(i int) bool {
		name := bare(t.Headings[i])
		return name != "" && (name == bare(t.Columns["x"].Heading) || name == bare(t.Columns["lat"].Heading))
	})
}

// namesEachOnce reports whether no node or pair has two of the first rows, as in a fixed placement or graph.
func (t *Table) namesEachOnce() bool {
	seen := map[[3]string]bool{}
	for _, row := range t.Sample {
		seen[[3]string{t.Cell(row, "node"), t.Cell(row, "a"), t.Cell(row, "b")}] = true
	}
	return len(seen) == len(t.Sample) || len(t.Unused()) == 0
}

// isAdjacencyMatrix knows a square of numbers with zeros on its diagonal. A first column may name the nodes.
func (t *Table) isAdjacencyMatrix() bool {
	names := t.Width - len(t.Sample)
	for i, row := range t.Sample {
		if names != 0 && (names != 1 || t.Headings == nil) || len(row) != t.Width || strings.Trim(row[names+i], "0.") != "" {
			return false
		}
	}
	return len(t.Sample) > 2
}

// refusal shows the table's first rows under the numbers of their columns, and then the form of the key.
func (t *Table) refusal(cause string) error {
	const shownRows, shownColumns, longestCell = 3, 40, 40
	if t.isAdjacencyMatrix() {
		return errors.New("this is an adjacency matrix, which is not read; write a row for each edge, under the headings a,b")
	}
	rows := t.Sample[:min(len(t.Sample), shownRows)]
	if t.Headings != nil {
		rows = append([][]string{t.Headings}, rows...)
	}
	numbers := make([]string, t.Width)
	for i := range numbers {
		numbers[i] = "[" + strconv.Itoa(i+1) + "]"
	}
	var text strings.Builder
	// Writing to a strings.Builder cannot fail.
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{numbers}, rows...) {
		for _, cell := range row[:min(len(row), shownColumns)] {
			_, _ = fmt.Fprintf(aligned, "\t%.*s", longestCell, strings.Trim(scan.Quote(cell), `"`))
		}
		_, _ = fmt.Fprintln(aligned)
	}
	_ = aligned.Flush()
	return errors.New(cause + "\n" + text.String() + columnsForm)
}
