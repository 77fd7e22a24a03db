package tabular

import (
	"regexp"
	"strings"

	"electsim/internal/trace/internal/scan"
)

// Decimals turns numbers as spreadsheets write them into Go's spelling, and watches that they all use one decimal mark.
type Decimals struct {
	// point and comma are the first numbers seen with each mark.
	point, comma string
	// commaIsDecimal means that a comma has been seen that cannot separate thousands.
	commaIsDecimal bool
}

var (
	groupedWithPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(([, '\x{a0}\x{202f}]\d{3})+\.\d+|(,\d{3}){2,})$`)
	groupedWithComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(([. '\x{a0}\x{202f}]\d{3})+,\d+|(\.\d{3}){2,}|([ '\x{a0}\x{202f}]\d{3})+)$`)
	maybeThousands   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	groupMarks       = strings.NewReplacer(" ", "", "'", "", "\u00a0", "", "\u202f", "")
)

func (d *Decimals) Plain(cell string) string {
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
	if strings.Contains(text, ",") {
		d.commaIsDecimal = d.commaIsDecimal || !maybeThousands.MatchString(cell)
		if d.comma == "" || maybeThousands.MatchString(cell) {
			d.comma = strings.Clone(cell)
		}
		return strings.Replace(text, ",", ".", 1)
	}
	if d.point == "" && strings.Contains(text, ".") {
		d.point = strings.Clone(cell)
	}
	return text
}

// check refuses a file in which 1,234 or 1.234 may have meant a thousand and more.
func (d *Decimals) check(in *scan.Input, separator rune) error {
	switch {
	case d.point != "" && d.comma != "":
		return in.FileErrorf("it has both %s and %s; write all numbers with one decimal mark and no thousands separator", scan.Quote(d.point), scan.Quote(d.comma))
	case d.comma != "" && !d.commaIsDecimal && separator == ',':
		return in.FileErrorf("the comma in %s could mark decimals or thousands; write the numbers with a decimal point and no thousands separator", scan.Quote(d.comma))
	}
	return nil
}
