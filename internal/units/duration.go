// Package units reads and writes quantities as scenarios and flags spell them.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a time written as "1m30s", "250 ms" or a bare number of seconds.
type Duration time.Duration

// longestSeconds keeps sums of a few durations inside int64 nanoseconds.
const longestSeconds = 1e9

// Seconds converts seconds to the nearest nanosecond.
func Seconds(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

// timeWords shortens spelt-out units to Go's. Longer words come first, since the first match wins.
var timeWords = strings.NewReplacer(
	"milliseconds", "ms", "millisecond", "ms", "msec", "ms",
	"seconds", "s", "second", "s", "secs", "s", "sec", "s",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m",
	"hours", "h", "hour", "h",
	"days", "d", "day", "d",
)

// leadingDays finds the one unit that Go lacks.
var leadingDays = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)d`)

// ParseDuration reads a Duration's spelling.
func ParseDuration(text string) (time.Duration, error) {
	if err := checkDigits(text); err != nil {
		return 0, err
	}
	compact := timeWords.Replace(squeeze(text))
	if seconds, err := strconv.ParseFloat(compact, 64); err == nil && math.Abs(seconds) <= longestSeconds {
		return Seconds(seconds), nil
	}
	compact = leadingDays.ReplaceAllStringFunc(compact, func(days string) string {
		count, _ := strconv.ParseFloat(strings.TrimSuffix(days, "d"), 64) // The pattern is that of a number.
		return strconv.FormatFloat(24*count, 'f', -1, 64) + "h"
	})
	if parsed, err := time.ParseDuration(compact); err == nil && parsed.Abs().Seconds() <= longestSeconds {
		return parsed, nil
	}
	return 0, fmt.Errorf("%q is not a time of at most %g seconds; write it like 300s, 1.5s, 10ms or 5m",
		text, longestSeconds)
}

// Std converts to the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

// String spells a second or more in seconds, as the tables do.
func (d Duration) String() string {
	if d.Std().Abs() < time.Second {
		return d.Std().String()
	}
	// Whole numbers keep the last nanosecond, which a float64 loses after some weeks.
	exact := fmt.Sprintf("%d.%09d", d.Std()/time.Second, (d.Std() % time.Second).Abs())
	return strings.TrimSuffix(strings.TrimRight(exact, "0"), ".") + "s"
}

func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
