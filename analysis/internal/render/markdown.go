package render

import (
	"fmt"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/internal/markup"
)

// markdown returns report.md, which shows the figures in the folder beside it.
func markdown(d *document.Document) string {
	w := markdownWriter{d, numbered(d.OnScreen())}
	blocks := []string{"# " + markup.Markdown(d.Heading)}
	for i, section := range d.OnScreen() {
		blocks = append(blocks, fmt.Sprintf("## %d. %s", i+1, markup.Markdown(section.Title)))
		for _, block := range section.Blocks {
			blocks = append(blocks, w.block(block))
		}
	}
	if len(d.Replays) > 0 {
		var items []string
		for _, replay := range d.Replays {
			item := markup.Markdown(replay.Title)
			if replay.Page != "" {
				item = fmt.Sprintf("[%s](%s)", item, replay.Page)
			}
			items = append(items, strings.TrimSpace("- "+item+" "+markup.Markdown(replay.Remark)))
		}
		blocks = append(blocks,
			"## "+replaysTitle.In(d.Lang), markup.Markdown(replaysIntro.In(d.Lang)), strings.Join(items, "\n"))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

type markdownWriter struct {
	*document.Document
	numbers numbering
}

func (w markdownWriter) block(block document.Block) string {
	switch f := block.Figure; {
	case f != nil:
		return fmt.Sprintf("![%[1]s](figures/%[2]s.svg)\n\n**%[3]s%[1]s.** %[4]s",
			markup.Markdown(f.Title), f.Name, w.numbers.figureLead(f), markup.Markdown(caption(f)))
	case block.Table != nil:
		t := *block.Table
		t.Title = w.numbers.tableLead(block.Table) + t.Title
		return strings.TrimSpace(t.Markdown())
	case block.Items != nil:
		var lines []string
		for _, item := range block.Items {
			lines = append(lines, "- "+w.paragraph(item))
		}
		return strings.Join(lines, "\n")
	}
	return w.paragraph(block.Paragraph)
}

func (w markdownWriter) paragraph(paragraph document.Paragraph) string {
	var out strings.Builder
	for _, span := range paragraph {
		text := markup.Markdown(span.Text)
		if span.Bold {
			text = "**" + text + "**"
		}
		if span.Italic {
			text = "*" + text + "*"
		}
		out.WriteString(text + references(w.Lang, span, w.numbers.of))
	}
	return out.String()
}
