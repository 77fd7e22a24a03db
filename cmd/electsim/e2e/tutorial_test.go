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
	fencedBlock    = regexp.MustCompile("(?ms)^```(sh|go (\\S+))\n(.*?)^```$")
	failingCommand = regexp.MustCompile(`(?m)^(.*) # fails$`)
)

// tutorialScript joins the page's shell blocks, and writes each Go block to the file that its fence names.
func tutorialScript() string {
	var script strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(checkout, "docs", "tutorial.md")))), -1) {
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
	output := l.start("sh", "-exc", tutorialScript()).endsWith(0).says("Shrunk to 2 nodes").output()

	// The example's row has a dash for its recovery time, and the mended one has none.
	rows := regexp.MustCompile(`(?m)^maxflood +6/6 .*$`).FindAllString(output, -1)
	if len(rows) != 2 || !strings.Contains(rows[0], "–") || strings.Contains(rows[1], "–") {
		t.Errorf("the tables do not show what the tutorial says:\n%s", output)
	}
	for _, page := range []string{"mine/why.html", "mine/results/mine/report/report.html"} {
		if _, err := os.Stat(l.path(page)); err != nil {
			t.Error(err)
		}
	}
	t.Log(strings.Join(rows, "\n"))
}
