package table

import (
	"fmt"
	"html"
	"strings"
)

// HTML renders the table as a figure element. A cell with an anchor links to it.
func (t *Table) HTML() string {
	t = t.printed()
	var out strings.Builder
	fmt.Fprintf(&out, "<figure class=\"table\" id=\"table-%s\">\n<figcaption><b>%s.</b> %s</figcaption>\n",
		html.EscapeString(t.Name), html.EscapeString(t.Title), html.EscapeString(t.Caption))
	out.WriteString("<div class=\"scroll\"><table>\n<thead><tr>")
	for i, heading := range t.headings() {
		fmt.Fprintf(&out, `<th scope="col"%s>%s</th>`, t.htmlClass(i-len(t.Keys)), html.EscapeString(heading))
	}
	out.WriteString("</tr></thead>\n<tbody>\n")
	for i, row := range t.Rows {
		if t.opensGroup(i) {
			out.WriteString("</tbody>\n<tbody>\n")
		}
		out.WriteString("<tr>")
		for _, label := range row.Labels {
			fmt.Fprintf(&out, `<th scope="row">%s</th>`, html.EscapeString(label.Text))
		}
		for c, cell := range row.Cells {
			fmt.Fprintf(&out, "<td%s>%s</td>", t.htmlClass(c), cell.html())
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</tbody>\n</table></div>\n")
	notes := t.boldFootnotes()
	for i, note := range notes {
		class := "note"
		if i >= len(notes)-len(t.Warnings) {
			class = "warning"
		}
		fmt.Fprintf(&out, "<p class=%q>%s</p>\n", class, html.EscapeString(note))
	}
	return out.String() + "</figure>\n"
}

func (t *Table) htmlClass(column int) string {
	if column < 0 || t.Columns[column].Prose {
		return ""
	}
	return ` class="number"`
}

func (c Cell) html() string {
	text := html.EscapeString(c.text())
	if c.Best {
		text = "<b>" + text + "</b>"
	}
	if c.Anchor != "" {
		text = fmt.Sprintf(`<a href="#%s">%s</a>`, html.EscapeString(c.Anchor), text)
	}
	return text
}
