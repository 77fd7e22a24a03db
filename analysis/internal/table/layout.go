package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"electsim/analysis/internal/markup"
)

// Width is the most characters in a line of a terminal's table. Small type gives a page as many.
const Width = 100

// gridWidth leaves room for the mark of the best value, which hangs outside its column.
const gridWidth = Width - 1

// Labels and prose wrap at these widths.
const (
	labelWidth = 28
	proseWidth = 56
)

// line is one line of a table's body on a page or a terminal: a heading, or labels and cells.
type line struct {
	opensGroup bool
	heading    string
	labels     []string
	cells      []Cell
	// minor marks a line that qualifies the one above.
	minor bool
}

// lines lays the rows out, with counts and ratios on lines of their own.
func (t *Table) lines() []line {
	var lines []line
	for i, row := range t.Rows {
		shared, opens := t.shared(i), t.opensGroup(i)
		if shared < t.Headed {
			lines = append(lines, line{opensGroup: opens, heading: t.heading(row)})
			shared, opens = t.Headed, false
		}
		labels := make([]string, len(t.Keys)-t.Headed)
		for k := shared; k < len(t.Keys); k++ {
			labels[k-t.Headed] = row.Labels[k].Text
		}
		lines = append(lines, line{opensGroup: opens, labels: labels, cells: row.Cells})
		lines = t.appendMinor(lines, row, t.Lang.Say("runs"), func(c Cell) Cell { return Cell{Value: c.Count} })
		lines = t.appendMinor(lines, row, t.Lang.Say("ratio"), func(c Cell) Cell { return Cell{Value: c.Ratio, Spread: c.star()} })
	}
	return lines
}

func (t *Table) appendMinor(lines []line, row Row, label string, pick func(Cell) Cell) []line {
	minor := line{minor: true, labels: make([]string, len(t.Keys)-t.Headed)}
	minor.labels[len(minor.labels)-1] = label
	for _, cell := range row.Cells {
		minor.cells = append(minor.cells, pick(cell))
	}
	if slices.ContainsFunc(minor.cells, func(c Cell) bool { return c.estimate() != "" }) {
		return append(lines, minor)
	}
	return lines
}

func (t *Table) heading(row Row) string {
	var parts []string
	for k, key := range t.Keys[:t.Headed] {
		parts = append(parts, t.Lang.Say("%s: %s", key.Heading, row.Labels[k].Text))
	}
	return strings.Join(parts, t.Lang.Semicolon())
}

// pieces cuts the table into as few as fit Width, each with all the rows and some of the columns.
func (t *Table) pieces() []*Table {
	var fewest []*Table
	for headed := t.Headed; headed < len(t.Keys) && len(fewest) != 1; headed++ {
		for _, tight := range []bool{false, true} {
			variant := *t
			variant.Headed, variant.tight = headed, tight
			pieces := variant.splitColumns()
			fits := !slices.ContainsFunc(pieces, func(piece *Table) bool { return piece.measure().total(leastGap) > gridWidth })
			lastResort := fewest == nil && tight && headed == len(t.Keys)-1
			if lastResort || fits && (fewest == nil || len(pieces) < len(fewest)) {
				fewest = pieces
			}
		}
	}
	return fewest
}

// splitColumns makes the fewest pieces that fit, and evens them out.
func (t *Table) splitColumns() []*Table {
	m := t.measure()
	cuts := m.cuts(gridWidth)
	for width := gridWidth - 1; width > 0 && len(cuts) > 1 && len(m.cuts(width)) == len(cuts); width-- {
		cuts = m.cuts(width)
	}
	var pieces []*Table
	first := 0
	for _, end := range cuts {
		piece := *t
		piece.Columns, piece.Rows = t.Columns[first:end], nil
		for _, row := range t.Rows {
			piece.Rows = append(piece.Rows, Row{row.Labels, row.Cells[first:end]})
		}
		pieces, first = append(pieces, &piece), end
	}
	return pieces
}

// leastGap is the space between columns when there is no room for more.
const leastGap = 2

// measures are widths in characters: of the key columns, of the others, and of the spreads in those.
type measures struct{ keys, columns, spreads []int }

func (t *Table) measure() measures {
	m := measures{columns: make([]int, len(t.Columns)), spreads: make([]int, len(t.Columns))}
	for _, key := range t.Keys[t.Headed:] {
		m.keys = append(m.keys, longestWord(key.Heading))
	}
	least := make([]int, len(t.Columns))
	for _, line := range t.lines() {
		for k, label := range line.labels {
			m.keys[k] = max(m.keys[k], min(labelWidth, width(line.indent()+label)))
		}
		for c, cell := range line.cells {
			if line.minor {
				// It may run on under the spreads.
				least[c] = max(least[c], width(cell.Value+cell.Spread))
				continue
			}
			m.columns[c] = max(m.columns[c], min(proseWidth, width(cell.Value)))
			m.spreads[c] = max(m.spreads[c], width(t.textSpread(cell)))
		}
	}
	for c, column := range t.Columns {
		m.columns[c] = max(m.columns[c]+m.spreads[c], least[c], longestWord(column.Heading))
	}
	// Room that is left over brings headings down to about three lines.
	for c, column := range t.Columns {
		if extra := width(column.Heading)/3 + 2 - m.columns[c]; extra > 0 && m.total(leastGap)+extra <= gridWidth {
			m.columns[c] += extra
		}
	}
	return m
}

func (l line) indent() string {
	if l.minor {
		return " "
	}
	return ""
}

func (m measures) total(gap int) int {
	total := -gap
	for _, w := range slices.Concat(m.keys, m.columns) {
		total += gap + w
	}
	return total
}

// cuts returns the column before which each piece ends.
func (m measures) cuts(width int) []int {
	var cuts []int
	first := 0
	for end := 1; end < len(m.columns); end++ {
		if (measures{keys: m.keys, columns: m.columns[first : end+1]}).total(leastGap) > width {
			cuts, first = append(cuts, end), end
		}
	}
	return append(cuts, len(m.columns))
}

func width(text string) int { return uniseg.StringWidth(markup.Plain(text)) }

func words(text string) []string {
	// Unlike strings.Fields, this leaves no-break spaces whole.
	return strings.FieldsFunc(markup.Plain(text), func(r rune) bool { return r == ' ' })
}

func longestWord(text string) int {
	longest := 0
	for _, word := range words(text) {
		longest = max(longest, min(labelWidth, width(word)))
	}
	return longest
}

// wrap breaks text into lines of at most limit characters, inside a word only when it must.
func wrap(text string, limit int) []string {
	var lines []string
	for _, word := range words(text) {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(word) <= limit {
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
	var parts []string
	part := ""
	for _, r := range word {
		for part != "" && width(part+string(r)) > limit {
			end := cmp.Or(strings.LastIndexAny(part, "-/_")+1, len(part))
			parts, part = append(parts, part[:end]), part[end:]
		}
		part += string(r)
	}
	return append(parts, part)
}
