package tabular

import (
	"fmt"
	"regexp"
	"strings"

	"electsim/internal/trace/internal/scan"
)

// Decimals turns numbers as spreadsheets write them into Go's spelling, and checks that their marks have one meaning.
type Decimals struct {
	// line is the line being read.
	line         int
	point, comma markUse
	// hundreds are the columns in which a whole number of three digits has been seen.
	hundreds map[int]bool
}

// markUse is how a file uses the point or the comma.
type markUse struct {
	// first is the first number with the mark, on line, in column.
	first        string
	line, column int
	// decimal means that a number has been seen in which the mark cannot separate thousands.
	decimal bool
}

var (
	groupedWithPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(([, '\x{a0}\x{202f}]\d{3})+\.\d+|(,\d{3}){2,})$`)
	groupedWithComma = regexp.MustCompile(
		`^[-+]?[1-9]\d{0,2}(([. '\x{a0}\x{202f}]\d{3})+,\d+|(\.\d{3}){2,}|([ '\x{a0}\x{202f}]\d{3})+)$`)
	maybeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	groupMarks     = strings.NewReplacer(" ", "", "'", "", "\u00a0", "", "\u202f", "")
)

// Plain returns the number in a cell of a column, or the cell as it is if it holds none.
func (d *Decimals) Plain(column int, cell string) string {
	text := cell
	if !scan.IsNumber(text) {
		text = strings.Replace(text, "\u2212", "-", 1)
		if groupedWithPoint.MatchString(text) {
			text = strings.ReplaceAll(groupMarks.Replace(text), ",", "")
		} else if groupedWithComma.MatchString(text) {
			text = strings.ReplaceAll(groupMarks.Replace(text), ".", "")
		}
		if !looksNumeric(text) {
			return cell
		}
	}
	use := &d.point
	if strings.Contains(text, ",") {
		use, text = &d.comma, strings.Replace(text, ",", ".", 1)
	} else if !strings.Contains(text, ".") {
		if len(strings.TrimLeft(text, "-")) == 3 && d.hundreds != nil {
			d.hundreds[column] = true
		}
		return text
	}
	if use.first == "" {
		*use = markUse{first: strings.Clone(cell), line: d.line, column: column}
	}
	use.decimal = use.decimal || !maybeThousands.MatchString(cell)
	return text
}

// check refuses a file in which 1,234 or 1.234 may have meant a thousand and more.
// A point is taken for decimals, but for 1.060 among whole numbers such as 970 in a file that commas do not separate.
func (d *Decimals) check(in *scan.Input, separator rune) error {
	const advice = "write all numbers with one decimal mark and no thousands separator"
	if d.point.first != "" && d.comma.first != "" {
		in.Line = max(d.point.line, d.comma.line)
		return in.At(fmt.Errorf("it has both %s and %s; %s", scan.Quote(d.point.first), scan.Quote(d.comma.first), advice))
	}
	unclear := d.comma
	if separator != ',' && d.point.first != "" && d.hundreds[d.point.column] {
		unclear = d.point
	}
	if unclear.first == "" || unclear.decimal {
		return nil
	}
	in.Line = unclear.line
	return in.At(fmt.Errorf("the mark in %s could stand for decimals or thousands; "+
		"write the numbers with no thousands separator, or decimals with a fourth digit", scan.Quote(unclear.first)))
}
