// Package render is the last stage of a report. It writes a document as LaTeX, Markdown, a web page, CSV, figure
// files and text for a terminal. It knows nothing of elections, and changes no number.
package render

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/spreadsheet"
	"electsim/internal/table"
)

// PageFile is the report as one web page.
const PageFile = "report.html"

const bibliographyFile = "references.bib"

// Files returns the document's files by their paths. A table that only the page shows gets no file but its CSV.
func Files(d *document.Document) (map[string][]byte, error) {
	files := map[string][]byte{
		"report.md":      []byte(markdown(d)),
		"chapter.tex":    []byte(chapter(d)),
		"appendix.tex":   []byte(appendix(d)),
		"main.tex":       []byte(mainDocument(d)),
		"macros.tex":     []byte(macros(d)),
		bibliographyFile: []byte(bibTeX(d)),
	}
	for name, records := range d.Data {
		files[name] = spreadsheet.CSV(records)
	}
	figures, tables := document.Contents(d.Sections)
	_, screenOnly := document.Contents(d.In(document.ScreenOnly))
	for _, t := range tables {
		name := "tables/" + t.Name
		files[name+".csv"] = spreadsheet.CSV(t.Records())
		if !slices.Contains(screenOnly, t) {
			files[name+".tex"], files[name+".md"] = []byte(latexTable(d, t)), []byte(t.Markdown())
		}
	}
	pictures, err := draw(figures)
	if err != nil {
		return nil, err
	}
	for i, f := range figures {
		name := "figures/" + f.Name
		files[name+".pdf"], files[name+".png"], files[name+".svg"] = pictures[i].PDF, pictures[i].PNG, pictures[i].SVG
		files[name+".csv"] = spreadsheet.CSV(f.Records())
	}
	if d.ForWord {
		if files[wordFile], err = word(d, files); err != nil {
			return nil, err
		}
	}
	files[PageFile], err = webPage(d, files)
	return files, err
}

func draw(figures []*figure.Figure) ([]figure.Pictures, error) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	pictures := make([]figure.Pictures, len(figures))
	for i, f := range figures {
		workers.Go(func() (err error) {
			pictures[i], err = f.Render()
			return err
		})
	}
	return pictures, workers.Wait()
}

// Formats are those of Terminal.
var Formats = []string{"text", "markdown", "csv", "latex"}

// Terminal returns what the command prints, in one of the Formats.
func Terminal(d *document.Document, format string) string {
	content, writeTable, writeProse := d.Excerpt, (*table.Table).Text, table.Wrap
	switch format {
	case "text":
		content = d.Terminal
	case "csv":
		return string(spreadsheet.CSV(d.MainRecords))
	case "markdown":
		writeTable = (*table.Table).Markdown
		writeProse = func(text string) string { return markup.Markdown(text) + "\n" }
	case "latex":
		writeTable = func(t *table.Table) string { return latexTable(d, t) }
		writeProse = func(text string) string { return "% " + markup.LaTeX(text) + "\n" }
	}
	var blocks []string
	for _, block := range content {
		if block.Table != nil {
			blocks = append(blocks, writeTable(block.Table))
		} else {
			blocks = append(blocks, writeProse(block.Paragraph.String()))
		}
	}
	return strings.Join(blocks, "\n")
}

// caption returns all that stands under a figure after its title.
func caption(f *figure.Figure) string {
	return strings.Join(append([]string{f.Caption}, f.Warnings...), " ")
}

// references words what a span points to, given how a format writes a number after a space. The figures and the
// tables of a span follow one another.
func references(l lang.Lang, span document.Span, number func(target any) string) string {
	var parts []string
	add := func(one, several string, numbers []string) {
		switch last := len(numbers) - 1; {
		case last == 0:
			parts = append(parts, one+numbers[0])
		case last == 1:
			parts = append(parts, several+l.Say("%s and%s", numbers[0], numbers[1]))
		case last > 1:
			parts = append(parts, several+l.Say("%s to%s", numbers[0], numbers[last]))
		}
	}
	add(l.Say("Figure"), l.Say("Figures"), lists.Map(span.Figures, func(f *figure.Figure) string { return number(f) }))
	add(l.Say("Table"), l.Say("Tables"), lists.Map(span.Tables, func(t *table.Table) string { return number(t) }))
	if span.Section != "" {
		parts = append(parts, l.Say("Section")+number(span.Section))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, l.Semicolon()) + ")"
}

// numbering counts sections, figures and tables for the formats that do not do so themselves. It finds a section by
// its name.
type numbering map[any]int

func numbered(sections []document.Section) numbering {
	n := numbering{}
	figures, tables := document.Contents(sections)
	for i, section := range sections {
		n[section.Name] = i + 1
	}
	for i, f := range figures {
		n[f] = i + 1
	}
	for i, t := range tables {
		n[t] = i + 1
	}
	return n
}

// of returns the number as it follows the word for a figure, a table or a section.
func (n numbering) of(target any) string { return "\u00a0" + strconv.Itoa(n[target]) }

// figureLead and tableLead start a caption.
func (n numbering) figureLead(f *figure.Figure) string { return f.Lang.Say("Figure %d. ", n[f]) }
func (n numbering) tableLead(t *table.Table) string {
	if n[t] == 0 {
		return ""
	}
	return t.Lang.Say("Table %d. ", n[t])
}

var (
	replaysTitle = lang.Text("Replays")
	replaysIntro = lang.Text("In each algorithm's largest network, the typical run is the median one by the " +
		"report's first metric, and the worst run the last.")
)
