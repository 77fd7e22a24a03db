package render

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/internal/badinput"
	"electsim/internal/markup"
	"electsim/internal/table"
)

const wordFile = "report.docx"

// FindPandoc says what to install if a Word file cannot be made here.
func FindPandoc() error {
	if _, err := exec.LookPath("pandoc"); err != nil {
		return badinput.Errorf("--docx needs pandoc 2.11 or later, which is not installed. " +
			"On Debian or Ubuntu: apt-get install pandoc. Elsewhere, see https://pandoc.org/installing.html")
	}
	return nil
}

// pandocInput has no extension that would read the user's text as mathematics, TeX or HTML.
const pandocInput = "markdown_strict-raw_html+all_symbols_escapable+intraword_underscores+pipe_tables+citations" +
	"+table_captions+implicit_figures"

// word has pandoc make the chapter and its appendix into a Word file. It takes its pictures from the other files.
func word(d *document.Document, files map[string][]byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "electsim-docx")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, content := range files {
		if filepath.Ext(name) == ".png" || name == bibliographyFile {
			if err := os.WriteFile(filepath.Join(dir, filepath.Base(name)), content, 0o600); err != nil {
				return nil, err
			}
		}
	}
	pandoc := exec.Command("pandoc", "--from", pandocInput, "--output", wordFile, "--citeproc",
		"--bibliography", bibliographyFile, "--dpi", strconv.Itoa(figure.PNGDPI),
		"--metadata", "lang="+string(d.Lang), "--metadata", "title="+markup.Plain(d.Heading)+" ",
		"--metadata", "reference-section-title="+d.Lang.Say("References"))
	// A fixed date gives the same bytes for the same results.
	pandoc.Dir, pandoc.Env = dir, append(os.Environ(), "SOURCE_DATE_EPOCH=315532800")
	pandoc.Stdin = strings.NewReader(pandocMarkdown(d))
	if output, err := pandoc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pandoc: %w: %s", err, bytes.TrimSpace(output))
	}
	return os.ReadFile(filepath.Join(dir, wordFile))
}

func pandocMarkdown(d *document.Document) string {
	sections := slices.Concat(d.In(document.Body, document.Background), d.In(document.Appendix))
	w := markdownWriter{Document: d, numbers: numbered(sections), forPandoc: true}
	return strings.Join(w.sections(sections, "#"), "\n\n") + "\n"
}

// pandocTable gives each column a share of the page by the length of its rule, after its longest cell or word.
func (w markdownWriter) pandocTable(t *table.Table) string {
	const longest = 40
	head := t.Headings()
	widths := lists.Map(head, func(heading string) int {
		return slices.Max(append(lists.Map(strings.Fields(heading), utf8.RuneCountInString), 0))
	})
	var rows []string
	for i, row := range t.Rows {
		cells := make([]document.Span, len(t.Keys))
		for k := t.Repeated(i); k < len(t.Keys); k++ {
			cells[k].Text = row.Labels[k].Text
		}
		for _, cell := range row.Cells {
			cells = append(cells, document.Span{Text: cell.Text(), Bold: cell.Best})
		}
		for place, cell := range cells {
			widths[place] = max(widths[place], min(utf8.RuneCountInString(cell.Text), longest))
		}
		rows = append(rows, pipeRow(lists.Map(cells, w.span)))
	}
	var rules []string
	for place, width := range widths {
		// Pandoc heeds the rules only where a line is long.
		rule := ":" + strings.Repeat("-", 8*(width+5))
		if t.IsNumeric(place) {
			rule = rule[1:] + ":"
		}
		rules = append(rules, rule)
	}
	blocks := []string{
		"Table: " + w.escape(w.numbers.tableLead(t)+t.FullCaption()),
		strings.Join(append([]string{pipeRow(lists.Map(head, w.escape)), pipeRow(rules)}, rows...), "\n"),
	}
	return strings.Join(append(blocks, lists.Map(t.Footnotes(t.Lang.Say("Bold")), w.escape)...), "\n\n")
}

func pipeRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
