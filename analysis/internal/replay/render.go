package replay

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"strings"

	"electsim/internal/lang"
)

//go:embed page
var embedded embed.FS

var pageFiles, _ = fs.Sub(embedded, "page") // the name is valid

// sharedScripts draw a run and answer clicks on it. A page gets them as one script, before its own.
var sharedScripts = []string{
	"words.js", "data.js", "world.js", "marks.js", "clusters.js", "stage.js", "inspector.js", "player.js",
	"viewer.js", "messages.js", "gestures.js", "panel.js", "timebar.js", "sequence.js", "chain.js",
}

// Parts are the files that a page adds to the shared ones.
type Parts struct {
	Files fs.FS
	// Page is a template. It may use those of page/parts.html.
	Page            string
	Styles, Scripts []string
}

// Render makes a page that needs no other file.
func Render(l lang.Lang, parts Parts, data map[string]any) ([]byte, error) {
	sharedStyle, err := read(pageFiles, "style.css")
	if err != nil {
		return nil, err
	}
	sharedScript, err := read(pageFiles, sharedScripts...)
	if err != nil {
		return nil, err
	}
	style, err := read(parts.Files, parts.Styles...)
	if err != nil {
		return nil, err
	}
	script, err := read(parts.Files, parts.Scripts...)
	if err != nil {
		return nil, err
	}
	page, err := template.New(parts.Page).Funcs(template.FuncMap{"say": l.Say}).ParseFS(pageFiles, "parts.html")
	if err != nil {
		return nil, err
	}
	if _, err := page.ParseFS(parts.Files, parts.Page); err != nil {
		return nil, err
	}
	data["Lang"] = cmp.Or(l, lang.English)
	data["Words"] = l.ForScript(sharedScript + script)
	data["Style"] = template.CSS(sharedStyle + style)
	data["Script"] = template.JS(sharedScript + script)
	var html bytes.Buffer
	err = page.Execute(&html, data)
	return html.Bytes(), err
}

func read(files fs.FS, names ...string) (string, error) {
	var all strings.Builder
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return "", err
		}
		all.Write(data)
	}
	return all.String(), nil
}
