package table

import (
	"fmt"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"electsim/internal/markup"
)

// Markdown renders the table with its caption above and its notes below.
func (t *Table) Markdown() string { return t.markdown(false) }

// LinkedMarkdown is Markdown for a page that has the cells' anchors.
func (t *Table) LinkedMarkdown() string { return t.markdown(true) }

func (t *Table) markdown(linked bool) string {
	var head []string
	var alignment tw.Alignment
	for place, heading := range t.Headings() {
		side := tw.AlignLeft
		if t.IsNumeric(place) {
			side = tw.AlignRight
		}
		head, alignment = append(head, markup.Markdown(heading)), append(alignment, side)
	}
	var rows [][]string
	for _, row := range t.Rows {
		var texts []string
		for _, label := range row.Labels {
			texts = append(texts, markup.Markdown(label.Text))
		}
		for _, cell := range row.Cells {
			texts = append(texts, cell.markdown(linked))
		}
		rows = append(rows, texts)
	}
	text := draw(head, rows, tablewriter.WithRenderer(renderer.NewMarkdown()), tablewriter.WithAlignment(alignment))
	if t.Title != "" {
		text = strings.TrimSpace("**"+markup.Markdown(t.Title)+".** "+markup.Markdown(t.Caption)) + "\n\n" + text
	}
	for _, note := range t.Footnotes(t.Lang.Say("Bold")) {
		text += "\n" + markup.Markdown(note) + "\n"
	}
	return text
}

func (c Cell) markdown(linked bool) string {
	text := markup.Markdown(c.Text())
	if c.Best {
		text = "**" + text + "**"
	}
	if linked && c.Anchor != "" {
		text = fmt.Sprintf("[%s](#%s)", text, c.Anchor)
	}
	return text
}
