package lang

import (
	"math"
	"strconv"
	"strings"
)

// Significant digits: those that are enough for a number with an interval, those of a number
// without, and the most that any interval, however narrow, gives its number.
const (
	enoughDigits = 3
	loneDigits   = 4
	mostDigits   = 7
)

// Point is the decimal separator.
func (l Lang) Point() string { return l.Say("decimal separator") }

// Fixed writes a number with so many decimals, or as few as tell it apart when that is -1.
func (l Lang) Fixed(value float64, decimals int) string {
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	return strings.TrimSuffix(l.grouped(whole)+l.Point()+fraction, l.Point())
}

// grouped sets apart the thousands of a whole number of five digits or more, as the catalogue does those of 10000.
func (l Lang) grouped(whole string) string {
	digits := strings.TrimPrefix(whole, "-")
	if len(digits) < 5 {
		return whole
	}
	separator := strings.Trim(l.Say("10000"), "01")
	sign := strings.TrimSuffix(whole, digits)
	for end := len(digits) - 3; end > 0; end -= 3 {
		digits = digits[:end] + separator + digits[end:]
	}
	return sign + digits
}

// Exact writes a setting as it was given.
func (l Lang) Exact(value float64) string { return l.Fixed(value, -1) }

// Digits writes a number to so many significant digits, but never rounds its whole part.
func (l Lang) Digits(value float64, digits int) string {
	return l.Fixed(value, DecimalsFor(value, digits))
}

// Decimals says how many decimals a value deserves when its interval reaches margin to each side:
// those that show two digits of the margin, or one if the value then has enough of its own.
func Decimals(value, margin float64) int {
	switch {
	case margin > 0 && margin >= math.Abs(value):
		return DecimalsFor(margin, 2)
	case margin > 0:
		return min(max(DecimalsFor(margin, 1), DecimalsFor(value, enoughDigits)), DecimalsFor(margin, 2),
			DecimalsFor(value, mostDigits))
	}
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', DecimalsFor(value, loneDigits), 64), ".")
	return len(strings.TrimRight(fraction, "0"))
}

// DecimalsFor says how many decimals show so many significant digits. It takes the
// exponent after rounding, so that 0.0996 to two digits is 0.10.
func DecimalsFor(value float64, digits int) int {
	if value == 0 {
		return 0
	}
	_, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	return max(0, digits-1-exponent)
}

// Rounded keeps three digits of a number that was measured or worked out, and the whole part of any.
func Rounded(value float64) float64 {
	scale := math.Pow10(DecimalsFor(value, enoughDigits))
	return math.Round(value*scale) / scale
}

// P writes a p-value, with the digits that show which side of level it lies on.
func (l Lang) P(p, level float64) string {
	const least = 0.001
	if p < least {
		return "<" + l.Exact(least)
	}
	decimals := 3
	for p < level && l.Fixed(p, decimals) == l.Fixed(level, decimals) {
		decimals++
	}
	return l.Fixed(p, decimals)
}
