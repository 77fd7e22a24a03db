package render

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/lists"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// A thesis loads only booktabs and graphicx for the chapter, and a file that is read after the preamble cannot load
// tabularx or longtable. So a large table is cut into floats by counting, and one that is still too wide shrinks.
const (
	mostColumns = 5
	mostLines   = 40
	// mostInColumn is how many columns, keys included, fit one column of a paper.
	mostInColumn = 2
	// lineLetters is how many letters a line of a table holds, and headingLetters one of a column's heading.
	lineLetters, headingLetters = 85, 15
)

const latexFloat = `\centering
\caption[{%s}]{%s}
\label{%s}
\medskip
\footnotesize\setlength{\tabcolsep}{0.45em}%%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}
%s`

// latexTable returns a table's file. The labels of the floats after the first end in their number.
func latexTable(d *document.Document, t *table.Table) string {
	var parts []*table.Table
	first := 0
	for _, columns := range lists.EvenChunks(t.Columns, mostColumns) {
		parts = append(parts, byPages(t.Slice(first, first+len(columns)))...)
		first += len(columns)
	}
	var floats []string
	for i, part := range parts {
		caption, name := t.FullCaption(), label(d, t)
		if i > 0 {
			caption, name = t.Title+t.Lang.Say(" (continued)."), fmt.Sprintf("%s:%d", name, i+1)
		}
		floats = append(floats, float(d, "table", len(part.Headings()) > mostInColumn, fmt.Sprintf(latexFloat,
			markup.LaTeX(t.Title), markup.LaTeX(caption), name, tabular(part), latexNotes(part))))
	}
	if len(floats) > 2 {
		// Or a few tables of several pages each would all be waiting for a page at once.
		return inBatches(floats) + "\\clearpage\n"
	}
	return strings.Join(floats, "")
}

// byPages cuts a long table into parts of about the same length.
func byPages(t *table.Table) []*table.Table {
	const leastLines = 8
	linesOf := func(text string, share float64) float64 { return math.Ceil(float64(len(text)) / (lineLetters * share)) }
	room, needed := float64(mostLines), 0.0
	for _, text := range append(t.Footnotes(""), t.FullCaption()) {
		room -= linesOf(text, 1)
	}
	for i, row := range t.Rows {
		lines := 1.0
		for c, cell := range row.Cells {
			if share := t.Columns[c].Share; share > 0 {
				lines = max(lines, linesOf(cell.Value, share))
			}
		}
		if needed += lines; t.OpensGroup(i) {
			needed += 0.5 + float64(min(t.Headed, 1))
		}
	}
	pages := math.Ceil(needed / max(room, leastLines))
	var parts []*table.Table
	for rows := range slices.Chunk(t.Rows, max(1, int(math.Ceil(float64(len(t.Rows))/pages)))) {
		part := *t
		part.Rows = rows
		parts = append(parts, &part)
	}
	return parts
}

func latexNotes(t *table.Table) string {
	notes := lists.Map(t.Footnotes(t.Lang.Say("Bold")), markup.LaTeX)
	if notes == nil {
		return ""
	}
	return "\\par\\smallskip\n\\parbox{\\linewidth}{\\raggedright\n" + strings.Join(notes, "\\par\n") + "}\n"
}

// latexColumn is how the keys or cells at one place among a table's headings are set.
type latexColumn struct {
	numeric bool
	// spread means that it takes two of LaTeX's columns: the values, and what follows them.
	spread bool
	share  float64
}

func latexColumns(t *table.Table) []latexColumn {
	columns := lists.Map(t.Keys, func(key table.Key) latexColumn { return latexColumn{share: key.Share} })
	for c, column := range t.Columns {
		spread := slices.ContainsFunc(t.Rows, func(row table.Row) bool { return row.Cells[c].Spread != "" })
		columns = append(columns, latexColumn{!column.Prose, spread, column.Share})
	}
	return columns
}

func (c latexColumn) head(heading string) (spec []string, text string) {
	lines := lists.Map(table.WrapAt(heading, headingLetters), markup.LaTeX)
	stacked := func(side string) string {
		return fmt.Sprintf(`\begin{tabular}[b]{@{}%s@{}}%s\end{tabular}`, side, strings.Join(lines, `\\`))
	}
	switch {
	case c.share > 0:
		return []string{fmt.Sprintf(`p{\dimexpr%g\linewidth-2\tabcolsep}`, c.share)}, c.cell(table.Cell{Value: heading})
	case c.spread:
		return []string{"r", `@{\,}l`}, `\multicolumn{2}{c}{` + stacked("c") + `}`
	case c.numeric:
		return []string{"r"}, stacked("r")
	}
	return []string{"l"}, stacked("l")
}

func (c latexColumn) cell(cell table.Cell) string {
	text := markup.LaTeX(cell.Value)
	switch {
	case c.numeric:
		text = latexNumber(cell.Value)
	case c.share > 0:
		text = breakable(cell.Value, c.share)
	}
	if cell.Best {
		text = `\textbf{` + text + `}`
	}
	switch {
	case c.share > 0:
		return `\raggedright ` + text
	case c.spread:
		return text + "&" + latexNumber(cell.Spread)
	}
	return text
}

var unbroken = regexp.MustCompile(`[^ \x{a0}-]+|[ \x{a0}-]+`)

// breakable escapes the text of a column that has this share of a line. As a last resort, LaTeX may break a word
// that could be too long for the column of a narrow page.
func breakable(text string, share float64) string {
	const narrowLineLetters = 50
	return unbroken.ReplaceAllStringFunc(markup.Plain(text), func(word string) string {
		if float64(len(markup.WithinLaTeX(word))) <= narrowLineLetters*share {
			return markup.LaTeX(word)
		}
		return strings.Join(lists.Map(strings.Split(markup.WithinLaTeX(word), ""), markup.LaTeX), `\penalty9000{}`)
	})
}

func tabular(t *table.Table) string {
	columns := latexColumns(t)
	var spec, head []string
	for place, heading := range t.Headings() {
		if place >= t.Headed {
			own, text := columns[place].head(heading)
			spec, head = append(spec, own...), append(head, text)
		}
	}
	lines := []string{`\begin{tabular}{@{}` + strings.Join(spec, "") + `@{}}`, `\toprule`, latexRow(head), `\midrule`}
	for i, row := range t.Rows {
		// Rows of wrapped text would run together.
		if t.OpensGroup(i) || i > 0 && len(t.Columns) > 1 && t.Columns[0].Share > 0 {
			lines = append(lines, `\addlinespace`)
		}
		if t.Repeated(i) < t.Headed {
			heading := lists.Map(row.Labels[:t.Headed], func(label table.Label) string { return markup.LaTeX(label.Text) })
			lines = append(lines, latexRow([]string{
				fmt.Sprintf(`\multicolumn{%d}{@{}l}{\itshape %s}`, len(spec), strings.Join(heading, ", ")),
			}))
		}
		cells := make([]string, len(t.Keys))
		for k := t.Repeated(i); k < len(t.Keys); k++ {
			cells[k] = columns[k].cell(table.Cell{Value: row.Labels[k].Text})
		}
		for c, cell := range row.Cells {
			cells = append(cells, columns[len(t.Keys)+c].cell(cell))
		}
		lines = append(lines, latexRow(cells[t.Headed:]))
	}
	return strings.Join(append(lines, `\bottomrule`, `\end{tabular}`), "\n")
}

// latexRow does not end in \\, which \raggedright redefines.
func latexRow(cells []string) string { return strings.Join(cells, " & ") + ` \tabularnewline` }

// latexNumber sets a number or an interval with true minus signs and thin spaces. The semicolon of a French
// interval is hidden from babel, which would put a wide space before it.
func latexNumber(text string) string {
	text = markup.LaTeX(strings.NewReplacer("-", "−", "\u00a0", " ").Replace(text))
	return strings.NewReplacer(" ;", `\kern.1em\string;`, " ", `\,`).Replace(text)
}
