package analysis_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"electsim/analysis"
	"electsim/analysis/internal/logtest"
	"electsim/cli"
	"electsim/internal/browsertest"
	"electsim/internal/markup"
	"electsim/internal/results"
)

// awkward has labels that mean something in each format, and a Hatzis that does not always finish.
const awkward = `
name: "a_b & 50%"
duration: 40s
repetitions: 7
initiators: one
mobility: {model: random-waypoint, area: [500, 500], speed: [1, 9], connected: true}
radio: {model: ideal}
algorithms:
  - {use: vkt, label: "a_b & 50%"}
  - {use: vkt-broadcast, label: "<script>x=1</script>"}
  - {use: vkt-lean, label: '=1+1 \end{x} 中Ж'}
  - {use: hatzis, params: {announce: true}}
baseline: hatzis
sweep: {nodes: [5, 10]}
`

// campaign runs a scenario, which is a built-in one's name or a file's text, and returns its results folder.
func campaign(t testing.TB, scenario string, flags ...string) string {
	dir := t.TempDir()
	if strings.Contains(scenario, "\n") {
		path := filepath.Join(dir, "test.yaml")
		logtest.Must(t, os.WriteFile(path, []byte(scenario), 0o644))
		scenario = path
	}
	out := filepath.Join(dir, "results")
	var stderr bytes.Buffer
	if cli.Run(t.Context(), append([]string{"run", scenario, "--out", out, "--broker", "none", "--no-report"}, flags...),
		io.Discard, &stderr) != 0 {
		t.Fatal(stderr.String())
	}
	return out
}

// report returns the folder of a new report.
func report(t testing.TB, dir string, options analysis.ReportOptions) string {
	options.Out = filepath.Join(t.TempDir(), "report")
	logtest.Must(t, analysis.Report([]string{dir}, options, io.Discard, io.Discard))
	return options.Out
}

func contents(t testing.TB, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	logtest.Must(t, err)
	return string(data)
}

// tool runs a program in a folder, or skips the test where it is not installed.
func tool(t *testing.T, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		t.Skip(name, "is not installed")
	}
	return string(output), err
}

func mustTool(t *testing.T, dir, name string, args ...string) string {
	output, err := tool(t, dir, name, args...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output[max(0, len(output)-2000):])
	}
	return output
}

func TestReport(t *testing.T) {
	dir := campaign(t, awkward)
	english := report(t, dir, analysis.ReportOptions{})
	french := report(t, dir, analysis.ReportOptions{Lang: "fr", Statistic: "median",
		Metrics: []string{"agreed_messages", "instability"}})

	t.Run("agrees with SciPy", func(t *testing.T) { checkWithSciPy(t, english) })
	t.Run("compiles in French", func(t *testing.T) { compile(t, french) })
	t.Run("goes into a thesis", func(t *testing.T) { checkInThesis(t, english) })
	t.Run("opens in a browser", func(t *testing.T) { checkPage(t, english) })
	t.Run("has no slip in its wording", func(t *testing.T) {
		for _, out := range []string{english, french} {
			if slip := regexp.MustCompile(`.*(%!|NaN|<script).*`).FindString(contents(t, out, "report.md")); slip != "" {
				t.Error(slip)
			}
		}
	})
	// 4n-2 is 38 for ten nodes, in every run.
	t.Run("draws the formula", func(t *testing.T) {
		if data := contents(t, english, "figures", "agreed_messages-by-nodes.csv"); !strings.Contains(data,
			`, formula: 4n-2",10,38,38,38,7,7,`) {
			t.Error(data)
		}
	})
}

// TestLargeReports compiles a sweep that no page could hold. With ELECTSIM_LONG=1 that has 20 algorithms at 8 points,
// and the default experiment is compiled too.
func TestLargeReports(t *testing.T) {
	count, sweep := 8, "{nodes: [3, 4, 5], radio.range: [200, 250]}"
	options := analysis.ReportOptions{Metrics: []string{"messages"}}
	if os.Getenv("ELECTSIM_LONG") == "1" {
		count, sweep = 20, "{nodes: [5, 10], radio.range: [200, 250], values: [id, random]}"
		options = analysis.ReportOptions{}
		thesis := campaign(t, "thesis")
		for _, lang := range []string{"en", "fr"} {
			out := report(t, thesis, analysis.ReportOptions{Lang: lang})
			compile(t, out)
			checkWithSciPy(t, out)
		}
	}
	var algorithms []string
	for i := range count {
		algorithms = append(algorithms, fmt.Sprintf("{use: vkt, label: vkt-with-a-heartbeat-of-%[1]ds, params: "+
			"{heartbeat: %[1]ds}}", i+1))
	}
	compile(t, report(t, campaign(t, awkward, "--set", "repetitions=1", "--set", "duration=8s", "--set", "baseline=null",
		"--set", "algorithms=["+strings.Join(algorithms, ",")+"]", "--set", "sweep="+sweep), options))
}

func checkWithSciPy(t *testing.T, out string) {
	// Debian's SciPy is for Debian's Python.
	output, err := tool(t, "testdata", "/usr/bin/python3", "check_with_scipy.py", out)
	if strings.Contains(output, "ModuleNotFoundError") {
		t.Skip("SciPy is not installed")
	}
	if err != nil {
		t.Fatal(output)
	}
}

var latexFault = regexp.MustCompile(`.*(Overfull|undefined|too large|Missing character|multiply).*`)

// compile fails unless main.tex compiles, with nothing outside the page and no reference unknown.
func compile(t *testing.T, out string) {
	pdflatex := func(flags ...string) string {
		return mustTool(t, out, "pdflatex", append(flags, "-halt-on-error", "-interaction=nonstopmode", "main")...)
	}
	pdflatex("-draftmode")
	mustTool(t, out, "bibtex", "main")
	pdflatex("-draftmode")
	for _, fault := range latexFault.FindAllString(pdflatex(), -1) {
		t.Error(fault)
	}
}

// checkInThesis reads the chapter from another folder, on a narrow page, and quotes a number.
func checkInThesis(t *testing.T, out string) {
	var everyCharacter strings.Builder
	for r := range rune(0x400) {
		everyCharacter.WriteString(markup.LaTeX(string(r)) + " ")
	}
	root := filepath.Dir(out)
	thesis := func(body string) (string, error) {
		logtest.Must(t, os.WriteFile(filepath.Join(root, "thesis.tex"), []byte(`\documentclass[12pt]{book}
\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx}
\input{report/macros}\emergencystretch=3em\begin{document}`+body+"\n\\end{document}\n"), 0o644))
		return tool(t, root, "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "thesis")
	}
	const key = "{a_b-50/(script-x-1-script)/10/agreed_messages}"
	output, err := thesis(
		`It sends \electsimMedian` + key + ` in \electsimRuns` + key + ` runs.` +
			`\input{report/chapter}\raggedright ` + everyCharacter.String())
	if err != nil || strings.Contains(output, "Overfull") {
		t.Fatalf("%v\n%s", err, output)
	}
	text := mustTool(t, root, "pdftotext", "thesis.pdf", "-")
	cell := regexp.MustCompile(`\| 10 +\| &lt;script(?:[^|]*\|){3} +\**([\d.]+)`).FindStringSubmatch(contents(t, out,
		"tables", "comparison.md"))
	for _, want := range []string{"It sends " + cell[1] + " in 7/7 runs.", "a_b & 50%", "<script>x=1</script>",
		`=1+1 \end{x} [U+4E2D][U+0416]`} {
		if !strings.Contains(text, want) {
			t.Errorf("the PDF lacks %q", want)
		}
	}
	if output, err := thesis(`\electsimValue{no/such/key}`); err == nil ||
		!strings.Contains(output, "No result is called no/such/key") {
		t.Errorf("an unknown key gives %v\n%s", err, output)
	}
}

func checkPage(t *testing.T, out string) {
	tab := browsertest.NewTab(t)
	tab.Do(chromedp.Navigate("file://" + filepath.Join(out, "report.html")))
	tab.Expect(`document.scripts.length`, "0")
	tab.Expect(`document.images.length > 6 && [...document.images].every(image => image.naturalWidth > 0)`, "true")
	tab.Expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	const row = "#table-comparison tbody:last-child tr:nth-child(2)"
	const visible = `[...document.querySelectorAll(".runs")].filter(list => list.checkVisibility())`
	tab.Expect(`document.querySelector("`+row+`").cells[1].textContent`, "<script>x=1</script>")

	tab.Click(row + " td:nth-of-type(3) a")
	tab.Expect(visible+`.map(list => list.querySelector("b").textContent)`, "<script>x=1</script> (Nodes: 10).")
	var messages []string
	columns := readColumns(t, out)
	for i, algorithm := range columns["algorithm"] {
		if algorithm == "<script>x=1</script>" && columns["nodes"][i] == "10" {
			messages = append(messages, columns["agreed_messages"][i])
		}
	}
	tab.Expect(`[...document.querySelectorAll(":target tbody tr")].map(row => row.cells[3].textContent)`,
		strings.Join(messages, ","))
	tab.Click(":target a")
	tab.Expect(visible+".length", "0")

	links := browsertest.Evaluate[[]string](
		tab, `[...document.links].map(link => link.getAttribute("href")).filter(to => to[0] != "#")`)
	for _, link := range links {
		if contents(t, out, link) == "" {
			t.Errorf("%s is empty", link)
		}
	}
	tab.Expect(`document.querySelectorAll("#replays a").length`, "8")
}

func TestAFormulaIsDrawnOnlyWhereItSuitsEveryRun(t *testing.T) {
	// Hatzis has one for complete graphs. Two connected nodes always are one, and four only sometimes.
	dir := campaign(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
duration: 10s
mobility: {model: static, area: [300, 300], connected: true}
radio: {model: ideal}
sweep: {nodes: [2, 4]}`)
	data := contents(t, report(t, dir, analysis.ReportOptions{}), "figures", "agreed_messages-by-nodes.csv")
	if !strings.Contains(data, `only)",2,4,4,4,10,10`) || !strings.Contains(data, `only)",4,,,,0,10`) {
		t.Error(data)
	}
}

// BenchmarkReport writes the whole report of 1,008 runs from their cached metrics. They are the
// default experiment's twelve runs on ns-3, each linked under 84 repetitions.
func BenchmarkReport(b *testing.B) {
	dir := campaign(b, "thesis", "--set", "repetitions=1")
	plan, err := results.ReadPlan(dir)
	logtest.Must(b, err)
	models := plan.Runs
	plan.Runs = nil
	for _, model := range models {
		record, err := results.ReadRecord(results.RunDir(dir, model.Run))
		logtest.Must(b, err)
		for repetition := 1; repetition <= 84; repetition++ {
			run := model
			run.Run, run.Repetition = fmt.Sprintf("%s-%d", model.Run, repetition), repetition
			record.Run, record.Repetition = run.Run, repetition
			runDir := results.RunDir(dir, run.Run)
			logtest.Must(b, os.Mkdir(runDir, 0o755))
			logtest.Must(b, os.Link(filepath.Join(results.RunDir(dir, model.Run), results.LogFile),
				filepath.Join(runDir, results.LogFile)))
			logtest.WriteRecord(b, runDir, record)
			plan.Runs = append(plan.Runs, run)
		}
	}
	logtest.WritePlan(b, dir, plan)
	var table bytes.Buffer
	for b.Loop() {
		logtest.Must(b, analysis.Report([]string{dir}, analysis.ReportOptions{}, &table, io.Discard))
	}
	if !strings.Contains(table.String(), "84/84") || strings.Contains(table.String(), "left out") {
		b.Fatal(table.String())
	}
}
