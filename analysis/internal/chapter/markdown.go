package chapter

import (
	"fmt"
	"strings"

	"electsim/internal/markup"
)

// Markdown returns report.md, which shows the figures in the folder beside it.
func (c *Chapter) Markdown(replays []Replay) string {
	blocks := []string{"# " + markup.Markdown(c.Heading())}
	for _, section := range c.Sections {
		blocks = append(blocks, "## "+markup.Markdown(section.Title))
		for _, paragraph := range section.Paragraphs {
			blocks = append(blocks, markup.Markdown(paragraph.String()))
		}
		var items []string
		for _, item := range section.Items {
			items = append(items, fmt.Sprintf("- **%s.** %s", markup.Markdown(item.Term), markup.Markdown(item.Text.String())))
		}
		if items != nil {
			blocks = append(blocks, strings.Join(items, "\n"))
		}
		for _, t := range section.Tables {
			blocks = append(blocks, strings.TrimSpace(t.Markdown()))
		}
		for _, f := range section.Figures {
			title := markup.Markdown(f.Title)
			blocks = append(blocks, fmt.Sprintf("![%s](figures/%s.svg)", title, f.Name), "**"+title+".** "+markup.Markdown(Caption(f)))
		}
	}
	if len(replays) > 0 {
		title, intro := c.ReplaysIntro()
		var items []string
		for _, replay := range replays {
			item := markup.Markdown(replay.Title)
			if replay.Page != "" {
				item = fmt.Sprintf("[%s](%s)", item, replay.Page)
			}
			items = append(items, strings.TrimSpace("- "+item+" "+markup.Markdown(replay.Remark)))
		}
		blocks = append(blocks, "## "+title, markup.Markdown(intro), strings.Join(items, "\n"))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// Heading is the title of the report as a document of its own.
func (c *Chapter) Heading() string { return c.Lang.Say("%s: %s", c.Title, c.Name) }
