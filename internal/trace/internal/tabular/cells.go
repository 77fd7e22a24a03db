package tabular

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/trace/internal/scan"
)

var (
	// PointCell is POINT(a b) of well-known text, or a pair such as (a, b).
	PointCell = regexp.MustCompile(`(?i)^(?:(?:SRID=\d+;)?POINT\s*Z?M?\s*)?[(\[]?\s*([-+]?\d[-+.\de]*)(?:\s*,\s*|\s+)` +
		`([-+]?\d[-+.\de]*)(?:[\s,]+([-+]?\d[-+.\de]*))?\s*[)\]]?$`)
	// WithHemisphere is a coordinate such as 51.5N.
	WithHemisphere = regexp.MustCompile(`(?i)^([\d.,]+)\s*°?\s*([nsew])$`)

	// Hemispheres are the words of the roles ns and ew.
	Hemispheres = map[string][]string{"ns": {"n", "s", "north", "south"}, "ew": {"e", "w", "east", "west"}}
	// UpWords and DownWords are those of the role state, which also takes 1 and 0.
	UpWords   = []string{"up", "on", "connect", "connected"}
	DownWords = []string{"down", "off", "disconnect", "disconnected"}
)

func looksNumeric(cell string) bool { return scan.IsNumber(strings.Replace(cell, ",", ".", 1)) }

// isValue reports whether a cell is a number, a date or a coordinate, as opposed to a heading or a name.
func isValue(cell string) bool {
	if !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	if looksNumeric(cell) || PointCell.MatchString(cell) || WithHemisphere.MatchString(cell) {
		return true
	}
	_, _, err := new(scan.DateParser).Parse(cell)
	return err == nil || errors.Is(err, scan.ErrMonthFirst) || scan.IsNumber(new(Decimals).Plain(0, cell))
}

func countValues(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isValue(cell) }))
}

// SampleCells returns a column's cells in the first rows, without the empty ones.
func (t *Table) SampleCells(column int) (cells []string) {
	for _, row := range t.Sample {
		if column < len(row) && row[column] != "" {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// holdsOnly reports whether a column has nothing but these words in the first rows.
func (t *Table) holdsOnly(column int, words []string) bool {
	cells := t.SampleCells(column)
	isOther := func(cell string) bool { return !slices.Contains(words, strings.ToLower(cell)) }
	return len(cells) > 0 && !slices.ContainsFunc(cells, isOther)
}
