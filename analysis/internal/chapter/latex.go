package chapter

import (
	"fmt"
	"slices"
	"strings"

	"electsim/analysis/internal/figure"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// mostWaiting is how many floats may wait for a page. LaTeX gives up at a few dozen.
const mostWaiting = 12

// chapterHead finds the report's folder from where chapter.tex itself lies.
const chapterHead = `%% Written by electsim report, which overwrites it. Use it with \input{FOLDER/chapter}.
%% It needs \usepackage[T1]{fontenc}, \usepackage{booktabs,graphicx} and references.bib.
%% LaTeX from before October 2020 also needs \newcommand{\electsimFolder}{FOLDER/}.
\ifdefined\CurrentFilePath
  \edef\electsimFolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}
\fi
\providecommand{\electsimFolder}{}
\input{\electsimFolder macros}
\ifdefined\pdfsuppresswarningpagegroup\pdfsuppresswarningpagegroup=1 \fi

\ifdefined\chapter\chapter{%s}\label{chap:%s}\fi
`

// LaTeX returns chapter.tex, which reads its tables and figures from the folders beside it.
func (c *Chapter) LaTeX() string {
	var out strings.Builder
	fmt.Fprintf(&out, chapterHead, markup.LaTeX(c.Title), c.prefix())
	for _, section := range c.Sections {
		if !section.Supplement {
			c.writeSection(&out, section)
		}
	}
	return out.String()
}

func (c *Chapter) writeSection(out *strings.Builder, section Section) {
	fmt.Fprintf(out, "\n\\section{%s}\n", markup.LaTeX(section.Title))
	for _, paragraph := range section.Paragraphs {
		out.WriteString("\n" + c.latexParagraph(paragraph) + "\n")
	}
	c.writeItems(out, section.Items)
	var floats []string
	for _, t := range section.Tables {
		floats = append(floats, fmt.Sprintf("\\input{\\electsimFolder tables/%s}\n", t.Name))
	}
	for _, f := range section.Figures {
		floats = append(floats, c.latexFigure(f))
	}
	out.WriteString("\n" + inBatches(floats))
	if section.EndsPage {
		out.WriteString("\\clearpage\n")
	}
}

// inBatches has LaTeX place its waiting floats now and then.
func inBatches(floats []string) string {
	var batches []string
	for batch := range slices.Chunk(floats, mostWaiting) {
		batches = append(batches, strings.Join(batch, ""))
	}
	return strings.Join(batches, "\\clearpage\n")
}

// prefix starts the chapter's labels and macro keys, so that a thesis can hold several chapters.
func (c *Chapter) prefix() string { return markup.Slug(c.Name) }

func (c *Chapter) writeItems(out *strings.Builder, items []Item) {
	if len(items) == 0 {
		return
	}
	out.WriteString("\n\\begin{itemize}\\raggedright\n")
	for _, item := range items {
		fmt.Fprintf(out, "\\item \\textbf{%s.} %s\n", markup.LaTeX(item.Term), c.latexParagraph(item.Text))
	}
	out.WriteString("\\end{itemize}\n")
}

func (c *Chapter) latexParagraph(paragraph Paragraph) string {
	var out strings.Builder
	for _, span := range paragraph {
		out.WriteString(markup.LaTeX(span.Text))
		if span.cite != "" {
			fmt.Fprintf(&out, `~\cite{%s}`, span.cite)
		}
		if span.table != nil {
			fmt.Fprintf(&out, ` (%s~\ref{%s})`, c.Lang.Say("Table"), span.table.Label(c.prefix()))
		}
	}
	return out.String()
}

// latexFigure keeps a figure at its own size unless the page is too small for it.
const latexFigure = `\begin{figure}[!htbp]
\centering
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\includegraphics{\electsimFolder figures/%[1]s.pdf}}
\caption[{%[2]s}]{%[2]s. %[3]s}
\label{fig:%[4]s:%[1]s}
\end{figure}
`

func (c *Chapter) latexFigure(f *figure.Figure) string {
	return fmt.Sprintf(latexFigure, f.Name, markup.LaTeX(f.Title), markup.LaTeX(Caption(f)), c.prefix())
}

// TableLaTeX returns a table's file.
func (c *Chapter) TableLaTeX(t *table.Table) string {
	floats := t.LaTeX(c.prefix())
	if len(floats) > 2 {
		// Or a few tables of several pages each would all be waiting at once.
		return inBatches(floats) + "\\clearpage\n"
	}
	return strings.Join(floats, "")
}

const mainDocument = `%% Written by electsim report, which overwrites it. Compile it with:
%% pdflatex main && bibtex main && pdflatex main && pdflatex main
\documentclass[11pt,a4paper]{report}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\usepackage[margin=25mm]{geometry}
\usepackage{booktabs,graphicx}
\emergencystretch=3em
\begin{document}
\input{chapter}
%s\end{document}
`

// Main returns main.tex, a document around the chapter.
func (c *Chapter) Main() string {
	bibliography := ""
	if len(c.sources) > 0 {
		bibliography = "\\bibliographystyle{plain}\n\\bibliography{references}\n"
	}
	return fmt.Sprintf(mainDocument, fmt.Sprintf("\\IfFileExists{%[1]s.ldf}{\\usepackage[%[1]s]{babel}}{}\n", c.Lang.Say("english")), bibliography)
}
