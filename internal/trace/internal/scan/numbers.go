package scan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/units"
)

// ParseNumber reads a finite decimal number. What names it in an error.
func ParseNumber(what, text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("%s is %s, which is not a finite number", what, Quote(text))
	case text == "":
		return 0, fmt.Errorf("%s is missing", what)
	case err != nil && IsNumber(strings.Replace(text, ",", ".", 1)):
		return 0, fmt.Errorf("%s is %s, with a decimal comma; this format needs a point", what, Quote(text))
	case err != nil || strings.ContainsAny(text, "xX_"):
		return 0, fmt.Errorf("%s is %s, which is not a number", what, Quote(text))
	}
	return value, nil
}

func IsNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

func ParseCoordinate(what, text string) (float64, error) {
	value, err := ParseNumber(what, text)
	if math.Abs(value) > mobility.MaxCoordinate {
		return 0, fmt.Errorf("%s is %s, beyond the limit of %g", what, Quote(text), mobility.MaxCoordinate)
	}
	return value, err
}

// ParsePoint reads x, y and, if there is a third text, z.
func ParsePoint(texts ...string) (mobility.Point, error) {
	var xyz [3]float64
	for i, text := range texts {
		var err error
		if xyz[i], err = ParseCoordinate("xyz"[i:i+1], text); err != nil {
			return mobility.Point{}, err
		}
	}
	return mobility.Point{X: xyz[0], Y: xyz[1], Z: xyz[2]}, nil
}

// ParseTime reads a number of seconds, which may be a Unix time.
func ParseTime(text string) (time.Duration, error) { return ParseTimeIn(text, float64(time.Second)) }

// ExactUnits are those of time.ParseDuration, by their nanoseconds.
var ExactUnits = map[float64]string{1: "ns", 1e3: "us", 1e6: "ms", 1e9: "s", 60e9: "m", 3600e9: "h"}

// ParseTimeIn reads a number of a unit, which is given in nanoseconds.
func ParseTimeIn(text string, unit float64) (time.Duration, error) {
	value, err := ParseNumber("the time", text)
	if err != nil {
		return 0, err
	}
	value *= unit / 1e9
	if value < -MaxSeconds || value > maxUnixSeconds {
		return 0, fmt.Errorf("the time %s is outside the limits of %g to %g seconds",
			Quote(text), -MaxSeconds, maxUnixSeconds)
	}
	// A float64 cannot hold the nanoseconds of a large time.
	if name := ExactUnits[unit]; value > 1e6 && name != "" {
		if exact, err := time.ParseDuration(text + name); err == nil {
			return exact, nil
		}
	}
	return units.Seconds(value), nil
}

// UnitBySize returns the nanoseconds in the unit of a Unix time, and a second for any smaller number.
func UnitBySize(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	unit := float64(time.Second)
	for ; value >= 1e11 && unit > 1; value /= 1000 {
		unit /= 1000
	}
	return unit
}
