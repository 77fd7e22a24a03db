// Package page renders a chapter as one HTML page that needs no other file and no script.
package page

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"

	"electsim/analysis/internal/chapter"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/tabulate"
	"electsim/internal/table"
)

//go:embed page.html
var source string

// mostRunsInFull keeps the page small enough to open: more runs are listed with the main metrics only.
const mostRunsInFull = 2000

// runList is where a cell leads.
type runList struct {
	Anchor string
	Table  *table.Table
}

// Render returns report.html. It takes each figure's SVG by the figure's name.
func Render(c *chapter.Chapter, svgs map[string][]byte, replays []chapter.Replay) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"say":     c.Lang.Say,
		"caption": chapter.Caption,
		// A table escapes its own text, and base64 has nothing to escape.
		"table": func(t *table.Table) template.HTML { return template.HTML(t.HTML()) },
		"source": func(f *figure.Figure) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svgs[f.Name]))
		},
	}).Parse(source)
	if err != nil {
		return nil, err
	}
	shown := c.Shown
	if len(c.Runs()) > mostRunsInFull {
		shown = tabulate.Compared(c.Study)
	}
	var lists []runList
	for _, group := range c.Groups {
		lists = append(lists, runList{tabulate.Anchor(group), tabulate.Runs(c.Study, group, shown)})
	}
	replaysTitle, replaysIntro := c.ReplaysIntro()
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Chapter": c, "Lists": lists, "Replays": replays, "ReplaysTitle": replaysTitle, "ReplaysIntro": replaysIntro,
	})
	return out.Bytes(), err
}
