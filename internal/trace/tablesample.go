package trace

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/units"
)

// sampleRows is how many rows a table's layout is judged by.
const sampleRows = 1000

// sample is the first rows of a table's data. Its methods say what a column holds in all of them.
type sample [][]string

func (s sample) cells(column int) []string {
	cells := make([]string, len(s))
	for i, row := range s {
		if column >= 0 && column < len(row) {
			cells[i] = row[column]
		}
	}
	return cells
}

func (s sample) all(column int, is func(cell string) bool) bool {
	return len(s) > 0 && !slices.ContainsFunc(s.cells(column), func(cell string) bool { return !is(cell) })
}

// allFilled is all for a column that may have empty cells, but not only those.
func (s sample) allFilled(column int, is func(cell string) bool) bool {
	return !s.all(column, func(cell string) bool { return cell == "" }) &&
		len(s) > 0 && s.all(column, func(cell string) bool { return cell == "" || is(cell) })
}

func (s sample) constant(column int) bool { return s.distinct(column) <= 1 }

func (s sample) distinct(columns ...int) int {
	keys := make([]string, len(s))
	for _, column := range columns {
		for i, cell := range s.cells(column) {
			keys[i] += cell + "\n"
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys))
}

// numbers returns a column's numbers, or its dates in seconds. It is nil if a cell is neither.
func (s sample) numbers(column int) []float64 {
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
	at, _, err := new(dateParser).parse(cell)
	return at.Seconds(), err == nil || err == errMonthFirst
}

func isDate(cell string) bool {
	_, ok := roughValue(cell)
	return ok && !looksNumeric(cell)
}

// isID is true of whole numbers and of words.
func isID(cell string) bool {
	value, isValue := roughValue(cell)
	if isValue {
		return looksNumeric(cell) && value == math.Trunc(value)
	}
	return cell != "" && !isPoint(cell)
}

// pointCell is POINT(a b) of well-known text, or a pair such as (a, b).
var pointCell = regexp.MustCompile(
	`(?i)^(?:(?:SRID=\d+;)?POINT\s*Z?M?\s*)?[(\[]?\s*([-+]?\d[-+.\de]*)(?:\s*,\s*|\s+)([-+]?\d[-+.\de]*)(?:[\s,]+([-+]?\d[-+.\de]*))?\s*[)\]]?$`)

// isPoint is false of 1,5 and 1 000, which are numbers.
func isPoint(cell string) bool {
	return (strings.ContainsAny(cell, "([") || strings.Count(cell, ".") >= 2) && pointCell.MatchString(cell)
}

// points returns the two coordinates that are in a column of points, or in a column and the next.
func (s sample) points(column int) (first, second []float64) {
	if !s.allFilled(column, isPoint) {
		if !s.all(column, looksNumeric) || !s.all(column+1, looksNumeric) {
			return nil, nil
		}
		return s.numbers(column), s.numbers(column + 1)
	}
	var pairs sample
	for _, cell := range s.cells(column) {
		if cell == "" {
			cell = "0 0"
		}
		pairs = append(pairs, pointCell.FindStringSubmatch(cell)[1:])
	}
	return pairs.numbers(0), pairs.numbers(1)
}

// looksLikeDegrees is true of values with many decimals that stay close together, but for a missing fix.
func looksLikeDegrees(values []float64, limit float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value == 0 })
	fine := slices.ContainsFunc(values, func(value float64) bool {
		return math.Abs(value*1000-math.Round(value*1000)) > 1e-6
	})
	return fine && slices.Max(values) <= limit && slices.Min(values) >= -limit && slices.Max(values)-slices.Min(values) < 3
}

// scanStep returns the commonest time between two times of a column, whose unit is in nanoseconds or 0.
func (s sample) scanStep(column int, unit float64) units.Duration {
	times := slices.Compact(slices.Sorted(slices.Values(s.numbers(column))))
	if len(times) < 2 {
		return units.Duration(20 * time.Second)
	}
	unit = cmp.Or(unit, unitBySize(s.cells(column)[0]))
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
