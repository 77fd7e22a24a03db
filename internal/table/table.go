// Package table is the one model of a table, and sets it out as text and Markdown. LaTeX and HTML belong to reports.
package table

import (
	"slices"
	"strings"

	"electsim/internal/lang"
)

// Table holds text that is worded and rounded but not escaped.
type Table struct {
	Lang lang.Lang
	// Name is the table's file name and the end of its LaTeX label.
	Name           string
	Title, Caption string
	// Keys say what a row is about, outermost first.
	Keys []Key
	// Headed is how many keys stand as a heading above their rows on paper, to keep the table narrow.
	Headed  int
	Columns []Column
	Rows    []Row
	// Notes explain marks. Warnings say why a number may mislead.
	Notes, Warnings []string
}

// Key is a column of row labels.
type Key struct {
	// Name heads it in CSV.
	Name    string
	Heading string
	// Share is as for a Column.
	Share float64
}

// Column is a column of cells.
type Column struct {
	Heading string
	// Fields head a cell's Data in CSV.
	Fields []string
	// Prose marks a column of words, which is set flush left.
	Prose bool
	// Share, unless 0, is the part of a page's width in which the words are wrapped.
	Share float64
}

// Row has a label for each key and a cell for each column.
type Row struct {
	Labels []Label
	Cells  []Cell
}

// Label is a key's value, as CSV has it and as people read it.
type Label struct{ Raw, Text string }

// Cell is a value with what qualifies it.
type Cell struct {
	Value string
	// Spread follows the value: an interval such as "± 1.2" or "[3, 5]", or a count of runs.
	Spread string
	Best   bool
	// Anchor names the place in the same page that the cell links to.
	Anchor string
	// Data is the cell at full precision.
	Data []string
}

// Blank is the value of a cell that has none.
const Blank = "–"

// OfWords makes a table of text that has no title. Without headings it has no head.
func OfWords(headings []string, rows [][]string) *Table {
	t := new(Table)
	if headings == nil && len(rows) > 0 {
		headings = make([]string, len(rows[0]))
	}
	for _, heading := range headings {
		t.Columns = append(t.Columns, Column{Heading: heading, Prose: true})
	}
	for _, texts := range rows {
		var row Row
		for _, text := range texts {
			row.Cells = append(row.Cells, Cell{Value: text})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Text is the value and what follows it.
func (c Cell) Text() string { return strings.TrimSpace(c.Value + " " + c.Spread) }

// Slice returns the table with only the columns from first up to end.
func (t *Table) Slice(first, end int) *Table {
	part := *t
	part.Columns, part.Rows = t.Columns[first:end], slices.Clone(t.Rows)
	for i, row := range t.Rows {
		part.Rows[i].Cells = row.Cells[first:end]
	}
	return &part
}

// WithRawLabels returns the table with one key's labels as CSV has them.
func (t *Table) WithRawLabels(key string) *Table {
	k := slices.IndexFunc(t.Keys, func(other Key) bool { return other.Name == key })
	if k < 0 {
		return t
	}
	changed := *t
	changed.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		changed.Rows[i].Labels = slices.Clone(row.Labels)
		changed.Rows[i].Labels[k].Text = row.Labels[k].Raw
	}
	return &changed
}

// Any reports whether something holds for a cell.
func (t *Table) Any(holds func(Cell) bool) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return slices.ContainsFunc(row.Cells, holds) })
}

// Footnotes returns the lines under the table, which end with its warnings. bestMark names how the format marks
// the best cell.
func (t *Table) Footnotes(bestMark string) []string {
	lines := slices.Clone(t.Notes)
	if t.Any(func(c Cell) bool { return c.Best }) {
		lines = append(lines,
			t.Lang.Say("%s: significantly better than all the others under the same settings.", bestMark))
	}
	for _, warning := range t.Warnings {
		lines = append(lines, t.Lang.Say("Warning: %s", warning))
	}
	return lines
}

// Repeated counts the leading labels that row i has in common with the row above.
func (t *Table) Repeated(i int) int {
	n := 0
	for i > 0 && n < len(t.Keys) && t.Rows[i].Labels[n] == t.Rows[i-1].Labels[n] {
		n++
	}
	return n
}

// OpensGroup reports whether row i differs from the row above in more than its last label.
func (t *Table) OpensGroup(i int) bool { return i > 0 && t.Repeated(i) < len(t.Keys)-1 }

// Headings returns those of the keys, and then those of the columns.
func (t *Table) Headings() []string {
	var headings []string
	for _, key := range t.Keys {
		headings = append(headings, key.Heading)
	}
	for _, column := range t.Columns {
		headings = append(headings, column.Heading)
	}
	return headings
}

// IsNumeric takes a place among the Headings.
func (t *Table) IsNumeric(place int) bool {
	return place >= len(t.Keys) && !t.Columns[place-len(t.Keys)].Prose
}

// FullCaption is the title and the caption.
func (t *Table) FullCaption() string {
	if t.Title == "" {
		return t.Caption
	}
	return strings.TrimSpace(t.Title + ". " + t.Caption)
}

// Records returns the table's data under its head: at full precision, and the same in every language.
func (t *Table) Records() [][]string {
	var head []string
	for _, key := range t.Keys {
		head = append(head, key.Name)
	}
	for _, column := range t.Columns {
		head = append(head, column.Fields...)
	}
	records := [][]string{head}
	for _, row := range t.Rows {
		var record []string
		for _, label := range row.Labels {
			record = append(record, label.Raw)
		}
		for c, cell := range row.Cells {
			fields := make([]string, len(t.Columns[c].Fields))
			copy(fields, cell.Data)
			record = append(record, fields...)
		}
		records = append(records, record)
	}
	return records
}
