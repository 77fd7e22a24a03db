package tabular

import (
	"errors"
	"maps"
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

// maxTitleLines is how far down the table may begin.
const maxTitleLines = 100

var (
	edgeListFile = regexp.MustCompile(`(?i)\.(edges|edgelist)$`)
	decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+$`)
)

// Find returns a table whose columns make a trace, or an error that shows its first rows and says what is missing.
// The format is CSVFormat if any kind of table will do.
func Find(in *scan.Input, spec mobility.Spec, format string) (*Table, error) {
	kinds, err := kindsOf(spec.Columns, format)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(in.Head, "\n")
	if !in.Whole && len(lines) > 1 {
		lines = lines[:len(lines)-1]
	}
	// stated means that the user has said which columns hold the positions or the pairs, so no heading need say it.
	stated := slices.ContainsFunc([]string{"x", "lat", "xy", "latlon", "lonlat", "a"}, func(role string) bool {
		return scan.IsNumber(spec.Columns[role])
	})
	t := findByHeadings(lines, kinds, spec)
	if t == nil {
		if t = findByRows(lines); t == nil {
			return nil, ErrNoTable
		}
		// Earlier releases read no other table without headings or keys, so that of stored runs is an edge list.
		stated = stated || format == EdgesFormat || spec.Stored && spec.Columns == nil
		edgeList := edgeListFile.MatchString(scan.BaseName(in.Path)) || edgeData.MatchString(t.lines[0])
		if kinds[len(kinds)-1].links && spec.Columns["a"] == "" && (stated || edgeList) {
			given := spec.Columns
			spec.Columns, kinds = mobility.Columns{"a": "1", "b": "2"}, kinds[len(kinds)-1:]
			maps.Copy(spec.Columns, given)
		}
		t.chooseKind(kinds, spec)
	}
	t.findByWords(spec.Columns)
	t.stored = spec.Stored
	if cause := t.fault(spec.Columns, stated); cause != "" {
		in.Line = t.FirstLine
		return nil, in.At(t.refusal(cause))
	}
	return t, nil
}

// findByHeadings returns the table under the line that names the most columns, among those that name enough.
func findByHeadings(lines []string, kinds []kind, spec mobility.Spec) (best *Table) {
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		for _, separator := range separators {
			t := &Table{Separator: separator, FirstLine: i + 1, lines: lines[i:]}
			t.Headings = t.splitHeadings(line)
			if t.Width = len(t.Headings); t.Width < 2 || t.Width > maxColumns || countValues(t.Headings) > 0 {
				continue
			}
			t.chooseKind(kinds, spec)
			if t.Columns.missing() != "" || t.named < 2 || best != nil && len(t.Columns) <= len(best.Columns) {
				continue
			}
			if t.takeSample(); t.headsItsRows() {
				best = t
			}
		}
	}
	return best
}

// headsItsRows tells headings from a title that has the same words, and from an edge between nodes called a and b.
func (t *Table) headsItsRows() bool {
	switch {
	case len(t.Sample) == 0:
		return t.Separator != ' ' && (t.Columns.timed() || t.Width > 2)
	case len(t.Sample[0]) < 2 || t.Separator == ' ' && len(t.Sample[0]) != t.Width:
		return false
	case !t.Columns.Has("a") || t.Columns.timed():
		return true
	}
	// Names of one family differ only in their digits, or are all single letters.
	family := func(name string) string { return oneLetter.ReplaceAllString(digits.ReplaceAllString(name, ""), "a") }
	return !slices.ContainsFunc([]Column{t.Columns["a"], t.Columns["b"]}, func(c Column) bool {
		return slices.ContainsFunc(t.SampleCells(c.Index), func(name string) bool {
			return family(c.Heading) == family(name)
		})
	})
}

// findByRows returns the table that most lines belong to, whatever its columns mean, or nil.
func findByRows(lines []string) *Table {
	t, typical := typicalRow(lines)
	if t == nil {
		return nil
	}
	first := slices.IndexFunc(lines, func(line string) bool { return !IsComment(line) && isLike(t.split(line), typical) })
	t.FirstLine, t.Width = first+1, len(typical)
	// The headings are on the last line above that has cells. That line may be a comment.
	for i := first - 1; i >= 0; i-- {
		cells := t.splitHeadings(lines[i])
		if (len(cells) == t.Width || len(cells) > t.Width && t.Separator != ' ') && countValues(cells) == 0 {
			t.Headings, t.Width, t.FirstLine = cells, len(cells), i+1
		}
		if len(cells) > 0 {
			break
		}
	}
	t.lines = lines[t.FirstLine-1:]
	t.takeSample()
	if t.Headings != nil && t.headingsAreShifted() {
		t.Headings, t.FirstLine, t.lines = nil, first+1, lines[first:]
	}
	return t
}

// typicalRow returns a row with the separator and the width under which the first lines hold the most values.
func typicalRow(lines []string) (best *Table, typical []string) {
	scores, most := map[[2]int]int{}, 0
	for _, line := range lines[:min(len(lines), 2*maxTitleLines)] {
		for _, separator := range separators {
			t := &Table{Separator: separator}
			cells := t.split(line)
			if len(cells) < 2 || len(cells) > maxColumns || IsComment(line) || onlyBlanksSeparate(line, separator) {
				continue
			}
			layout := [2]int{int(separator), len(cells)}
			scores[layout] += 1 + countValues(cells)
			// Among rows of one layout, one with a bad or an empty cell is not the typical one.
			if scores[layout] > most && (len(cells) != len(typical) || countValues(cells) >= countValues(typical)) {
				best, typical, most = t, cells, scores[layout]
			}
			break
		}
	}
	return best, typical
}

// onlyBlanksSeparate rules out the comma in "a 0 5,5 7,5", and the tab among numbers that spaces separate too.
func onlyBlanksSeparate(line string, separator rune) bool {
	words := strings.Fields(line)
	switch separator {
	case ',':
		return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(word, ",") && !decimalComma.MatchString(word)
		})
	case '\t':
		return len(words) > strings.Count(line, "\t")+1 && !slices.ContainsFunc(words, func(word string) bool {
			return !looksNumeric(word)
		})
	}
	return false
}

// isLike tells a row from a title. A row with a bad cell counts as a row, so that it is refused and not passed over.
func isLike(cells, typical []string) bool {
	shared, unlike := 0, 0
	for i, cell := range cells[:min(len(cells), len(typical))] {
		if isValue(cell) != isValue(typical[i]) {
			unlike++
		} else if isValue(cell) {
			shared++
		}
	}
	if len(cells) == len(typical) {
		return shared > 0 || unlike == 0
	}
	return len(cells) > 1 && shared > 0 && unlike == 0
}
