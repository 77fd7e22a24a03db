// Package tabular finds how a table is laid out: where it begins, its separator, and what each column is for.
// Where the headings do not say, it works out from the rows which columns to offer in the refusal.
package tabular

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/trace/internal/scan"
)

const (
	// separators are tried in this order. A space stands for any run of blanks.
	separators = ";\t|, "
	maxColumns = 10_000
)

// Table is how one file is laid out.
type Table struct {
	Separator rune
	// Headings are nil if the file has none; FirstLine is the line of the headings or the first row.
	Headings  []string
	Width     int
	FirstLine int
	Columns   columns
	// lines are those of the file's head, from FirstLine on.
	lines    []string
	Sample   Sample
	Decimals Decimals
}

func looksNumeric(cell string) bool { return scan.IsNumber(strings.Replace(cell, ",", ".", 1)) }

// IsComment knows the % of KONECT's and Network Repository's edge lists too.
func IsComment(line string) bool { return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") }

func (t *Table) Cell(cells []string, role string) string {
	if c, used := t.Columns[role]; used && c.Index < len(cells) {
		return cells[c.Index]
	}
	return ""
}

// Unused lists the columns that have no role.
func (t *Table) Unused() []int {
	used := map[int]bool{}
	for _, c := range t.Columns {
		used[c.Index] = true
	}
	var indices []int
	for i := range t.Width {
		if !used[i] {
			indices = append(indices, i)
		}
	}
	return indices
}

func (t *Table) takeSample() {
	t.Sample = nil
	lines := t.lines
	if t.Headings != nil {
		lines = lines[1:]
	}
	for _, line := range lines {
		cells := t.split(line)
		if len(cells) > 0 && !IsComment(line) && !slices.Equal(cells, t.Headings) {
			t.Sample = append(t.Sample, cells)
		}
		if len(t.Sample) == SampleRows {
			return
		}
	}
}

// beginsWithData reports whether what was taken for headings is a row like the next, as in a list of named nodes.
func (t *Table) beginsWithData() bool {
	if t.Headings == nil || len(t.Sample) == 0 || len(t.Sample[0]) != t.Width || IsComment(t.lines[0]) {
		return false
	}
	return countValues(t.Headings) == countValues(t.Sample[0])
}

// beginsWithDamagedRow reports whether the first line is a row like the next, but for at most one cell.
func (t *Table) beginsWithDamagedRow() bool {
	first, below := t.Headings, t.Sample
	if first == nil && len(below) > 0 {
		first, below = below[0], below[1:]
	}
	if len(below) == 0 || len(below[0]) != t.Width || len(first) != t.Width || IsComment(t.lines[0]) {
		return false
	}
	unlike := 0
	for i := range first {
		if countValues(first[i:i+1]) != countValues(below[0][i:i+1]) {
			unlike++
		}
	}
	return unlike <= 1 && countValues(first) > 0
}

// holdsData reports whether a row has numbers where the position and the time should be.
func (t *Table) holdsData(cells []string) bool {
	for role, c := range t.Columns {
		cell := t.Cell(cells, role)
		_, isValue := roughValue(new(Decimals).Plain(cell))
		switch role {
		case "x", "y", "lat", "lon":
			isValue = isValue || WithHemisphere.MatchString(cell)
		case "xy", "latlon", "lonlat":
			isValue = PointCell.MatchString(cell)
		case "time", "start":
			isValue = isValue || !t.Columns.Has("a")
		default:
			isValue = c.Index < len(cells) || role != "a" && role != "b"
		}
		if !isValue {
			return false
		}
	}
	return true
}

// edgeData is the dictionary that NetworkX writes after each edge.
var edgeData = regexp.MustCompile(`^(\S+ \S+) \{.*\}$`)

func blankSeparated(line string) []string {
	if strings.HasSuffix(line, "}") {
		line = edgeData.ReplaceAllString(line, "$1")
	}
	return strings.Fields(line)
}

// split returns the cells of a line, or none if it is not CSV.
func (t *Table) split(line string) []string {
	if t.Separator == ' ' {
		return blankSeparated(strings.TrimLeft(line, "#% "))
	}
	if edgeData.MatchString(line) {
		return nil
	}
	if !strings.Contains(line, `"`) {
		return TrimCells(strings.Split(line, string(t.Separator)))
	}
	cells, _ := t.newReader(strings.NewReader(line)).Read()
	return TrimCells(cells)
}

func (t *Table) newReader(text io.Reader) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = t.Separator, -1, t.Separator != '\t'
	return rows
}

// TrimCells drops the blanks around each cell, and the empty cells at the end.
func TrimCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// EachWholeRow calls handle with the cells of every row, and refuses one that is cut short or too long.
func (t *Table) EachWholeRow(in *scan.Input, handle func(cells []string) error) error {
	needed := 0
	for role, c := range t.Columns {
		if role != "speed" {
			needed = max(needed, c.Index+1)
		}
	}
	err := t.eachRow(in, func(cells []string, written int) error {
		// A row that stops at its last useful cell, short of the others, may have lost digits.
		if written < t.Width && written <= needed || len(cells) > t.Width && t.Headings != nil {
			hint := "is it cut short?"
			if written > t.Width {
				hint = "is there an unquoted separator, such as a decimal comma?"
			}
			return fmt.Errorf("the row has %s, but the table has %d columns; %s", scan.Count(written, "cell"), t.Width, hint)
		}
		return handle(cells)
	})
	if err != nil {
		return err
	}
	return t.Decimals.check(in, t.Separator)
}

// eachRow calls handle with the cells of every row of data, and the number of cells that the row was written with.
func (t *Table) eachRow(in *scan.Input, handle func(cells []string, written int) error) error {
	row := func(cells []string) error {
		written := len(cells)
		cells = TrimCells(cells)
		// A node's name may begin as a comment does.
		named := written == t.Width && t.Columns.Has("node") && t.Columns["node"].Index == 0
		comment := len(cells) > 0 && IsComment(cells[0]) && !named
		if len(cells) == 0 || comment || slices.Equal(cells, t.Headings) {
			return nil
		}
		return handle(cells, written)
	}
	above := t.FirstLine
	if t.Headings == nil {
		above--
	}
	if t.Separator == ' ' {
		return in.EachLine(func(line string) error {
			if in.Line <= above {
				return nil
			}
			return row(blankSeparated(line))
		})
	}
	for range above {
		// These lines are in the head, so they can be read.
		_, _ = in.ReadString('\n')
	}
	rows := t.newReader(in.Reader)
	rows.ReuseRecord = true
	for {
		cells, err := rows.Read()
		in.EndRecord()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			in.Line, err = above+malformed.StartLine, malformed.Err
		} else if err == io.EOF {
			return nil
		} else if err == nil {
			line, _ := rows.FieldPos(0)
			in.Line = above + line
			err = row(cells)
		}
		if err != nil {
			return in.At(err)
		}
	}
}
