// Package tabular finds how a table is laid out: where it begins, its separator, and what each column is for.
//
// It follows one rule. A table is read when its headings or the user's keys say what each needed column is.
// Otherwise it is refused, with its first rows shown. What a column means is never worked out from its numbers.
package tabular

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/trace/internal/scan"
)

const (
	// separators are tried in this order. A space stands for any run of blanks.
	separators = ";\t|, "
	maxColumns = 10_000
	// SampleRows is how many rows a table's layout is checked against.
	SampleRows = 1000
)

// Table is how one file is laid out.
type Table struct {
	Separator rune
	// Headings are nil if the file has none; FirstLine is the line of the headings or the first row.
	Headings  []string
	Width     int
	FirstLine int
	Columns   columns
	// Sample is the first rows of data.
	Sample   [][]string
	Decimals Decimals

	// lines are those of the file's head, from FirstLine on.
	lines []string
	// named counts the roles that were found by their headings. problem says why the roles cannot be trusted.
	named   int
	problem string
	// stored means that runs were already made with the table, so that it is read without the checks for mistakes.
	stored bool
}

// IsComment knows the % of KONECT's and Network Repository's edge lists too, and the line of JSON above a K7 table.
func IsComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") || strings.HasPrefix(line, `{"`)
}

func (t *Table) Cell(cells []string, role string) string {
	if c, used := t.Columns[role]; used && c.Index < len(cells) {
		return cells[c.Index]
	}
	return ""
}

func (t *Table) isUsed(index int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.Columns)), func(c Column) bool { return c.Index == index })
}

// Unused lists the columns that have no role.
func (t *Table) Unused() (indices []int) {
	for i := range t.Width {
		if !t.isUsed(i) {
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

var (
	// edgeData is the dictionary that NetworkX writes after each edge.
	edgeData        = regexp.MustCompile(`^(\S+ \S+) \{.*\}$`)
	blankBeforeUnit = regexp.MustCompile(`\s+([(\[])`)
)

// splitHeadings is split for a line in which "x (m)" is one heading.
func (t *Table) splitHeadings(line string) []string {
	if t.Separator == ' ' {
		line = blankBeforeUnit.ReplaceAllString(line, "$1")
	}
	return t.split(line)
}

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
	t.Decimals.hundreds = map[int]bool{}
	err := t.eachRow(in, func(cells []string, written int) error {
		t.Decimals.line = in.Line
		// A row that stops at its last useful cell, short of the others, may have lost digits.
		if written < t.Width && written <= needed || len(cells) > t.Width && t.Headings != nil {
			hint := "is it cut short?"
			if written > t.Width {
				hint = "is there an unquoted separator, such as a decimal comma?"
			}
			return fmt.Errorf("the row has %s, but the table has %d columns; %s",
				scan.Count(written, "cell"), t.Width, hint)
		}
		return handle(cells)
	})
	if err != nil || t.stored {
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
