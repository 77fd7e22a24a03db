package catalogue

import (
	"fmt"
	"strings"

	"electsim/election"
	"electsim/internal/markup"
)

// Markdown is the overview table and then a section for each algorithm.
func Markdown(algorithms []election.Algorithm) string {
	list := overviewTable(algorithms)
	var sections strings.Builder
	for i, algorithm := range algorithms {
		list.Rows[i].Cells[0].Anchor = algorithm.Name
		sections.WriteString(section(declared(algorithm)))
	}
	return list.LinkedMarkdown() + sections.String()
}

func section(d election.Declaration) string {
	text := fmt.Sprintf("\n### %s\n\n%s\n\n", markup.Markdown(d.Name), markup.Markdown(d.About.Summary))
	for _, f := range facts(d) {
		text += fmt.Sprintf("- **%s:** %s\n", f.name, markup.Markdown(f.text))
	}
	if len(d.Params) == 0 {
		return text
	}
	return text + "\n" + parameterTable(d).Markdown()
}
