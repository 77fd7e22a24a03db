package analysis_test

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/analysis/internal/logtest"
	"electsim/cli"
)

const paper = `name: paper
question: Who agrees 100% sooner?
algorithms: [{use: vkt, name: "V&K @T"}, flooding]
nodes: 4
duration: 20s
repetitions: 6
topology: {shape: line}
radio: {model: ideal}
report: {layout: two-column, discussion: notes/mine.md}
claims:
  - {metric: agreed_s, lower: flooding, than: vkt}
`

const discussion = "\ufeff# On *timers*\r\n\r\nIt agreed in **\\electsimFinished{paper/vkt/agreed_s}** runs,\r\n" +
	"at $5 & 50% \\input{x} <b>bold</b> `a_b` me@home.\r\n\r\n1. [first] item\r\n2. second\r\n"

// author writes a scenario with its discussion, and runs it. It returns their folder, and standard error.
func author(t *testing.T, scenario, discussion string) (dir, stderr string, status int) {
	dir = t.TempDir()
	logtest.Must(t, os.Mkdir(filepath.Join(dir, "notes"), 0o755))
	logtest.Must(t, os.WriteFile(filepath.Join(dir, "notes", "mine.md"), []byte(discussion), 0o644))
	logtest.Must(t, os.WriteFile(filepath.Join(dir, "paper.yaml"), []byte(scenario), 0o644))
	var said strings.Builder
	status = cli.Run(t.Context(), []string{
		"run", filepath.Join(dir, "paper.yaml"), "--out", filepath.Join(dir, "results"), "--broker", "none",
	}, io.Discard, &said)
	return dir, said.String(), status
}

func expectAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%.6000s", want, text)
		}
	}
}

func TestTheAuthorsPart(t *testing.T) {
	first, stderr, _ := author(t, paper, discussion)
	expectAll(t, stderr, "is lower for Flooding than for V&K @T, but the runs show the opposite.")
	// The scenario, the discussion and the results move together.
	dir := filepath.Join(t.TempDir(), "moved")
	logtest.Must(t, os.Rename(first, dir))
	results := filepath.Join(dir, "results")
	const own = `It agreed in 6/6 runs, at $5 & 50% \input{x} <b>bold</b> a_b me@home.`

	t.Run("as a paper in two columns", func(t *testing.T) {
		out := report(t, results, analysis.ReportOptions{})
		compile(t, out)
		text := strings.Join(strings.Fields(mustTool(t, out, "pdftotext", "-raw", "main.pdf", "-")), " ")
		expectAll(t, text, "Who agrees 100% sooner?", "A claim is not supported.", "On timers", "[first] item",
			"It agreed in 6/6 runs", `\input{x}`, "<b>bold</b>")
		expectAll(t, contents(t, out, "chapter.tex"), `\subsection{Discussion}`)
		expectAll(t, contents(t, out, "tables", "comparison.tex"), `\begin{table*}`)
		expectAll(t, contents(t, out, "report.html"), "<b>6/6</b>", "&lt;b&gt;bold", "<code>a_b</code>", "<ol><li>[first]")
	})
	t.Run("in Word", func(t *testing.T) {
		mustTool(t, dir, "pandoc", "--version")
		out := report(t, results, analysis.ReportOptions{Docx: true})
		expectAll(t, mustTool(t, out, "pandoc", "--to=plain", "--wrap=none", "report.docx"), own, "V&K @T", "Wilcoxon 1945")
		file, err := zip.OpenReader(filepath.Join(out, "report.docx"))
		logtest.Must(t, err)
		body, err := fs.ReadFile(file, "word/document.xml")
		logtest.Must(t, err)
		logtest.Must(t, file.Close())
		expectAll(t, string(body), "<w:tbl>", "<pic:pic", "TableCaption", "ImageCaption")
	})
	t.Run("without pandoc", func(t *testing.T) {
		t.Setenv("PATH", dir)
		err := analysis.Report([]string{results}, analysis.ReportOptions{Docx: true}, io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), "apt-get install pandoc") {
			t.Error(err)
		}
	})
	t.Run("with a slip in the discussion", func(t *testing.T) {
		path := filepath.Join(dir, "notes", "mine.md")
		for text, want := range map[string]string{
			"a\n\\electsimValue{paper/vkt/agreed}": `mine.md:2: no result is called "paper/vkt/agreed"`,
			"\\electsimValeu{paper/vkt/agreed_s}":  "mine.md:1: there is no macro",
			"a\n\ncaf\xe9":                         "mine.md:3: this is not UTF-8",
		} {
			logtest.Must(t, os.WriteFile(path, []byte(text), 0o644))
			err := analysis.Report([]string{results}, analysis.ReportOptions{}, io.Discard, io.Discard)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gives %v", text, err)
			}
		}
	})
}

func TestABadClaimIsRefusedBeforeTheRuns(t *testing.T) {
	for claim, want := range map[string]string{
		"{metric: agreed_s, lower: flood, than: vkt}":                       `claims.1.lower: there is no "flood"`,
		"{metric: agreed, lower: flooding, than: vkt}":                      `claims.1.metric: there is no "agreed"`,
		"{metric: agreed_s, lower: vkt}":                                    "claims.1: write it as",
		"{metric: agreed_s, lower: vkt, than: VKT}":                         "claims.1: it compares vkt with itself",
		"{metric: agreed_s, lower: vkt, than: flooding, where: {nodes: 4}}": `claims.1.where: there is no "nodes"`,
	} {
		dir, stderr, status := author(t, paper+"  - "+claim, "")
		expectAll(t, stderr, "paper.yaml:12: "+want)
		if _, err := os.Stat(filepath.Join(dir, "results")); status != 2 || err == nil {
			t.Errorf("%s ends with %d, and the results folder gives %v", claim, status, err)
		}
	}
}
