package analysis_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/analysis/internal/logtest"
)

// typeset compiles a thesis that lies beside a report's folder, and returns the text of its PDF. The first pass
// and BibTeX settle the references.
func typeset(t *testing.T, reportDir, engine, source string) string {
	root := filepath.Dir(reportDir)
	logtest.Must(t, os.WriteFile(filepath.Join(root, engine+".tex"), []byte(source), 0o644))
	flags := []string{"-halt-on-error", "-interaction=nonstopmode", engine}
	mustTool(t, root, engine, flags...)
	if strings.Contains(source, `\bibliography`) {
		mustTool(t, root, "bibtex", engine)
	}
	for _, fault := range latexFault.FindAllString(mustTool(t, root, engine, flags...), -1) {
		// Citations need a third pass.
		if !strings.Contains(fault, "Citation") && !strings.Contains(fault, "There were undefined") {
			t.Error(fault)
		}
	}
	return strings.Join(strings.Fields(mustTool(t, root, "pdftotext", engine+".pdf", "-")), " ")
}

func TestStudiesMakeOneFrenchChapterUnderEachEngine(t *testing.T) {
	out := report(t, campaign(t, `
name: essai
title: Cœur & « nœuds »
algorithms: [vkt, flooding]
nodes: 4
duration: 20s
repetitions: 2
mobility: {model: random-waypoint, area: 300}
radio: {model: ideal}
report: {lang: fr}
studies:
  - {name: speed, title: Vitesse, sweep: {mobility.speed: [[1, 3], [5, 10]]}}
  - name: beat
    algorithms: [vkt]
    faults: [{at: [8s, 10s], crash: leader}]
    sweep: {params.heartbeat: [500ms, 1s]}
    report: {compare: params.heartbeat}`), analysis.ReportOptions{})
	if data := contents(t, out, "figures", "speed-overview.csv"); !strings.Contains(data, ",flooding,7.5,") {
		t.Errorf("no curve against the middle of the speeds in\n%s", data)
	}
	for _, engine := range []string{"pdflatex", "lualatex", "xelatex"} {
		t.Run(engine, func(t *testing.T) {
			text := typeset(t, out, engine, `\documentclass[12pt,a4paper]{report}
\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx}\usepackage[french]{babel}
\begin{document}\chapter{Avant}\input{report/chapter}
Voir \ref{sec:essai:beat} : \electsimFinished{essai/beat/vkt/1s/recovery_s}.
\bibliographystyle{plain}\bibliography{report/references}\end{document}`)
			for _, want := range []string{"Cœur & « nœuds »", "2.4 Vitesse", "1 à 3", "Délai de reprise", "Voir 2.5 : 2/2."} {
				if !strings.Contains(text, want) {
					t.Errorf("the PDF lacks %q", want)
				}
			}
		})
	}
}

func TestAThesisOfTheFirstReleaseStillCompiles(t *testing.T) {
	out := report(t, "testdata/format-1", analysis.ReportOptions{})
	text := typeset(t, out, "pdflatex", contents(t, "testdata", "format-1-thesis.tex"))
	if want := "Quoted: 0.03345, 29.34 %, 1/1, –, –."; !strings.Contains(text, want) {
		t.Errorf("the PDF lacks %q: %.900s", want, text)
	}
	const columns = "radio.model,algorithm,converged,converged_ci_low,"
	data := contents(t, out, "tables", "comparison.csv")
	if !strings.HasPrefix(data, columns) || !strings.Contains(data, ",leaderless_fraction_p_holm,") {
		t.Errorf("the columns have changed:\n%s", data)
	}
}
