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

// webPage returns one HTML page that needs no other file and no script.
func webPage(d *document.Document, pictures map[string]figure.Pictures) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"say":     d.Lang.Say,
		"caption": caption,
		"opens":   func(section document.Section) bool { return section.Place == document.Opening },
		// A table escapes its own text, and base64 has nothing to escape.
		"table": func(t *table.Table) template.HTML { return template.HTML(t.HTML()) },
		"source": func(f *figure.Figure) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(pictures[f.Name].SVG))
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
