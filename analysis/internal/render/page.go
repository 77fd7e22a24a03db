package render

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/internal/table"
)

//go:embed page.html
var pageSource string

// webPage returns one HTML page that needs no other file and no script. It takes its pictures from the other files.
func webPage(d *document.Document, files map[string][]byte) ([]byte, error) {
	numbers := numbered(d.OnScreen())
	page, err := template.New("page").Funcs(template.FuncMap{
		"say":        d.Lang.Say,
		"next":       func(i int) int { return i + 1 },
		"caption":    caption,
		"figureLead": numbers.figureLead,
		"tableLead":  numbers.tableLead,
		"references": func(span document.Span) string { return references(d.Lang, span, numbers.of) },
		"notes": func(t *table.Table) []string {
			all := t.Footnotes(d.Lang.Say("Bold"))
			return all[:len(all)-len(t.Warnings)]
		},
		"source": func(f *figure.Figure) template.URL {
			// Base64 has nothing to escape.
			encoded := base64.StdEncoding.EncodeToString(files["figures/"+f.Name+".svg"])
			return template.URL("data:image/svg+xml;base64," + encoded)
		},
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		*document.Document
		ReplaysTitle, ReplaysIntro string
	}{d, replaysTitle.In(d.Lang), replaysIntro.In(d.Lang)})
	return out.Bytes(), err
}
