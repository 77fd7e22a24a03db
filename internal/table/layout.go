package table

import (
	"cmp"
	"slices"
	"strings"

	"electsim/internal/markup"
)

// medium is a terminal or a page. Its lengths are in the unit of its width function.
type medium struct {
	width func(text string) int
	// cellWidth measures a number, and what follows it.
	cellWidth func(Cell) (value, after int)
	// letter is the width of an ordinary letter, and gap the space between two columns.
	letter, gap int
	line        int
	// mostNumeric is how many columns of numbers may stand side by side.
	mostNumeric int
}

// In letters: labels wrap at labelWidth, and no column of words is made narrower than leastWidth.
const (
	labelWidth = 28
	leastWidth = 8
)

// piece is some columns of a table, which fit the medium.
type piece struct {
	*Table
	// widths has an entry for each heading. That of a key which heads its rows is 0.
	widths []int
}

// pieces cuts a table by columns, into as few pieces as fit, each with all the rows.
func (m medium) pieces(t *Table) []piece {
	widths := m.measure(t)
	ends := m.cuts(t, widths, m.line)
	// The narrowest line that needs no more pieces evens them out.
	for line := m.line; len(ends) > 1 && line > 0 && len(m.cuts(t, widths, line)) == len(ends); line -= m.letter {
		ends = m.cuts(t, widths, line)
	}
	var pieces []piece
	first, keys := 0, len(t.Keys)
	for _, end := range ends {
		p := piece{
			t.withColumns(func(c int) bool { return first <= c && c < end }),
			slices.Concat(widths[:keys], widths[keys+first:keys+end]),
		}
		m.widenHeadings(p)
		pieces, first = append(pieces, p), end
	}
	return pieces
}

// measure gives each column the width of its content, and narrows those of words until the widest column of
// numbers fits beside them.
func (m medium) measure(t *Table) []int {
	var widths []int
	widestNumeric := 0
	for place, heading := range t.headings() {
		width := max(m.contentWidth(t, place), m.longestWord(heading))
		if place < t.Headed {
			width = 0
		}
		if t.isNumeric(place) {
			widestNumeric = max(widestNumeric, m.gap+width)
		}
		widths = append(widths, width)
	}
	for {
		widest, total := 0, widestNumeric-m.gap
		for place, width := range widths {
			if t.isNumeric(place) || width == 0 {
				continue
			}
			total += m.gap + width
			if width > widths[widest] {
				widest = place
			}
		}
		if total <= m.line || t.isNumeric(widest) || widths[widest] <= leastWidth*m.letter {
			return widths
		}
		widths[widest] -= m.letter
	}
}

func (m medium) contentWidth(t *Table, place int) int {
	values, spreads := 0, 0
	for _, row := range t.Rows {
		if place < len(t.Keys) {
			values = max(values, min(labelWidth*m.letter, m.width(row.Labels[place].Text)))
			continue
		}
		cell := row.Cells[place-len(t.Keys)]
		value, after := min(m.line, m.width(cell.Value)), 0
		if t.isNumeric(place) {
			value, after = m.cellWidth(cell)
		}
		values, spreads = max(values, value), max(spreads, after)
	}
	return values + spreads
}

// cuts returns the column before which each piece ends.
func (m medium) cuts(t *Table, widths []int, line int) []int {
	var ends []int
	keys := len(t.Keys)
	first, numeric := 0, 0
	for c, column := range t.Columns {
		full := !column.Prose && numeric == m.mostNumeric
		if c > first && (full || m.total(slices.Concat(widths[:keys], widths[keys+first:keys+c+1])) > line) {
			ends, first, numeric = append(ends, c), c, 0
		}
		if !column.Prose {
			numeric++
		}
	}
	return append(ends, len(t.Columns))
}

func (m medium) total(widths []int) int {
	total := -m.gap
	for _, width := range widths {
		if width > 0 {
			total += m.gap + width
		}
	}
	return total
}

// widenHeadings spends the room that is left on bringing headings down to three lines, then two, then one.
func (m medium) widenHeadings(p piece) {
	for lines := 3; lines > 0; lines-- {
		for place, heading := range p.headings() {
			wanted := p.widths[place]
			for place >= p.Headed && wanted < m.line && len(m.wrap(heading, wanted)) > lines {
				wanted += m.letter
			}
			if m.total(p.widths)+wanted-p.widths[place] <= m.line {
				p.widths[place] = wanted
			}
		}
	}
}

func words(text string) []string {
	// Unlike strings.Fields, this leaves no-break spaces whole.
	return strings.FieldsFunc(markup.Plain(text), func(r rune) bool { return r == ' ' })
}

func (m medium) longestWord(text string) int {
	longest := 0
	for _, word := range words(text) {
		longest = max(longest, min(labelWidth*m.letter, m.width(word)))
	}
	return longest
}

// wrap breaks text into lines no wider than limit, inside a word only when it must.
func (m medium) wrap(text string, limit int) []string {
	var lines []string
	for _, word := range words(text) {
		last := len(lines) - 1
		if last >= 0 && m.width(lines[last]+" "+word) <= limit {
			lines[last] += " " + word
		} else {
			lines = append(lines, m.breakWord(word, limit)...)
		}
	}
	if lines == nil {
		return []string{""}
	}
	return lines
}

// breakWord breaks after a hyphen, a slash or an underscore where it can.
func (m medium) breakWord(word string, limit int) []string {
	if m.width(word) <= limit {
		return []string{word}
	}
	var parts []string
	part := ""
	for _, r := range word {
		for part != "" && m.width(part+string(r)) > limit {
			end := cmp.Or(strings.LastIndexAny(part, "-/_")+1, len(part))
			parts, part = append(parts, part[:end]), part[end:]
		}
		part += string(r)
	}
	return append(parts, part)
}
