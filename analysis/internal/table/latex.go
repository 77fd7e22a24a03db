package table

import (
	"fmt"
	"strings"

	"electsim/analysis/internal/markup"
)

const (
	// pageLines is how many lines of a table's body leave room on a page for its caption and notes.
	pageLines = 32
	// smallWidth is the widest table, in characters, that fits a page in \small type.
	smallWidth = 80
	// numberColumns is how many LaTeX columns one of numbers takes: whole part, decimals and spread.
	numberColumns = 3
)

// LaTeX renders the table as floats that need booktabs and graphicx: one, or several when it is too
// wide or too long for a page. The first has the table's Label.
func (t *Table) LaTeX(prefix string) []string {
	var pages []*Table
	for _, piece := range t.pieces() {
		pages = append(pages, piece.splitRows()...)
	}
	var floats []string
	for i, page := range pages {
		caption, label := t.fullCaption(), t.Label(prefix)
		if i > 0 {
			caption = t.Title + t.Lang.Say(" (continued).")
			label += fmt.Sprintf(":%d", i+1)
		}
		size := `\small`
		if page.measure().total(leastGap) > smallWidth {
			size = `\footnotesize`
		}
		floats = append(floats, fmt.Sprintf(latexFloat, markup.LaTeX(t.Title), markup.LaTeX(caption), label, size, page.tabular(), page.latexNotes()))
	}
	return floats
}

// Label is the table's name in LaTeX.
func (t *Table) Label(prefix string) string { return "tab:" + prefix + ":" + t.Name }

// latexFloat shrinks the table only where a document's page is narrower than it.
const latexFloat = `\begin{table}[!htbp]
\centering
\caption[{%s}]{%s}
\label{%s}
\medskip
%s\setlength{\tabcolsep}{4pt}%%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}
%s\end{table}
`

func (t *Table) latexNotes() string {
	var notes []string
	for _, note := range t.boldFootnotes() {
		notes = append(notes, markup.LaTeX(note))
	}
	if notes == nil {
		return ""
	}
	return "\\par\\smallskip\n\\parbox{\\linewidth}{\\footnotesize\\raggedright\n" + strings.Join(notes, "\\par\n") + "}\n"
}

// splitRows cuts a long table into pages, between groups of rows where it can.
func (t *Table) splitRows() []*Table {
	var pages []*Table
	for rest := *t; len(rest.Rows) > 0; {
		page, end := rest, 1
		for n := 2; n <= len(rest.Rows); n++ {
			if page.Rows = rest.Rows[:n]; page.height() > pageLines {
				break
			}
			if n == len(rest.Rows) || rest.opensGroup(n) || !rest.opensGroup(end) {
				end = n
			}
		}
		page.Rows, rest.Rows = rest.Rows[:end], rest.Rows[end:]
		pages = append(pages, &page)
	}
	return pages
}

func (t *Table) height() int {
	m, height := t.measure(), 0
	for _, line := range t.lines() {
		height += max(1, tallest(t.textStacks(line, m)))
	}
	return height
}

func (t *Table) tabular() string {
	m := t.measure()
	spec, count := strings.Repeat("l", len(m.keys)), len(m.keys)
	var head []string
	for k, key := range t.Keys[t.Headed:] {
		head = append(head, latexStack(key.Heading, m.keys[k], "b", "l"))
	}
	for c, column := range t.Columns {
		if column.Prose {
			spec, count = spec+" l", count+1
			head = append(head, latexStack(column.Heading, m.columns[c], "b", "l"))
		} else {
			spec, count = spec+" r@{}l@{}l", count+numberColumns
			head = append(head, latexSpan(latexStack(column.Heading, m.columns[c], "b", "c")))
		}
	}
	body := []string{`\begin{tabular}{` + spec + `}`, `\toprule`, latexRow(head), `\midrule`}
	for _, line := range t.lines() {
		if line.opensGroup {
			body = append(body, `\addlinespace`)
		}
		if line.heading != "" {
			heading := latexStack(line.heading, max(proseWidth, m.total(leastGap)), "t", "l")
			body = append(body, fmt.Sprintf(`\multicolumn{%d}{l}{\itshape %s} \\`, count, heading))
		} else {
			body = append(body, latexRow(t.latexCells(line, m)))
		}
	}
	return strings.Join(append(body, `\bottomrule`, `\end{tabular}`), "\n")
}

func (t *Table) latexCells(l line, m measures) []string {
	var cells []string
	for k, label := range l.labels {
		text := latexStack(label, m.keys[k], "t", "l")
		if l.minor && text != "" {
			text = `\quad\textit{` + text + `}`
		}
		cells = append(cells, text)
	}
	for c, cell := range l.cells {
		if t.Columns[c].Prose {
			cells = append(cells, latexStack(cell.Value, m.columns[c], "t", "l"))
		} else {
			cells = append(cells, t.latexNumber(cell))
		}
	}
	return cells
}

// latexNumber splits a value at its decimal separator, so that the separators line up.
func (t *Table) latexNumber(c Cell) string {
	if c.Value == Blank || strings.Contains(c.Value, "/") {
		return latexSpan(markup.LaTeX(c.Value + c.Spread))
	}
	point := strings.Index(c.Value+t.Lang.Point(), t.Lang.Point())
	parts := []string{LaTeXNumber(c.Value[:point]), c.Value[point:], LaTeXNumber(c.Spread)}
	if c.Spread == "*" {
		parts[1], parts[2] = parts[1]+`\rlap{*}`, ""
	} else if c.Spread != "" {
		parts[2] = `\,` + parts[2]
	}
	for i, part := range parts {
		if c.Best && part != "" {
			parts[i] = `\textbf{` + part + `}`
		}
	}
	return strings.Join(parts, "&")
}

// LaTeXNumber sets a number or an interval with true minus signs and thin spaces.
func LaTeXNumber(text string) string {
	return strings.ReplaceAll(markup.LaTeX(strings.ReplaceAll(text, "-", "−")), " ", `\,`)
}

func latexSpan(text string) string {
	return fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, numberColumns, text)
}

func latexRow(cells []string) string { return strings.Join(cells, " & ") + ` \\` }

// latexStack wraps text in a table of its own, which unlike a paragraph is never wider than it needs.
func latexStack(text string, limit int, anchor, alignment string) string {
	lines := wrap(text, limit)
	for i := range lines {
		lines[i] = markup.LaTeX(lines[i])
	}
	if len(lines) == 1 {
		return lines[0]
	}
	return fmt.Sprintf(`\begin{tabular}[%s]{@{}%s@{}}%s\end{tabular}`, anchor, alignment, strings.Join(lines, `\\`))
}
