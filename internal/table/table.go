// Package table is the one model of a table, with a renderer for each format.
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
	// Headed is how many keys stand as a heading above their rows in LaTeX.
	// More do when that keeps the table in one piece.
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
}

// Column is a column of cells.
type Column struct {
	Heading string
	// Fields head a cell's Data in CSV.
	Fields []string
	// Prose marks a column of words, which is set flush left and wrapped.
	Prose bool
	// DataOnly keeps the column out of every format but CSV.
	DataOnly bool
}

// Row has a label for each key and a cell for each column.
type Row struct {
	Labels   []Label
	Cells    []Cell
	DataOnly bool
}

// Label is a key's value, as CSV has it and as people read it.
type Label struct{ Raw, Text string }

// Cell is a value with what qualifies it.
type Cell struct {
	Value string
	// Spread follows the value: an interval such as "± 1.2" or "[3, 5]", a count of runs, or a mark.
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

func (c Cell) text() string { return strings.TrimSpace(c.Value + " " + c.Spread) }

// printed returns the table without what is only data.
func (t *Table) printed() *Table {
	shown := t.withColumns(func(c int) bool { return !t.Columns[c].DataOnly })
	shown.Rows = slices.DeleteFunc(shown.Rows, func(row Row) bool { return row.DataOnly })
	return shown
}

func (t *Table) withColumns(keep func(column int) bool) *Table {
	part := *t
	part.Columns, part.Rows = nil, slices.Clone(t.Rows)
	for i := range part.Rows {
		part.Rows[i].Cells = nil
	}
	for c, column := range t.Columns {
		if !keep(c) {
			continue
		}
		part.Columns = append(part.Columns, column)
		for i, row := range t.Rows {
			part.Rows[i].Cells = append(part.Rows[i].Cells, row.Cells[c])
		}
	}
	return &part
}

// Any reports whether something holds for a cell that is printed.
func (t *Table) Any(holds func(Cell) bool) bool {
	return slices.ContainsFunc(t.printed().Rows, func(row Row) bool { return slices.ContainsFunc(row.Cells, holds) })
}

// footnotes returns the lines under the table. A format that has no bold gives its own mark.
func (t *Table) footnotes(bestMark string) []string {
	lines := slices.Clone(t.Notes)
	if t.Any(func(c Cell) bool { return c.Best }) {
		lines = append(lines, t.Lang.Say("%s: significantly better than all the others under the same settings.", bestMark))
	}
	for _, warning := range t.Warnings {
		lines = append(lines, t.Lang.Say("Warning: %s", warning))
	}
	return lines
}

func (t *Table) boldFootnotes() []string { return t.footnotes(t.Lang.Say("Bold")) }

// shared counts the leading labels that row i has in common with the row above.
func (t *Table) shared(i int) int {
	n := 0
	for i > 0 && n < len(t.Keys) && t.Rows[i].Labels[n] == t.Rows[i-1].Labels[n] {
		n++
	}
	return n
}

// opensGroup reports whether row i differs from the row above in more than its last label.
func (t *Table) opensGroup(i int) bool { return i > 0 && t.shared(i) < len(t.Keys)-1 }

func (t *Table) headings() []string {
	var headings []string
	for _, key := range t.Keys {
		headings = append(headings, key.Heading)
	}
	for _, column := range t.Columns {
		headings = append(headings, column.Heading)
	}
	return headings
}

// isNumeric takes a place among the headings.
func (t *Table) isNumeric(place int) bool {
	return place >= len(t.Keys) && !t.Columns[place-len(t.Keys)].Prose
}

func (t *Table) fullCaption() string {
	if t.Title == "" {
		return t.Caption
	}
	return strings.TrimSpace(t.Title + ". " + t.Caption)
}
