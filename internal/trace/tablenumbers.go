package trace

import (
	"regexp"
	"strings"
)

// decimals turns numbers as spreadsheets write them into Go's spelling, and watches that they all use one decimal mark.
type decimals struct {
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

func (d *decimals) plain(cell string) string {
	text := cell
	if !isNumber(text) {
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
func (d *decimals) check(in *input, separator rune) error {
	switch {
	case d.point != "" && d.comma != "":
		return in.fileErrorf("it has both %s and %s; write all numbers with one decimal mark and no thousands separator", quote(d.point), quote(d.comma))
	case d.comma != "" && !d.commaIsDecimal && separator == ',':
		return in.fileErrorf("the comma in %s could mark decimals or thousands; write the numbers with a decimal point and no thousands separator", quote(d.comma))
	}
	return nil
}
