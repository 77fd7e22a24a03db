// Package render writes a document out as LaTeX, Markdown and a web page.
package render

import (
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// PageFile is the report as one web page.
const PageFile = "report.html"

// Files returns the document's files by their paths. It takes the pictures of each figure by the figure's name.
func Files(d *document.Document, pictures map[string]figure.Pictures) (map[string][]byte, error) {
	page, err := webPage(d, pictures)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		PageFile:         page,
		"report.md":      []byte(markdown(d)),
		"chapter.tex":    []byte(chapter(d)),
		"appendix.tex":   []byte(appendix(d)),
		"main.tex":       []byte(mainDocument(d)),
		"macros.tex":     []byte(macros(d)),
		"references.bib": []byte(bibTeX(d)),
	}
	for _, t := range d.Tables() {
		name := "tables/" + t.Name
		files[name+".tex"] = []byte(tableLaTeX(d, t))
		files[name+".md"] = []byte(t.Markdown())
		files[name+".csv"] = []byte(t.CSV())
	}
	for _, f := range d.Figures() {
		name := "figures/" + f.Name
		files[name+".pdf"] = pictures[f.Name].PDF
		files[name+".png"] = pictures[f.Name].PNG
		files[name+".svg"] = pictures[f.Name].SVG
		files[name+".csv"] = []byte(f.CSV())
	}
	return files, nil
}

// Terminal returns the briefs in a format: text, markdown or latex.
func Terminal(d *document.Document, format string) string {
	writeTable, writeFinding := (*table.Table).Text, table.Wrap
	switch format {
	case "markdown":
		writeTable = (*table.Table).Markdown
		writeFinding = func(text string) string { return "- " + markup.Markdown(text) + "\n" }
	case "latex":
		writeTable = func(t *table.Table) string { return tableLaTeX(d, t) }
		writeFinding = func(text string) string { return "% " + markup.LaTeX(text) + "\n" }
	}
	var blocks []string
	for _, brief := range d.Briefs {
		for _, t := range brief.Tables {
			blocks = append(blocks, writeTable(t))
		}
		findings := ""
		for _, finding := range brief.Findings {
			findings += writeFinding(finding)
		}
		blocks = append(blocks, findings)
	}
	return strings.Join(blocks, "\n")
}

// caption returns all that stands under a figure after its title.
func caption(f *figure.Figure) string {
	return strings.Join(append([]string{f.Caption}, f.Warnings...), " ")
}

var (
	replaysTitle = lang.Text("Replays")
	replaysIntro = lang.Text("In each algorithm's largest network, the typical run has the median time to agreement, " +
		"and the worst the longest or none.")
)
