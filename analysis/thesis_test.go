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
			for _, want := range []string{"Cœur & « nœuds »", "2.4 Vitesse", "1 à 3", "Délai de reprise",
				"Voir 2.5 : 2/2."} {
				if !strings.Contains(text, want) {
					t.Errorf("the PDF lacks %q", want)
				}
			}
		})
	}
}

func TestAThesisOfEachReleaseStillCompiles(t *testing.T) {
	for release, want := range map[string]string{
		"format-1":        "Quoted: 0.0335, 29.3 %, 1/1, –, –.",
		"release-501fd9e": "Quoted: 5.30, 5.30, 5.30, 0.519, 0/2, 2/2, 0.50, 0.50, 2/2, 0.500, 2/2.",
	} {
		out := report(t, filepath.Join("testdata", release), analysis.ReportOptions{})
		if text := typeset(t, out, "pdflatex", contents(t, "testdata", release+"-thesis.tex")); !strings.Contains(text,
			want) {
			t.Errorf("the PDF of %s lacks %q: %.900s", release, want, text)
		}
	}
}

func TestCleverefFindsTheLabelsUnderFrenchBabel(t *testing.T) {
	out := report(t, "testdata/format-1", analysis.ReportOptions{Lang: "fr", Metrics: []string{"messages"}})
	text := typeset(t, out, "pdflatex", `\documentclass[french]{report}
\usepackage[T1]{fontenc}\usepackage{lmodern,babel,booktabs,graphicx,cleveref}\input{report/macros}
\begin{document}Voir \cref{tab:format-1:comparison} et \Cref{chap:format-1}.\input{report/chapter}\end{document}`)
	if !strings.Contains(text, "Voir tableau 1.4 et Chapitre 1.") {
		t.Errorf("the PDF begins %.200s", text)
	}
}
