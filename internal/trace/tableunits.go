package trace

import (
	"strconv"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/units"
)

// clockDigits is the time unit by which 105950 is 10:59:50.
const clockDigits = "hhmmss"

var (
	// timeUnits are in nanoseconds.
	timeUnits = map[string]float64{
		"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "m": 60e9, "min": 60e9, "h": 3600e9, "d": 86400e9,
	}
	// lengthUnits are in metres.
	lengthUnits = map[string]float64{
		"m": 1, "km": 1000, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254, "yd": 0.9144, "mi": 1609.344, "nmi": 1852,
	}
	// unitWords turn the parts of a unit's name into those of its symbol. Of two that begin alike, the longer is first.
	unitWords = strings.NewReplacer(
		"nano", "n", "micro", "u", "µ", "u", "μ", "u", "milli", "m", "centi", "c", "kilo", "k",
		"seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes", "min", "minute", "min",
		"hours", "h", "hour", "h", "days", "d", "day", "d", "metres", "m", "metre", "m", "meters", "m", "meter", "m",
		"feet", "ft", "foot", "ft", "miles", "mi", "degrees", "deg", "degree", "deg", "°", "deg",
	)
	// degreeUnits are in degrees. Autopilots and phones write whole numbers of 10^-7 degrees.
	degreeUnits = map[string]float64{"deg": 1, "dege6": 1e-6, "dege7": 1e-7, "e7": 1e-7}
)

// shortUnit turns a unit such as Milliseconds or metre into its symbol.
func shortUnit(unit string) string {
	return unitWords.Replace(strings.ToLower(strings.TrimSpace(unit)))
}

// parseTimeUnit returns the nanoseconds in a unit such as ms, 30fps or 0.4s, or 0 if it is none.
func parseTimeUnit(text string) float64 {
	text = shortUnit(text)
	if unit := timeUnits[text]; unit != 0 {
		return unit
	}
	if rate, err := (units.Quantity{"fps": 1, "Hz": 1}).Parse(text); err == nil {
		if scan.IsNumber(text) || rate < 1e-6 || rate > 1e9 {
			return 0
		}
		return 1e9 / rate
	}
	step, _ := units.ParseDuration(text)
	return float64(max(step, 0))
}

// parseLengthUnit returns the metres in a unit such as ft or 0.05m, or 0 if it is none.
func parseLengthUnit(text string) float64 {
	text = shortUnit(text)
	if unit := lengthUnits[text]; unit != 0 || scan.IsNumber(text) {
		return unit
	}
	length, _ := units.Quantity(lengthUnits).Parse(text)
	return max(length, 0)
}

func checkUnits(spec mobility.Spec) error {
	refuse := func(key, value, choices string) error {
		return badinput.Mark(&mobility.KeyError{Key: key, Problem: strconv.Quote(value) + " is not a unit; write " + choices})
	}
	if spec.TimeUnit != "" && !strings.EqualFold(spec.TimeUnit, clockDigits) && parseTimeUnit(spec.TimeUnit) == 0 {
		return refuse("time_unit", spec.TimeUnit,
			"ns, us, ms, s, min, h, d, a rate such as 30fps, a step such as 0.4s, or hhmmss")
	}
	if spec.LengthUnit != "" && parseLengthUnit(spec.LengthUnit) == 0 && degreeUnits[shortUnit(spec.LengthUnit)] == 0 {
		return refuse("length_unit", spec.LengthUnit,
			"m, km, cm, mm, ft, in, yd, mi, nmi, a length such as 0.05m, degE6 or degE7")
	}
	return nil
}
