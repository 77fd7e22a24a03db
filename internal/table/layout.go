package table

import (
	"cmp"
	"slices"
	"strings"

	"electsim/internal/markup"
)

// Labels wrap at labelWidth, no column of words is made narrower than leastWidth, and gap parts two columns.
const (
	gap        = 2
	labelWidth = 28
	leastWidth = 8
)

// piece is some columns of a table, which fit a terminal.
type piece struct {
	*Table
	// widths has an entry for each heading.
	widths []int
}

// split cuts a table by columns, into as few pieces as fit, each with all the rows.
func split(t *Table) []piece {
	widths := measure(t)
	ends := cuts(t, widths, Width)
	// The narrowest line that needs no more pieces evens them out.
	for line := Width; len(ends) > 1 && line > 0 && len(cuts(t, widths, line)) == len(ends); line-- {
		ends = cuts(t, widths, line)
	}
	var pieces []piece
	first, keys := 0, len(t.Keys)
	for _, end := range ends {
		p := piece{
			t.Slice(first, end),
			slices.Concat(widths[:keys], widths[keys+first:keys+end]),
		}
		widenHeadings(p)
		pieces, first = append(pieces, p), end
	}
	return pieces
}

// measure gives each column the width of its content, and narrows those of words until the widest column of
// numbers fits beside them.
func measure(t *Table) []int {
	var widths []int
	widestNumeric := 0
	for place, heading := range t.Headings() {
		width := max(contentWidth(t, place), longestWord(heading))
		if t.IsNumeric(place) {
			widestNumeric = max(widestNumeric, gap+width)
		}
		widths = append(widths, width)
	}
	for {
		widest, total := 0, widestNumeric-gap
		for place, width := range widths {
			if t.IsNumeric(place) {
				continue
			}
			total += gap + width
			if width > widths[widest] {
				widest = place
			}
		}
		if total <= Width || t.IsNumeric(widest) || widths[widest] <= leastWidth {
			return widths
		}
		widths[widest]--
	}
}

func contentWidth(t *Table, place int) int {
	values, spreads := 0, 0
	for _, row := range t.Rows {
		if place < len(t.Keys) {
			values = max(values, min(labelWidth, textWidth(row.Labels[place].Text)))
			continue
		}
		cell := row.Cells[place-len(t.Keys)]
		value, after := min(Width, textWidth(cell.Value)), 0
		if t.IsNumeric(place) {
			value, after = textWidth(cell.Value), textWidth(cell.afterValue())
		}
		values, spreads = max(values, value), max(spreads, after)
	}
	return values + spreads
}

// cuts returns the column before which each piece ends.
func cuts(t *Table, widths []int, line int) []int {
	var ends []int
	keys := len(t.Keys)
	first := 0
	for c := range t.Columns {
		if c > first && lineWidth(slices.Concat(widths[:keys], widths[keys+first:keys+c+1])) > line {
			ends, first = append(ends, c), c
		}
	}
	return append(ends, len(t.Columns))
}

func lineWidth(widths []int) int {
	total := -gap
	for _, width := range widths {
		total += gap + width
	}
	return total
}

// widenHeadings spends the room that is left on bringing headings down to three lines, then two, then one.
func widenHeadings(p piece) {
	for lines := 3; lines > 0; lines-- {
		for place, heading := range p.Headings() {
			wanted := p.widths[place]
			for wanted < Width && len(WrapAt(heading, wanted)) > lines {
				wanted++
			}
			if lineWidth(p.widths)+wanted-p.widths[place] <= Width {
				p.widths[place] = wanted
			}
		}
	}
}

func words(text string) []string {
	// Unlike strings.Fields, this leaves no-break spaces whole.
	return strings.FieldsFunc(markup.Plain(text), func(r rune) bool { return r == ' ' })
}

func longestWord(text string) int {
	longest := 0
	for _, word := range words(text) {
		longest = max(longest, min(labelWidth, textWidth(word)))
	}
	return longest
}

// WrapAt breaks text into lines no wider than limit, inside a word only when it must.
func WrapAt(text string, limit int) []string {
	var lines []string
	for _, word := range words(text) {
		last := len(lines) - 1
		if last >= 0 && textWidth(lines[last]+" "+word) <= limit {
			lines[last] += " " + word
		} else {
			lines = append(lines, breakWord(word, limit)...)
		}
	}
	if lines == nil {
		return []string{""}
	}
	return lines
}

// breakWord breaks after a hyphen, a slash or an underscore where it can.
func breakWord(word string, limit int) []string {
	if textWidth(word) <= limit {
		return []string{word}
	}
	var parts []string
	part := ""
	for _, r := range word {
		for part != "" && textWidth(part+string(r)) > limit {
			end := cmp.Or(strings.LastIndexAny(part, "-/_")+1, len(part))
			parts, part = append(parts, part[:end]), part[end:]
		}
		part += string(r)
	}
	return append(parts, part)
}
