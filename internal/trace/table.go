package trace

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	// separators are tried in this order. A space stands for any run of blanks.
	separators = ";\t|, "
	maxColumns = 10_000
)

// table is how one file is laid out.
type table struct {
	separator rune
	// headings are nil if the file has none; firstLine is the line of the headings or the first row.
	headings  []string
	width     int
	firstLine int
	columns   columns
	// lines are those of the file's head, from firstLine on.
	lines    []string
	sample   sample
	decimals decimals
}

func looksNumeric(cell string) bool { return isNumber(strings.Replace(cell, ",", ".", 1)) }

// isComment knows the % of KONECT's and Network Repository's edge lists too.
func isComment(line string) bool { return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") }

func (t *table) cell(cells []string, role string) string {
	if c, used := t.columns[role]; used && c.index < len(cells) {
		return cells[c.index]
	}
	return ""
}

// unused lists the columns that have no role.
func (t *table) unused() []int {
	used := map[int]bool{}
	for _, c := range t.columns {
		used[c.index] = true
	}
	var indices []int
	for i := range t.width {
		if !used[i] {
			indices = append(indices, i)
		}
	}
	return indices
}

func (t *table) takeSample() {
	t.sample = nil
	lines := t.lines
	if t.headings != nil {
		lines = lines[1:]
	}
	for _, line := range lines {
		cells := t.split(line)
		if len(cells) > 0 && !isComment(line) && !slices.Equal(cells, t.headings) {
			t.sample = append(t.sample, cells)
		}
		if len(t.sample) == sampleRows {
			return
		}
	}
}

// beginsWithData reports whether what was taken for headings is a row like the next, as in a list of named nodes.
func (t *table) beginsWithData() bool {
	if t.headings == nil || len(t.sample) == 0 || len(t.sample[0]) != t.width || isComment(t.lines[0]) {
		return false
	}
	return countValues(t.headings) == countValues(t.sample[0])
}

// beginsWithDamagedRow reports whether the first line is a row like the next, but for at most one cell.
func (t *table) beginsWithDamagedRow() bool {
	first, below := t.headings, t.sample
	if first == nil && len(below) > 0 {
		first, below = below[0], below[1:]
	}
	if len(below) == 0 || len(below[0]) != t.width || len(first) != t.width || isComment(t.lines[0]) {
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
func (t *table) holdsData(cells []string) bool {
	for role, c := range t.columns {
		cell := t.cell(cells, role)
		_, isValue := roughValue(new(decimals).plain(cell))
		switch role {
		case "x", "y", "lat", "lon":
			isValue = isValue || withHemisphere.MatchString(cell)
		case "xy", "latlon", "lonlat":
			isValue = pointCell.MatchString(cell)
		case "time", "start":
			isValue = isValue || !t.columns.has("a")
		default:
			isValue = c.index < len(cells) || role != "a" && role != "b"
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
func (t *table) split(line string) []string {
	if t.separator == ' ' {
		return blankSeparated(strings.TrimLeft(line, "#% "))
	}
	if edgeData.MatchString(line) {
		return nil
	}
	if !strings.Contains(line, `"`) {
		return trimCells(strings.Split(line, string(t.separator)))
	}
	cells, _ := t.newReader(strings.NewReader(line)).Read()
	return trimCells(cells)
}

func (t *table) newReader(text io.Reader) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = t.separator, -1, t.separator != '\t'
	return rows
}

// trimCells drops the blanks around each cell, and the empty cells at the end.
func trimCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// readRows calls handle with the cells of every whole row of a file's table.
func (r *reading) readRows(in *input, handle func(cells []string) error) error {
	t := in.table
	above := strings.SplitN(in.head, "\n", t.firstLine)[:t.firstLine-1]
	if slices.ContainsFunc(above, func(line string) bool { return strings.TrimSpace(line) != "" && !isComment(line) }) {
		r.notef("the table begins on line %d; what is above is taken for a title", t.firstLine)
	}
	r.notef("the columns are %v", t.columns)
	needed := 0
	for role, c := range t.columns {
		if role != "speed" {
			needed = max(needed, c.index+1)
		}
	}
	err := t.eachRow(in, func(cells []string, written int) error {
		// A row that stops at its last useful cell, short of the others, may have lost digits.
		if written < t.width && written <= needed || len(cells) > t.width && t.headings != nil {
			hint := "is it cut short?"
			if written > t.width {
				hint = "is there an unquoted separator, such as a decimal comma?"
			}
			return fmt.Errorf("the row has %s, but the table has %d columns; %s", count(written, "cell"), t.width, hint)
		}
		return handle(cells)
	})
	if err != nil {
		return err
	}
	return t.decimals.check(in, t.separator)
}

// eachRow calls handle with the cells of every row of data, and the number of cells that the row was written with.
func (t *table) eachRow(in *input, handle func(cells []string, written int) error) error {
	row := func(cells []string) error {
		written := len(cells)
		cells = trimCells(cells)
		// A node's name may begin as a comment does.
		named := written == t.width && t.columns.has("node") && t.columns["node"].index == 0
		comment := len(cells) > 0 && isComment(cells[0]) && !named
		if len(cells) == 0 || comment || slices.Equal(cells, t.headings) {
			return nil
		}
		return handle(cells, written)
	}
	above := t.firstLine
	if t.headings == nil {
		above--
	}
	if t.separator == ' ' {
		return in.eachLine(func(line string) error {
			if in.line <= above {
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
		in.guard.record = 0
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			in.line, err = above+malformed.StartLine, malformed.Err
		} else if err == io.EOF {
			return nil
		} else if err == nil {
			line, _ := rows.FieldPos(0)
			in.line = above + line
			err = row(cells)
		}
		if err != nil {
			return in.at(err)
		}
	}
}
