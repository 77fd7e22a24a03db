package table

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"electsim/internal/markup"
)

// Width is the most characters in a line for a terminal.
const Width = 100

const textBestMark = "◄"

func textWidth(text string) int { return twwidth.Width(markup.Plain(text)) }

func (c Cell) afterValue() string {
	after := strings.TrimRight(" "+c.Spread, " ")
	if c.Best {
		after += textBestMark
	}
	return after
}

// Wrap breaks a paragraph into lines for a terminal, and ends the last.
func Wrap(paragraph string) string { return strings.Join(WrapAt(paragraph, Width), "\n") + "\n" }

// Text renders the table for a terminal.
func (t *Table) Text() string {
	var blocks []string
	if caption := t.FullCaption(); caption != "" {
		blocks = append(blocks, Wrap(caption))
	}
	for _, p := range split(t) {
		blocks = append(blocks, p.text())
	}
	notes := ""
	for _, note := range t.Footnotes(textBestMark) {
		notes += Wrap(note)
	}
	if notes != "" {
		blocks = append(blocks, notes)
	}
	return strings.Join(blocks, "\n")
}

func (p piece) text() string {
	var head []string
	for place, heading := range p.Headings() {
		head = append(head, p.wrapped(heading, place))
	}
	if strings.Join(head, "") == "" {
		head = nil
	}
	valueWidths := make([]int, len(p.Columns))
	for _, row := range p.Rows {
		for c, cell := range row.Cells {
			valueWidths[c] = max(valueWidths[c], textWidth(cell.Value))
		}
	}
	var rows [][]string
	for i, row := range p.Rows {
		if p.OpensGroup(i) {
			rows = append(rows, make([]string, len(p.widths)))
		}
		texts := make([]string, len(p.Keys))
		for k := p.Repeated(i); k < len(p.Keys); k++ {
			texts[k] = p.wrapped(row.Labels[k].Text, k)
		}
		for c, cell := range row.Cells {
			if p.Columns[c].Prose {
				texts = append(texts, p.wrapped(cell.Value, len(texts)))
				continue
			}
			// Values end, and their intervals begin, one under another.
			indent := strings.Repeat(" ", valueWidths[c]-textWidth(cell.Value))
			texts = append(texts, indent+markup.Plain(cell.Value+cell.afterValue()))
		}
		rows = append(rows, texts)
	}
	bare := tw.Rendition{
		Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
	}
	return draw(head, rows,
		tablewriter.WithRenderer(renderer.NewBlueprint(bare)),
		tablewriter.WithPadding(tw.Padding{Right: strings.Repeat(" ", gap), Overwrite: true}),
		tablewriter.WithAlignment(slices.Repeat(tw.Alignment{tw.AlignLeft}, len(p.widths))))
}

func (p piece) wrapped(text string, place int) string {
	return strings.Join(WrapAt(text, p.widths[place]), "\n")
}

// draw has tablewriter set out cells as they are given.
func draw(head []string, rows [][]string, options ...tablewriter.Option) string {
	var drawn, trimmed strings.Builder
	writer := tablewriter.NewTable(&drawn, append(options,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off), tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone))...)
	if head != nil {
		writer.Header(head)
	}
	// Rows of strings always convert, and a Builder takes every write.
	_ = writer.Bulk(rows)
	_ = writer.Render()
	for line := range strings.Lines(drawn.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}
