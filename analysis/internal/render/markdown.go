package render

import (
	"fmt"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/lists"
	"electsim/internal/markup"
)

// markdown returns report.md, which shows the figures in the folder beside it.
func markdown(d *document.Document) string {
	w := markdownWriter{Document: d, numbers: numbered(d.OnScreen())}
	blocks := append([]string{"# " + markup.Markdown(d.Heading)}, w.sections(d.OnScreen(), "##")...)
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
	// forPandoc writes citations, and captions that become Word's own.
	forPandoc bool
}

// sections starts each title with a mark of its level.
func (w markdownWriter) sections(sections []document.Section, mark string) []string {
	var blocks []string
	for i, section := range sections {
		blocks = append(blocks, fmt.Sprintf("%s %d. %s", mark, i+1, w.escape(section.Title)))
		for _, block := range section.Blocks {
			blocks = append(blocks, w.block(block, mark+"#"))
		}
	}
	return blocks
}

func (w markdownWriter) block(block document.Block, headingMark string) string {
	switch f := block.Figure; {
	case f != nil && w.forPandoc:
		return fmt.Sprintf("![%s](%s.png)", w.escape(w.numbers.figureLead(f)+f.Title+". "+caption(f)), f.Name)
	case f != nil:
		return fmt.Sprintf("![%[1]s](figures/%[2]s.svg)\n\n**%[3]s%[1]s.** %[4]s",
			w.escape(f.Title), f.Name, w.numbers.figureLead(f), w.escape(caption(f)))
	case block.Table != nil && w.forPandoc:
		return w.pandocTable(block.Table)
	case block.Table != nil:
		t := *block.Table
		t.Title = w.numbers.tableLead(block.Table) + t.Title
		return strings.TrimSpace(t.Markdown())
	case block.Heading != nil:
		return headingMark + " " + w.paragraph(block.Heading)
	case block.Items != nil:
		var lines []string
		for i, item := range block.Items {
			mark := "- "
			if block.Numbered {
				mark = fmt.Sprintf("%d. ", i+1)
			}
			lines = append(lines, mark+w.paragraph(item))
		}
		return strings.Join(lines, "\n")
	}
	return w.paragraph(block.Paragraph)
}

func (w markdownWriter) paragraph(paragraph document.Paragraph) string {
	return strings.Join(lists.Map(paragraph, w.span), "")
}

func (w markdownWriter) span(span document.Span) string {
	// A mark of style must touch its words.
	inner := strings.TrimSpace(span.Text)
	before, after, _ := strings.Cut(span.Text, inner)
	text := w.escape(inner)
	if span.Code {
		fence := strings.Repeat("`", 1+strings.Count(inner, "`"))
		text = fence + " " + markup.Plain(inner) + " " + fence
	}
	if span.Bold && inner != "" {
		text = "**" + text + "**"
	}
	if span.Italic && inner != "" {
		text = "*" + text + "*"
	}
	if w.forPandoc && span.Cite != "" {
		after += " [@" + span.Cite + "]"
	}
	return before + text + after + references(w.Lang, span, w.numbers.of)
}

// escape also keeps pandoc from taking an address for a citation.
func (w markdownWriter) escape(text string) string {
	if text = markup.Markdown(text); w.forPandoc {
		return strings.ReplaceAll(text, "@", `\@`)
	}
	return text
}
