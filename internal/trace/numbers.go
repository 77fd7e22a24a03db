package trace

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/units"
)

// parseNumber reads a finite decimal number. What names it in an error.
func parseNumber(what, text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("%s is %s, which is not a finite number", what, quote(text))
	case text == "":
		return 0, fmt.Errorf("%s is missing", what)
	case err != nil && isNumber(strings.Replace(text, ",", ".", 1)):
		return 0, fmt.Errorf("%s is %s, with a decimal comma; this format needs a point", what, quote(text))
	case err != nil || strings.ContainsAny(text, "xX_"):
		return 0, fmt.Errorf("%s is %s, which is not a number", what, quote(text))
	}
	return value, nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

func parseCoordinate(what, text string) (float64, error) {
	value, err := parseNumber(what, text)
	if math.Abs(value) > mobility.MaxCoordinate {
		return 0, fmt.Errorf("%s is %s, beyond the limit of %g", what, quote(text), mobility.MaxCoordinate)
	}
	return value, err
}

// parsePoint reads x, y and, if there is a third text, z.
func parsePoint(texts ...string) (mobility.Point, error) {
	var xyz [3]float64
	for i, text := range texts {
		var err error
		if xyz[i], err = parseCoordinate("xyz"[i:i+1], text); err != nil {
			return mobility.Point{}, err
		}
	}
	return mobility.Point{X: xyz[0], Y: xyz[1], Z: xyz[2]}, nil
}

// parseTime reads a number of seconds, which may be a Unix time.
func parseTime(text string) (time.Duration, error) { return parseTimeIn(text, float64(time.Second)) }

// exactUnits are those of time.ParseDuration, by their nanoseconds.
var exactUnits = map[float64]string{1: "ns", 1e3: "us", 1e6: "ms", 1e9: "s", 60e9: "m", 3600e9: "h"}

// parseTimeIn reads a number of a unit, which is given in nanoseconds.
func parseTimeIn(text string, unit float64) (time.Duration, error) {
	value, err := parseNumber("the time", text)
	if err != nil {
		return 0, err
	}
	value *= unit / 1e9
	if value < -maxSeconds || value > maxUnixSeconds {
		return 0, fmt.Errorf("the time %s is outside the limits of %g to %g seconds", quote(text), -maxSeconds, maxUnixSeconds)
	}
	// A float64 cannot hold the nanoseconds of a large time.
	if name := exactUnits[unit]; value > 1e6 && name != "" {
		if exact, err := time.ParseDuration(text + name); err == nil {
			return exact, nil
		}
	}
	return units.Seconds(value), nil
}

// FormatSeconds spells a time exactly, in seconds.
func FormatSeconds(t time.Duration) string {
	text := fmt.Sprintf("%d.%09d", t.Abs()/time.Second, t.Abs()%time.Second)
	if t < 0 {
		text = "-" + text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// FormatMetres spells a coordinate to the micrometre.
func FormatMetres(value float64) string {
	// Adding 0 turns -0 into 0.
	return strconv.FormatFloat(math.Round(value*1e6)/1e6+0, 'f', -1, 64)
}
