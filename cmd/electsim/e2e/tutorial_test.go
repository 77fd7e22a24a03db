//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedBlock    = regexp.MustCompile("(?ms)^```(sh|(?:go|yaml) (\\S+))\n(.*?)^```$")
	failingCommand = regexp.MustCompile(`(?m)^(.*) # fails$`)
)

// tutorialScript joins the page's shell blocks, and writes each Go or YAML block to the file that its fence names.
func tutorialScript() string {
	var script strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(checkout, "docs",
		"tutorial.md")))), -1) {
		if file, text := block[2], block[3]; file != "" {
			fmt.Fprintf(&script, "cat >%s <<'END'\n%sEND\n", file, text)
		} else {
			script.WriteString(failingCommand.ReplaceAllString(text, "if $1; then exit 1; fi"))
		}
	}
	return script.String()
}

func TestTheTutorialRunsAsWritten(t *testing.T) {
	l := newLab(t)
	l.reference()
	l.env = []string{"CHECKOUT=" + checkout, "PATH=" + filepath.Dir(electsim) + ":" + os.Getenv("PATH"), "GOPROXY=off"}
	script := tutorialScript()
	if !long {
		const lastStep = "--out results/tuned"
		script = strings.Replace(script, lastStep, lastStep+" --set tune.trials=5 --set tune.worlds=1", 1)
	}
	output := l.start("sh", "-exc", script).endsWith(0).says("Shrunk to 2 nodes").output()

	// The example never recovers from the crash, and the mended one does.
	ahead := regexp.MustCompile(`(\w+) has less outage than`).FindAllStringSubmatch(output, 2)
	if len(ahead) != 2 || ahead[0][1] != "VKT" || ahead[1][1] != "maxflood" {
		t.Errorf("the findings are not those that the tutorial gives:\n%s", output)
	}
	for _, want := range []string{
		"round, largest", "vkt-degree passed 100 of 100", "vkt-slow passed 50 of 50", "vkt-slow has leaders of higher merit",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	for _, page := range []string{
		"mine/why.html", "mine/results/mine/report/report.html", "mine/results/tuned/report/tuned.csv",
	} {
		if _, err := os.Stat(l.path(page)); err != nil {
			t.Error(err)
		}
	}
}
