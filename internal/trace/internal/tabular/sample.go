package tabular

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/trace/internal/scan"
	"electsim/internal/units"
)

// SampleRows is how many rows a table's layout is judged by.
const SampleRows = 1000

// Sample is the first rows of a table's data. Its methods say what a column holds in all of them.
type Sample [][]string

func (s Sample) cells(column int) []string {
	cells := make([]string, len(s))
	for i, row := range s {
		if column >= 0 && column < len(row) {
			cells[i] = row[column]
		}
	}
	return cells
}

func (s Sample) all(column int, is func(cell string) bool) bool {
	return len(s) > 0 && !slices.ContainsFunc(s.cells(column), func(cell string) bool { return !is(cell) })
}

// AllFilled is all for a column that may have empty cells, but not only those.
func (s Sample) AllFilled(column int, is func(cell string) bool) bool {
	return !s.all(column, func(cell string) bool { return cell == "" }) &&
		len(s) > 0 && s.all(column, func(cell string) bool { return cell == "" || is(cell) })
}

func (s Sample) Constant(column int) bool { return s.distinct(column) <= 1 }

func (s Sample) distinct(columns ...int) int {
	keys := make([]string, len(s))
	for _, column := range columns {
		for i, cell := range s.cells(column) {
			keys[i] += cell + "\n"
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys))
}

// Numbers returns a column's numbers, or its dates in seconds. It is nil if a cell is neither.
func (s Sample) Numbers(column int) []float64 {
	var values []float64
	for _, cell := range s.cells(column) {
		value, ok := roughValue(cell)
		if !ok {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func roughValue(cell string) (float64, bool) {
	if value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return value, true
	}
	if !strings.ContainsAny(cell, ":/-.") || !strings.ContainsAny(cell, "0123456789") {
		return 0, false
	}
	at, _, err := new(scan.DateParser).Parse(cell)
	return at.Seconds(), err == nil || err == scan.ErrMonthFirst
}

func isDate(cell string) bool {
	_, ok := roughValue(cell)
	return ok && !looksNumeric(cell)
}

// IsID is true of whole numbers and of words.
func IsID(cell string) bool {
	value, isValue := roughValue(cell)
	if isValue {
		return looksNumeric(cell) && value == math.Trunc(value)
	}
	return cell != "" && !isPoint(cell)
}

// PointCell is POINT(a b) of well-known text, or a pair such as (a, b).
var PointCell = regexp.MustCompile(
	`(?i)^(?:(?:SRID=\d+;)?POINT\s*Z?M?\s*)?[(\[]?\s*([-+]?\d[-+.\de]*)(?:\s*,\s*|\s+)([-+]?\d[-+.\de]*)(?:[\s,]+([-+]?\d[-+.\de]*))?\s*[)\]]?$`)

// isPoint is false of 1,5 and 1 000, which are numbers.
func isPoint(cell string) bool {
	return (strings.ContainsAny(cell, "([") || strings.Count(cell, ".") >= 2) && PointCell.MatchString(cell)
}

// points returns the two coordinates that are in a column of points, or in a column and the next.
func (s Sample) points(column int) (first, second []float64) {
	if !s.AllFilled(column, isPoint) {
		if !s.all(column, looksNumeric) || !s.all(column+1, looksNumeric) {
			return nil, nil
		}
		return s.Numbers(column), s.Numbers(column + 1)
	}
	var pairs Sample
	for _, cell := range s.cells(column) {
		if cell == "" {
			cell = "0 0"
		}
		pairs = append(pairs, PointCell.FindStringSubmatch(cell)[1:])
	}
	return pairs.Numbers(0), pairs.Numbers(1)
}

// looksLikeDegrees is true of values with many decimals that stay close together, but for a missing fix.
func looksLikeDegrees(values []float64, limit float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value == 0 })
	fine := slices.ContainsFunc(values, func(value float64) bool {
		return math.Abs(value*1000-math.Round(value*1000)) > 1e-6
	})
	return fine && slices.Max(values) <= limit && slices.Min(values) >= -limit && slices.Max(values)-slices.Min(values) < 3
}

// ScanStep returns the commonest time between two times of a column, whose unit is in nanoseconds or 0.
func (s Sample) ScanStep(column int, unit float64) units.Duration {
	times := slices.Compact(slices.Sorted(slices.Values(s.Numbers(column))))
	if len(times) < 2 {
		return units.Duration(20 * time.Second)
	}
	unit = cmp.Or(unit, scan.UnitBySize(s.cells(column)[0]))
	counts := map[time.Duration]int{}
	var commonest time.Duration
	for i := range times[1:] {
		step := time.Duration((times[i+1] - times[i]) * unit).Round(time.Millisecond)
		counts[step]++
		if counts[step] > counts[commonest] || counts[step] == counts[commonest] && step < commonest {
			commonest = step
		}
	}
	return units.Duration(commonest)
}

// LinkStates says whether each word raises a link.
var LinkStates = map[string]bool{
	"up": true, "on": true, "connect": true, "connected": true, "1": true,
	"down": false, "off": false, "disconnect": false, "disconnected": false, "0": false,
}

// IsHemisphere returns the test for the cells of the role ns or ew.
func IsHemisphere(role string) func(cell string) bool {
	words := []string{"n", "s", "north", "south"}
	if role == "ew" {
		words = []string{"e", "w", "east", "west"}
	}
	return func(cell string) bool { return slices.Contains(words, strings.ToLower(cell)) }
}

// WithHemisphere is a coordinate such as 51.5N.
var WithHemisphere = regexp.MustCompile(`(?i)^([\d.,]+)\s*°?\s*([nsew])$`)
