package units

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Quantity maps the units that a number may carry to how many of the base unit each is worth.
// A nil Quantity takes bare numbers only.
type Quantity map[string]float64

// The base units are metres, metres a second, a share of 1, watts, joules, decibels and Mb/s.
var (
	Length   = Quantity{"m": 1, "km": 1000}
	Speed    = Quantity{"m/s": 1, "km/h": 1 / 3.6}
	Share    = Quantity{"%": 0.01}
	Power    = Quantity{"W": 1, "mW": 0.001}
	Energy   = Quantity{"J": 1, "kJ": 1000, "Wh": 3600}
	Gain     = Quantity{"dB": 1}
	DataRate = Quantity{"Mb/s": 1, "Mbps": 1, "Mbit/s": 1}
)

var (
	numberAndUnit = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(.*)$`)
	commaInDigits = regexp.MustCompile(`\d,\d`)
	gapInDigits   = regexp.MustCompile(`\d[\s\p{Zs}]+\d`)
)

// Parse reads a finite number, bare or with one of the quantity's units, into the base unit.
func (q Quantity) Parse(text string) (float64, error) {
	if err := checkDigits(text); err != nil {
		return 0, err
	}
	parts := numberAndUnit.FindStringSubmatch(strings.ReplaceAll(squeeze(text), "_", ""))
	if parts == nil || parts[2] != "" && q == nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	number, _ := strconv.ParseFloat(parts[1], 64) // The pattern leaves only overflow, which gives an infinity.
	if unit := parts[2]; unit != "" {
		known := slices.Sorted(maps.Keys(q))
		index := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, unit) })
		if index < 0 {
			return 0, fmt.Errorf("%q has the wrong unit; write a bare number, or use %s", text, strings.Join(known, " or "))
		}
		// Rounding makes 7% the very same number as 0.07.
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number*q[known[index]], 'g', 15, 64), 64)
	}
	if math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return number, nil
}

// checkDigits refuses separators whose meaning differs between countries.
func checkDigits(text string) error {
	if commaInDigits.MatchString(text) {
		return fmt.Errorf("%q has a comma in a number; write decimals with a point, thousands with no separator "+
			"and a list in [brackets]", text)
	}
	if gapInDigits.MatchString(text) {
		return fmt.Errorf("%q has a space in a number; write thousands with no separator and a list like [1, 2]", text)
	}
	return nil
}

func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(text)), "")
}

// ParseBool takes yes, no, on and off too.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// ParseInt takes 1e6 and 20.0 too, as long as a float64 holds them exactly.
func ParseInt(text string) (int64, error) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole, nil
	}
	number, err := Quantity(nil).Parse(text)
	switch {
	case err != nil:
		return 0, err
	case number != math.Trunc(number):
		return 0, fmt.Errorf("%q is not a whole number", text)
	case math.Abs(number) >= 1<<53:
		return 0, fmt.Errorf("%q is too large", text)
	}
	return int64(number), nil
}
