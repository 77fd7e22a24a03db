package trace

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// errClockDigits asks for the files to be read again, now that their numbers have shown themselves to be hhmmss.
var errClockDigits = errors.New("the times are hhmmss")

var clockDigitsPattern = regexp.MustCompile(`^([01]\d|2[0-3])([0-5]\d)([0-5]\d(?:\.\d+)?)$`)

// tableTimes reads the times of a trace's tables, which must all be of one kind.
type tableTimes struct {
	reading   *reading
	timeKind  scan.TimeKind
	firstDate string
	// statedUnit is that of the key time_unit, in nanoseconds.
	statedUnit float64
	digits     digitEvidence
}

func newTableTimes(r *reading) tableTimes {
	return tableTimes{reading: r, statedUnit: parseTimeUnit(r.spec.TimeUnit)}
}

// parseCell reads a time from a column. The date is that of the row's own date column, if it has one.
func (t *tableTimes) parseCell(text, date string, c tabular.Column, numbers *tabular.Decimals) (at time.Duration, err error) {
	kind := scan.NumericTime
	number := numbers.Plain(text)
	numeric := text == "" || scan.IsNumber(number) && (t.statedUnit != 0 || !scan.CompactTime.MatchString(text))
	if strings.EqualFold(cmp.Or(t.reading.spec.TimeUnit, c.Unit), clockDigits) {
		match := clockDigitsPattern.FindStringSubmatch(padClockDigits(number))
		if match == nil {
			return 0, fmt.Errorf("the time %s is not hhmmss, such as 105950", scan.Quote(text))
		}
		text, numeric = strings.Join(match[1:], ":"), false
	}
	switch {
	case numeric:
		at, err = t.parseNumeric(number, date, c)
	case t.statedUnit != 0:
		err = fmt.Errorf("mobility.time_unit is for numbers, but the time is %s", scan.Quote(text))
	default:
		at, kind, err = t.reading.dates.Parse(text)
		if err == nil && kind == scan.ClockTime && date != "" {
			at, kind, err = t.reading.dates.Parse(date + " " + text)
		}
	}
	t.timeKind = cmp.Or(t.timeKind, kind)
	if err == nil && kind != t.timeKind {
		err = fmt.Errorf("the time %s is %s, but the first was %s", scan.Quote(text), kind, t.timeKind)
	}
	return at, err
}

// parseNumeric takes the unit from the key, from the heading or, for a Unix time, from its size.
func (t *tableTimes) parseNumeric(text, date string, c tabular.Column) (time.Duration, error) {
	unit := cmp.Or(t.statedUnit, timeUnits[c.Unit])
	if unit == 0 {
		if c.CountsFrames {
			return 0, fmt.Errorf("the column %s counts frames, and the file does not give their rate; "+
				"set mobility.time_unit to the rate, as in 30fps", scan.Quote(c.Heading))
		}
		if !slices.Contains([]string{"", "utc", "unix", "epoch"}, c.Unit) {
			return 0, fmt.Errorf("the unit of %s is not known; set mobility.time_unit to ns, us, ms, s, min or h", scan.Quote(c.Heading))
		}
		unit = scan.UnitBySize(text)
		t.reading.assumedTimeUnit = time.Duration(unit)
		t.digits.add(text, date != "")
	}
	at, err := scan.ParseTimeIn(text, unit)
	if _, notANumber := scan.ParseNumber("", text); err != nil && notANumber == nil && t.reading.assumedTimeUnit != 0 {
		return 0, fmt.Errorf("%w; if it is not in seconds, set mobility.time_unit to ms, us or ns", err)
	}
	if err != nil || at >= unixFrom {
		return at, err
	}
	t.firstDate = cmp.Or(t.firstDate, date)
	switch {
	case date == t.firstDate:
		return at, nil
	case t.digits.certain():
		return 0, errClockDigits
	}
	return 0, errors.New("the date changes, but the time is a number; if 105950 is 10:59:50, set mobility.time_unit to hhmmss, " +
		"and if it counts on across days, set mobility.columns to date=none")
}

// settle is called after the last row.
func (t *tableTimes) settle() error {
	switch {
	case t.digits.certain():
		return errClockDigits
	case t.digits.likely():
		return t.reading.errorf("its times, such as %s, could be seconds or times of day; set mobility.time_unit to hhmmss or s",
			scan.Quote(t.digits.first))
	case strings.EqualFold(t.reading.spec.TimeUnit, clockDigits):
		t.reading.notef("times are read as hhmmss")
	}
	return t.reading.checkDates()
}

// digitEvidence watches numeric times for signs that 105950 means 10:59:50.
type digitEvidence struct {
	first string
	// refuted means that some time is no time of day. Seconds that run for a minute or more soon show that.
	refuted bool
	// dated means that a date column stands beside them, and notSeconds that one has a leading zero or is over a day.
	dated, notSeconds bool
	// late means that one is from 01:00:00 on, and uneven that one is not a multiple of 50, as round seconds would be.
	late, uneven, severalMinutes bool
}

func (e *digitEvidence) add(text string, dated bool) {
	if e.refuted {
		return
	}
	padded := padClockDigits(text)
	if !clockDigitsPattern.MatchString(padded) {
		e.refuted = true
		return
	}
	e.first = cmp.Or(e.first, strings.Clone(text))
	value, _ := strconv.ParseFloat(text, 64)
	e.dated = dated
	e.notSeconds = e.notSeconds || value > 86400 || padded == text && text[0] == '0'
	e.late = e.late || value >= 10000
	e.uneven = e.uneven || int(value)%50 != 0
	e.severalMinutes = e.severalMinutes || padded[:4] != padClockDigits(e.first)[:4]
}

func (e *digitEvidence) certain() bool { return !e.refuted && e.dated && e.notSeconds }

func (e *digitEvidence) likely() bool {
	return !e.refuted && e.severalMinutes && (e.late || e.notSeconds) && (e.uneven || e.dated)
}

// padClockDigits puts back the leading zeros that a spreadsheet drops, and undoes its exponent.
func padClockDigits(text string) string {
	if value, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "eE") {
		text = strconv.FormatFloat(value, 'f', -1, 64)
	}
	whole, _, _ := strings.Cut(text, ".")
	return strings.Repeat("0", max(len(clockDigits)-len(whole), 0)) + text
}

// unitOf returns the nanoseconds in a unit of a column of durations.
func (t *tableTimes) unitOf(c tabular.Column) float64 {
	return cmp.Or(timeUnits[c.Unit], t.statedUnit, float64(time.Second))
}
