package render

import (
	"fmt"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/internal/markup"
)

// markdown returns report.md, which shows the figures in the folder beside it.
func markdown(d *document.Document) string {
	blocks := []string{"# " + markup.Markdown(d.Heading)}
	for _, section := range d.OnScreen() {
		blocks = append(blocks, "## "+markup.Markdown(section.Title))
		for _, paragraph := range section.Paragraphs {
			blocks = append(blocks, markup.Markdown(paragraph.String()))
		}
		if len(section.Items) > 0 {
			blocks = append(blocks, markdownList(section.Items))
		}
		if section.Place == document.Opening && d.MainFigure != nil {
			blocks = append(blocks, markdownFigure(d.MainFigure))
		}
		for _, f := range section.Figures {
			blocks = append(blocks, markdownFigure(f))
		}
		for _, t := range section.Tables {
			blocks = append(blocks, strings.TrimSpace(t.Markdown()))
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
		blocks = append(blocks, "## "+replaysTitle.In(d.Lang), markup.Markdown(replaysIntro.In(d.Lang)), strings.Join(items, "\n"))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func markdownList(items []document.Item) string {
	var lines []string
	for _, item := range items {
		line := "- "
		if item.Term != "" {
			line += "**" + markup.Markdown(item.Term) + ".** "
		}
		lines = append(lines, line+markup.Markdown(item.Text.String()))
	}
	return strings.Join(lines, "\n")
}

func markdownFigure(f *figure.Figure) string {
	return fmt.Sprintf("![%[1]s](figures/%[2]s.svg)\n\n**%[1]s.** %[3]s", markup.Markdown(f.Title), f.Name, markup.Markdown(caption(f)))
}
