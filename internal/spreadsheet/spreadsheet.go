// Package spreadsheet prepares CSV cells for the programs that people open them in.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// Text puts an apostrophe before users' text that a spreadsheet would take for a formula.
// A signed number stays as it is.
func Text(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || !strings.ContainsRune("=+-@", rune(trimmed[0])) || plainNumber.MatchString(trimmed) {
		return cell
	}
	return "'" + cell
}

// Number spells a value in the fewest digits that read back as the same value, with no exponent. NaN is an empty
// cell, and +Inf is inf.
func Number(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case math.IsInf(value, 1):
		return "inf"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Numbers spells each value as Number does.
func Numbers(values ...float64) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = Number(value)
	}
	return cells
}

// CSV writes records so that a spreadsheet takes none of their cells for a formula.
func CSV(records [][]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, record := range records {
		cells := make([]string, len(record))
		for i, cell := range record {
			cells[i] = Text(cell)
		}
		_ = writer.Write(cells) // a Buffer takes every write
	}
	writer.Flush()
	return out.Bytes()
}
