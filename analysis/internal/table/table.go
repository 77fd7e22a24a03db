// Package table is one model of a table, with a renderer for each format.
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
	// Headed is how many keys stand as a heading above their rows on a page or a terminal.
	// More do when that keeps the table in one piece.
	Headed  int
	Columns []Column
	Rows    []Row
	// Notes explain marks. Warnings say why a number may mislead.
	Notes, Warnings []string
	// tight drops the spaces around ± on a terminal.
	tight bool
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
	// Spread is the interval, such as "± 1.2".
	Spread string
	// Count, such as "27/30", is set when some runs gave no value.
	Count string
	// Ratio is to the baseline, and Significant marks a difference from it.
	Ratio       string
	Significant bool
	Best        bool
	// Anchor names the place in the HTML page that lists the cell's runs.
	Anchor string
	// Data is the cell at full precision.
	Data []string
}

// Blank is the value of a cell that has none.
const Blank = "–"

func (c Cell) estimate() string { return strings.TrimSpace(c.Value + " " + c.Spread) }

func (c Cell) star() string {
	if c.Significant {
		return "*"
	}
	return ""
}

// remarks is what follows the estimate where a cell is written on one line.
func (c Cell) remarks() string {
	remarks := c.Ratio + c.star()
	if c.Count != "" {
		remarks = "(" + c.Count + ") " + remarks
	}
	return strings.TrimSpace(remarks)
}

// footnotes returns the lines under the table. A format that has no bold gives its own mark.
func (t *Table) footnotes(bestMark string) []string {
	lines := slices.Clone(t.Notes)
	if t.Any(func(c Cell) bool { return c.Best }) {
		lines = append(lines, t.Lang.Say(
			"%s: significantly better than every other algorithm under the same settings.", bestMark))
	}
	for _, warning := range t.Warnings {
		lines = append(lines, t.Lang.Say("Warning: %s", warning))
	}
	return lines
}

func (t *Table) boldFootnotes() []string { return t.footnotes(t.Lang.Say("Bold")) }

// Any reports whether something holds for some cell.
func (t *Table) Any(holds func(Cell) bool) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return slices.ContainsFunc(row.Cells, holds) })
}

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

func (t *Table) fullCaption() string { return strings.TrimSpace(t.Title + ". " + t.Caption) }
