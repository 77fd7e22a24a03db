package archive

import (
	"bytes"
	"cmp"
	"embed"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"text/template"

	"electsim/internal/build"
	"electsim/internal/results"
	"electsim/internal/shell"
)

//go:embed files
var templates embed.FS

// debianWithNS3 names the Debian release that packages a version of ns-3.
var debianWithNS3 = map[string]string{"3.37": "bookworm", "3.43": "trixie"}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// addInstructions adds the README, repeat.sh and the Dockerfile that runs it.
func (l *listing) addInstructions(source *source, runs *survey, ns3Program string, options Options) error {
	scenario := results.ResolvedScenarioFile
	if _, err := os.Stat(filepath.Join(options.Dir, scenario)); err != nil {
		scenario = results.ScenarioFile
	}
	flags := runs.verifyFlags(ns3Program)
	ns3 := versionNumber.FindString(strings.Join(runs.ns3, " "))
	facts := map[string]any{
		"Runs": runs.runs, "NoLogs": options.NoLogs, "Releases": runs.releases, "Executables": runs.executables,
		"Processors": runs.processors, "NS3": runs.ns3, "External": runs.external, "Commit": build.Commit(),
		"Go": versionNumber.FindString(runtime.Version()), "NS3Version": ns3, "Scenario": scenario,
		"Debian": cmp.Or(debianWithNS3[ns3], "bookworm"),
		"Module": source.folder(), "Main": shell.Words(source.mainPackage()), "Flags": shell.Words(flags...),
	}
	list := func(items []string) string { return strings.Join(items, ", ") }
	parsed, err := template.New("").Funcs(template.FuncMap{"list": list}).ParseFS(templates, "files/*.tmpl")
	if err != nil {
		return err
	}
	for _, name := range []string{"README.md", "repeat.sh", "Dockerfile"} {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name+".tmpl", facts); err != nil {
			return err
		}
		mode := int64(0o644)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o755
		}
		l.addText(name, text.Bytes(), mode)
	}
	return nil
}
