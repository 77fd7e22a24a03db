package scan

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"electsim/internal/mobility"
)

// ErrMonthFirst asks for the files to be read again, now that a date has shown their order.
var ErrMonthFirst = errors.New("the dates have the month first")

// DateParser reads calendar times as people and spreadsheets spell them. Until told or shown
// otherwise it takes 03/04/2021 to have the day first.
type DateParser struct {
	Order string
	// guessed is the first date whose order was assumed; guessMatters, whether there is any other date.
	guessed      string
	guessMatters bool

	lastText string
	lastDay  time.Time
}

// TimeKind tells apart the spellings of time that cannot be compared with each other.
type TimeKind string

const (
	NumericTime TimeKind = "a number"
	ClockTime   TimeKind = "a time of day"
	localTime   TimeKind = "a date without a time zone"
	zonedTime   TimeKind = "a date with a time zone"
)

var (
	dateAndClock = regexp.MustCompile(`(?i)^(.*?)(?:^|[\sT_,]+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?` +
		`\s*([ap]m)?\s*(Z|UTC|GMT)?\s*(?:([+-])(\d\d):?(\d\d)?)?(?: UTC)?$`)
	CompactTime = regexp.MustCompile(`^((?:19|20)\d{6})[T_ ]?(\d\d)(\d\d)(\d\d(?:\.\d+)?Z?)$`)
	weekday     = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*`)
	dateMarks   = strings.NewReplacer("-", " ", "/", " ", ".", " ", ",", " ")
	// plainLayouts leave no doubt about which part is the day.
	plainLayouts = []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
		"2 Jan 06", "2006 Jan 2"}
)

// Parse returns the time since 1970, or since midnight for a time of day. One without a zone counts as UTC.
func (p *DateParser) Parse(text string) (time.Duration, TimeKind, error) {
	spaced := strings.Join(strings.Fields(text), " ")
	if match := CompactTime.FindStringSubmatch(spaced); match != nil {
		spaced = match[1] + " " + strings.Join(match[2:], ":")
	}
	match := dateAndClock.FindStringSubmatch(spaced)
	if match == nil {
		// Spreadsheets leave out the time at midnight.
		match = append([]string{"", spaced}, make([]string, 8)...)
	}
	clock, valid := timeOfDay(match[2], match[3], match[4], strings.ToLower(match[5]))
	kind := localTime
	if match[6] != "" || match[7] != "" {
		kind = zonedTime
		ahead, _ := timeOfDay(match[8], match[9], "", "")
		if match[7] == "-" {
			ahead = -ahead
		}
		clock -= ahead
	}
	if !valid {
		return 0, kind, notATime(text)
	}
	if match[1] == "" {
		return clock, ClockTime, nil
	}
	if match[1] != p.lastText {
		day, err := p.parseDay(match[1])
		if err != nil {
			return 0, kind, err
		}
		if day.Year() < 1970 || day.Unix() > maxUnixSeconds {
			return 0, kind, fmt.Errorf("the date %s is before 1970 or too far ahead", Quote(text))
		}
		p.guessMatters = p.guessMatters || p.lastText != "" && !day.Equal(p.lastDay)
		p.lastText, p.lastDay = match[1], day
	}
	return time.Duration(p.lastDay.UnixNano()) + clock, kind, nil
}

func notATime(text string) error {
	return fmt.Errorf("the time %s is neither a number of seconds nor a date such as 2021-04-03 12:30:00", Quote(text))
}

func timeOfDay(hours, minutes, secs, half string) (clock time.Duration, valid bool) {
	hour, _ := strconv.Atoi(hours)
	minute, _ := strconv.Atoi(minutes)
	second, _ := time.ParseDuration("0" + strings.Replace(secs, ",", ".", 1) + "s")
	valid = hour <= 24 && minute < 60 && second < 61*time.Second && (half == "" || hour <= 12)
	if half != "" {
		hour %= 12
	}
	if half == "pm" {
		hour += 12
	}
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + second, valid
}

func (p *DateParser) parseDay(text string) (time.Time, error) {
	plain := strings.Join(strings.Fields(dateMarks.Replace(weekday.ReplaceAllString(text, ""))), " ")
	if day, ok := parseAny(plain, plainLayouts...); ok {
		return day, nil
	}
	dayFirst, fitsDayFirst := parseAny(plain, "2 1 2006", "2 1 06")
	monthFirst, fitsMonthFirst := parseAny(plain, "1 2 2006", "1 2 06")
	switch {
	case !fitsDayFirst && !fitsMonthFirst:
		return dayFirst, notATime(text)
	case p.Order == "" && !fitsDayFirst:
		return dayFirst, ErrMonthFirst
	case p.Order == "" && (!fitsMonthFirst || strings.Contains(text, ".")):
		// Nobody writes the month first with dots.
		p.Order = mobility.DayFirst
	case p.Order == "" && p.guessed == "" && !dayFirst.Equal(monthFirst):
		p.guessed = text
	case p.Order == mobility.MonthFirst && fitsMonthFirst:
		return monthFirst, nil
	case p.Order == mobility.MonthFirst || !fitsDayFirst:
		return dayFirst, fmt.Errorf("the date %s is not %s, as mobility.dates or another date says", Quote(text), p.Order)
	}
	return dayFirst, nil
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if day, err := time.Parse(layout, text); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

// Doubt returns a date whose order is still open, or "". Dates of one day leave none: times count from the first.
func (p *DateParser) Doubt() string {
	if p.Order == "" && p.guessMatters {
		return p.guessed
	}
	return ""
}
