package table

import (
	"fmt"
	"strings"
	"unicode"

	"electsim/internal/markup"
)

// page measures in hundredths of an em. Its line is the text of LaTeX's report class in \footnotesize, which is
// about the same at 10, 11 and 12 points.
var page = medium{width: typesetWidth, cellWidth: typesetCellWidth, letter: 50, gap: 90, line: 3880, mostNumeric: 5}

// pageLines is how many lines a float may have, with its caption and notes.
const pageLines = 41

// typesetCellWidth allows for the thin spaces of LaTeXNumber, and for bold digits.
func typesetCellWidth(c Cell) (value, after int) {
	const thinner, bolder = 20, 8
	thin := func(text string) int {
		return typesetWidth(text) - thinner*(strings.Count(text, " ")+strings.Count(text, "\u00a0"))
	}
	value = thin(c.Value)
	if c.Best {
		value += bolder * len(c.Value)
	}
	return value, thin(strings.TrimRight(" "+c.Spread, " "))
}

// typesetWidth estimates a text's width in Computer Modern, which is wider than most fonts.
func typesetWidth(text string) int {
	width := 0
	for _, r := range markup.WithinLaTeX(text) {
		switch {
		case strings.ContainsRune(".,;:[]'!il", r):
			width += 28
		case strings.ContainsRune(" \u00a0-()fjrst", r):
			width += 37
		case strings.ContainsRune("MW∞", r):
			width += 100
		case strings.ContainsRune("mw%&<>=+±×", r), unicode.IsUpper(r):
			width += 78
		case unicode.IsDigit(r):
			width += 50
		default:
			width += 52
		}
	}
	return width
}

// LaTeX renders the table as floats that need booktabs and graphicx: one, or several when it is too
// wide or too long for a page. The first has the table's Label.
func (t *Table) LaTeX(prefix string) []string {
	var parts []piece
	for _, p := range t.printed().pagePieces() {
		parts = append(parts, p.splitRows()...)
	}
	var floats []string
	for i, part := range parts {
		caption := t.fullCaption()
		if i > 0 {
			caption = t.Title + t.Lang.Say(" (continued).")
		}
		floats = append(floats, fmt.Sprintf(latexFloat,
			markup.LaTeX(t.Title), markup.LaTeX(caption), t.labels(prefix, i+1, len(parts)), part.tabular(), part.latexNotes()))
	}
	return floats
}

// Label is the table's name in LaTeX.
func (t *Table) Label(prefix string) string { return "tab:" + prefix + ":" + t.Name }

// labels numbers the floats after the first. The last float answers to some further numbers too, so that a thesis
// still finds a table that an earlier report cut into more parts.
func (t *Table) labels(prefix string, part, parts int) string {
	const leastNumbers = 6
	last := part
	if part == parts {
		last = max(part, leastNumbers)
	}
	labels := ""
	for number := part; number <= last; number++ {
		labels += `\label{` + strings.TrimSuffix(fmt.Sprintf("%s:%d", t.Label(prefix), number), ":1") + `}`
	}
	return labels
}

// latexFloat shrinks the table only where a document's text is narrower than the report class's.
const latexFloat = `\begin{table}[!htbp]
\centering
\caption[{%s}]{%s}
%s
\medskip
\footnotesize\setlength{\tabcolsep}{0.45em}%%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}
%s\end{table}
`

// pagePieces turns outer keys into headings above their rows where that makes fewer pieces.
func (t *Table) pagePieces() []piece {
	fewest := page.pieces(t)
	for headed := t.Headed + 1; headed < len(t.Keys) && len(fewest) > 1; headed++ {
		variant := *t
		variant.Headed = headed
		if pieces := page.pieces(&variant); len(pieces) < len(fewest) {
			fewest = pieces
		}
	}
	return fewest
}

func (t *Table) latexNotes() string {
	var notes []string
	for _, note := range t.boldFootnotes() {
		notes = append(notes, markup.LaTeX(note))
	}
	if notes == nil {
		return ""
	}
	return "\\par\\smallskip\n\\parbox{\\linewidth}{\\raggedright\n" + strings.Join(notes, "\\par\n") + "}\n"
}

// splitRows cuts a long piece into pages, between groups of rows where it can.
func (p piece) splitRows() []piece {
	const leastLines = 8
	room := pageLines
	for _, text := range append(p.boldFootnotes(), p.fullCaption()) {
		room -= len(page.wrap(text, page.line))
	}
	room = max(room, leastLines)
	var parts []piece
	for first := 0; first < len(p.Rows); {
		end, height := first+1, p.height(first)
		for next := first + 1; next < len(p.Rows); next++ {
			height += p.height(next)
			if height > room {
				break
			}
			if next+1 == len(p.Rows) || p.opensGroup(next+1) || !p.opensGroup(end) {
				end = next + 1
			}
		}
		part := *p.Table
		part.Rows = p.Rows[first:end]
		parts, first = append(parts, piece{&part, p.widths}), end
	}
	return parts
}

// height counts the lines of a row, with the heading above it.
func (p piece) height(i int) int {
	height := 1
	for k := p.Headed; k < len(p.Keys); k++ {
		height = max(height, len(page.wrap(p.Rows[i].Labels[k].Text, p.widths[k])))
	}
	for c, cell := range p.Rows[i].Cells {
		if p.Columns[c].Prose {
			height = max(height, len(page.wrap(cell.Value, p.widths[len(p.Keys)+c])))
		}
	}
	if p.shared(i) < p.Headed {
		height += len(page.wrap(p.heading(p.Rows[i]), page.line))
	}
	return height
}

func (t *Table) heading(row Row) string {
	var parts []string
	for k, key := range t.Keys[:t.Headed] {
		parts = append(parts, t.Lang.Say("%s: %s", key.Heading, row.Labels[k].Text))
	}
	return strings.Join(parts, t.Lang.Semicolon())
}

// hasSpread reports whether the column at a place takes two of LaTeX's: the values, and what follows them.
func (t *Table) hasSpread(place int) bool {
	for _, row := range t.Rows {
		if t.isNumeric(place) && row.Cells[place-len(t.Keys)].Spread != "" {
			return true
		}
	}
	return false
}

func (p piece) tabular() string {
	var spec, head []string
	for place, heading := range p.headings() {
		switch {
		case place < p.Headed:
		case p.hasSpread(place):
			spec = append(spec, "r", `@{\,}l`)
			head = append(head, `\multicolumn{2}{c}{`+latexStack(heading, p.widths[place], "b", "c")+`}`)
		case p.isNumeric(place):
			spec, head = append(spec, "r"), append(head, latexStack(heading, p.widths[place], "b", "r"))
		default:
			spec, head = append(spec, "l"), append(head, latexStack(heading, p.widths[place], "b", "l"))
		}
	}
	body := []string{`\begin{tabular}{@{}` + strings.Join(spec, "") + `@{}}`, `\toprule`, latexRow(head), `\midrule`}
	for i, row := range p.Rows {
		if p.opensGroup(i) {
			body = append(body, `\addlinespace`)
		}
		if p.shared(i) < p.Headed {
			heading := latexStack(p.heading(row), page.line, "t", "l")
			body = append(body, fmt.Sprintf(`\multicolumn{%d}{@{}l}{\itshape %s} \\`, len(spec), heading))
		}
		body = append(body, latexRow(p.latexCells(i)))
	}
	return strings.Join(append(body, `\bottomrule`, `\end{tabular}`), "\n")
}

func (p piece) latexCells(i int) []string {
	cells := make([]string, len(p.Keys))
	for k := max(p.Headed, p.shared(i)); k < len(p.Keys); k++ {
		cells[k] = latexStack(p.Rows[i].Labels[k].Text, p.widths[k], "t", "l")
	}
	for c, cell := range p.Rows[i].Cells {
		place := len(p.Keys) + c
		text := LaTeXNumber(cell.Value)
		if p.Columns[c].Prose {
			text = latexStack(cell.Value, p.widths[place], "t", "l")
		}
		if cell.Best {
			text = `\textbf{` + text + `}`
		}
		if p.hasSpread(place) {
			text += "&" + LaTeXNumber(cell.Spread)
		}
		cells = append(cells, text)
	}
	return cells[p.Headed:]
}

// LaTeXNumber sets a number or an interval with true minus signs and thin spaces. The semicolon of a French
// interval is hidden from babel, which would put a wide space before it.
func LaTeXNumber(text string) string {
	text = markup.LaTeX(strings.NewReplacer("-", "−", "\u00a0", " ").Replace(text))
	return strings.NewReplacer(" ;", `\kern.1em\string;`, " ", `\,`).Replace(text)
}

func latexRow(cells []string) string { return strings.Join(cells, " & ") + ` \\` }

// latexStack wraps text in a table of its own, which unlike a paragraph is never wider than it needs.
func latexStack(text string, limit int, anchor, alignment string) string {
	lines := page.wrap(text, limit)
	for i := range lines {
		lines[i] = markup.LaTeX(lines[i])
	}
	if len(lines) == 1 {
		return lines[0]
	}
	return fmt.Sprintf(`\begin{tabular}[%s]{@{}%s@{}}%s\end{tabular}`, anchor, alignment, strings.Join(lines, `\\`))
}
