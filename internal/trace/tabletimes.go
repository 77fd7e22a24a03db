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

var clockDigitsPattern = regexp.MustCompile(`^([01]\d|2[0-3])([0-5]\d)([0-5]\d(?:\.\d+)?)$`)

// tableTimes reads the times of a trace's tables, which must all be of one kind.
type tableTimes struct {
	reading   *reading
	timeKind  scan.TimeKind
	firstDate string
	// statedUnit is that of the key time_unit, in nanoseconds.
	statedUnit float64
	// hhmmss means that 105950 is 10:59:50 in the table being read.
	hhmmss bool
	// minutes are the hhmm of the times that were taken for seconds. It is nil once one of them cannot be hhmmss.
	minutes map[string]bool
	// uneven means that one of them, from 01:00:00 on, is not a multiple of 50, as round seconds would be.
	uneven bool
}

func newTableTimes(r *reading) tableTimes {
	return tableTimes{reading: r, statedUnit: parseTimeUnit(r.spec.TimeUnit), minutes: map[string]bool{}}
}

// beginTable knows hhmmss beside a date column by a leading zero or a value above 86400, which seconds cannot have.
func (t *tableTimes) beginTable() {
	table := t.reading.table
	c := table.Columns["time"]
	if table.Columns.Has("start") {
		c = table.Columns["start"]
	}
	unit, cells := cmp.Or(t.reading.spec.TimeUnit, c.Unit), table.SampleCells(c.Index)
	isOther := func(cell string) bool { return splitClockDigits(cell) == nil }
	notSeconds := func(cell string) bool {
		value, _ := strconv.ParseFloat(cell, 64)
		return value > 86400 || cell[0] == '0' && clockDigitsPattern.MatchString(cell)
	}
	t.hhmmss = strings.EqualFold(unit, clockDigits) || (unit == "" || unit == "utc") && table.Columns.Has("date") &&
		!slices.ContainsFunc(cells, isOther) && slices.ContainsFunc(cells, notSeconds)
	if t.hhmmss {
		t.reading.notef("times are read as hhmmss")
	}
}

// splitClockDigits returns the hours, minutes and seconds of a number such as 105950, or nil.
// It allows for a spreadsheet, which drops leading zeros and may write an exponent.
func splitClockDigits(text string) []string {
	value, err := strconv.ParseFloat(text, 64)
	if match := clockDigitsPattern.FindStringSubmatch(fmt.Sprintf("%016.9f", value)); match != nil && err == nil {
		return match[1:]
	}
	return nil
}

// parse reads the time of a role in a row, with the row's date if the table has a column for that.
func (t *tableTimes) parse(cells []string, role string) (at time.Duration, err error) {
	table, kind := t.reading.table, scan.NumericTime
	text, date, c := table.Cell(cells, role), table.Cell(cells, "date"), table.Columns[role]
	number := table.Decimals.Plain(c.Index, text)
	numeric := text == "" || scan.IsNumber(number) && (t.statedUnit != 0 || !scan.CompactTime.MatchString(text))
	if t.hhmmss {
		parts := splitClockDigits(number)
		if parts == nil {
			return 0, fmt.Errorf("the time %s is not hhmmss, such as 105950", scan.Quote(text))
		}
		text, numeric = strings.Join(parts, ":"), false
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
	unit := cmp.Or(t.statedUnit, timeUnits[shortUnit(c.Unit)])
	switch {
	case unit != 0:
	case !t.reading.assumedTimeUnit && c.CountsFrames():
		return 0, fmt.Errorf("the column %s counts frames, and the file does not give their rate; "+
			"set mobility.time_unit to the rate, as a number followed by fps", scan.Quote(c.Heading))
	case !slices.Contains([]string{"", "utc", "unix", "epoch"}, c.Unit):
		return 0, fmt.Errorf("the unit of %s is not known; %s", scan.Quote(c.Heading), askForTimeUnit)
	default:
		unit, t.reading.assumedTimeUnit = scan.UnitBySize(text), true
		t.watchMinutes(text)
	}
	at, err := scan.ParseTimeIn(text, unit)
	if _, notANumber := scan.ParseNumber("", text); err != nil && notANumber == nil && t.reading.assumedTimeUnit {
		return 0, fmt.Errorf("%w; %s", err, askForTimeUnit)
	}
	if t.firstDate = cmp.Or(t.firstDate, date); err == nil && at < unixFrom && date != t.firstDate {
		err = errors.New("the date changes, but the time is a number; mobility.time_unit can say that it is hhmmss, " +
			"or mobility.columns, with none for the date, that it counts on across days")
	}
	return at, err
}

func (t *tableTimes) watchMinutes(text string) {
	if t.minutes == nil {
		return
	}
	if parts := splitClockDigits(text); parts == nil {
		t.minutes = nil
	} else {
		t.minutes[parts[0]+parts[1]] = true
		t.uneven = t.uneven || parts[0] != "00" && !strings.HasPrefix(parts[2], "00") && !strings.HasPrefix(parts[2], "50")
	}
}

// settle is called after the last row. Seconds that run for over a minute soon reach a number that is no hhmmss.
func (t *tableTimes) settle() error {
	if len(t.minutes) > 1 && t.uneven && !t.reading.spec.Stored {
		return t.reading.errorf("its times could be seconds, or times of day with 105950 for 10:59:50; " +
			"set mobility.time_unit to the one that holds, s or hhmmss")
	}
	return t.reading.checkDates()
}
