package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// mostWaiting is how many floats may wait for a page. LaTeX gives up at a few dozen.
const mostWaiting = 12

// fileHead finds the report's folder from where the file itself lies.
const fileHead = `%% Written by electsim report, which overwrites it. Use it with \input{FOLDER/%s}.
%% It needs \usepackage{booktabs,graphicx}, references.bib and, under pdfLaTeX, \usepackage[T1]{fontenc}.
%% LaTeX from before October 2020 also needs \newcommand{\electsimFolder}{FOLDER/}.
\ifdefined\CurrentFilePath
  \edef\electsimFolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}
\fi
\providecommand{\electsimFolder}{}
\ifdefined\pdfsuppresswarningpagegroup\pdfsuppresswarningpagegroup=1 \fi
`

const chapterHead = `\input{\electsimFolder macros}

\ifdefined\chapter\chapter{%s}\label{chap:%s}\fi
`

const appendixInChapter = `
% To place the appendix yourself, put \newcommand{\electsimAppendixApart}{} before the chapter.
\ifdefined\electsimAppendixApart\else\input{\electsimFolder appendix}\fi
`

// chapter returns chapter.tex, which reads its tables and figures from the folders beside it.
func chapter(d *document.Document) string {
	text := fmt.Sprintf(fileHead, "chapter") + fmt.Sprintf(chapterHead, markup.LaTeX(d.Title), d.Prefix) +
		latexSections(d, d.In(document.Body, document.Opening))
	if !d.AppendixApart {
		text += appendixInChapter
	}
	return text
}

func appendix(d *document.Document) string {
	return fmt.Sprintf(fileHead, "appendix") + latexSections(d, d.In(document.Appendix))
}

// latexSections lets lines stretch, since names such as vkt-broadcast do not hyphenate. It also keeps a table from
// having a page to itself that it would leave half empty.
func latexSections(d *document.Document, sections []document.Section) string {
	var out strings.Builder
	out.WriteString("\\begingroup\\sloppy\\renewcommand{\\floatpagefraction}{0.8}\n")
	for _, section := range sections {
		if section.NewPage {
			out.WriteString("\\clearpage\n")
		}
		fmt.Fprintf(&out, "\n\\section{%s}\n", markup.LaTeX(section.Title))
		if section.Name != "" {
			fmt.Fprintf(&out, "\\label{sec:%s:%s}\n", d.Prefix, section.Name)
		}
		for _, paragraph := range section.Paragraphs {
			out.WriteString("\n" + latexParagraph(d, paragraph) + "\n")
		}
		var floats []string
		for _, f := range section.Figures {
			floats = append(floats, fmt.Sprintf(latexFigure, f.Name, markup.LaTeX(f.Title), markup.LaTeX(caption(f)), figureLabel(d, f)))
		}
		for _, t := range section.Tables {
			floats = append(floats, fmt.Sprintf("\\input{\\electsimFolder tables/%s}\n", t.Name))
		}
		out.WriteString("\n" + inBatches(floats) + latexItems(d, section.Items))
	}
	return out.String() + "\\par\\endgroup\n"
}

// inBatches has LaTeX place its waiting floats now and then.
func inBatches(floats []string) string {
	var batches []string
	for batch := range slices.Chunk(floats, mostWaiting) {
		batches = append(batches, strings.Join(batch, ""))
	}
	return strings.Join(batches, "\\clearpage\n")
}

// latexItems sets items with a term as paragraphs, which take less room than a list.
func latexItems(d *document.Document, items []document.Item) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString("\n\\smallskip\\noindent\n")
		if item.Term != "" {
			fmt.Fprintf(&out, "\\textbf{%s.} ", markup.LaTeX(item.Term))
		}
		out.WriteString(latexParagraph(d, item.Text) + "\n")
	}
	return out.String()
}

func latexParagraph(d *document.Document, paragraph document.Paragraph) string {
	var out strings.Builder
	for _, span := range paragraph {
		out.WriteString(markup.LaTeX(span.Text))
		if span.Cite != "" {
			fmt.Fprintf(&out, `~\cite{%s}`, span.Cite)
		}
		var references []string
		if span.Figure != nil {
			references = append(references, fmt.Sprintf(`%s~\ref{%s}`, d.Lang.Say("Figure"), figureLabel(d, span.Figure)))
		}
		if span.Table != nil {
			references = append(references, fmt.Sprintf(`%s~\ref{%s}`, d.Lang.Say("Table"), span.Table.Label(d.Prefix)))
		}
		if references != nil {
			out.WriteString(" (" + d.Lang.List(references) + ")")
		}
	}
	return out.String()
}

func figureLabel(d *document.Document, f *figure.Figure) string {
	return "fig:" + d.Prefix + ":" + f.Name
}

// latexFigure keeps a figure at its own size unless the page is too small for it.
const latexFigure = `\begin{figure}[!htbp]
\centering
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\includegraphics{\electsimFolder figures/%[1]s.pdf}}
\caption[{%[2]s}]{%[2]s. %[3]s}
\label{%[4]s}
\end{figure}
`

// tableLaTeX returns a table's file.
func tableLaTeX(d *document.Document, t *table.Table) string {
	floats := t.LaTeX(d.Prefix)
	if len(floats) > 2 {
		// Or a few tables of several pages each would all be waiting at once.
		return inBatches(floats) + "\\clearpage\n"
	}
	return strings.Join(floats, "")
}

const mainHead = `%% Written by electsim report, which overwrites it. Compile it with pdflatex, lualatex or xelatex:
%% pdflatex main && bibtex main && pdflatex main && pdflatex main
\documentclass[11pt,a4paper]{report}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\IfFileExists{%[1]s.ldf}{\usepackage[%[1]s]{babel}}{}
\usepackage[margin=25mm]{geometry}
\usepackage{booktabs,graphicx}
\newcommand{\electsimAppendixApart}{}
\begin{document}
\input{chapter}
`

// mainDocument returns main.tex, a document around the chapter.
func mainDocument(d *document.Document) string {
	// The catalogue gives each language's name in babel for "english".
	text := fmt.Sprintf(mainHead, d.Lang.Say("english"))
	if len(d.Sources) > 0 {
		text += "\\bibliographystyle{plain}\n\\bibliography{references}\n"
	}
	if len(d.In(document.Appendix)) > 0 {
		text += fmt.Sprintf("\\appendix\n\\chapter{%s}\n\\input{appendix}\n", markup.LaTeX(d.Lang.Say("Further results")))
	}
	return text + "\\end{document}\n"
}

func bibTeX(d *document.Document) string {
	var out strings.Builder
	for _, source := range d.Sources {
		for _, r := range source.Entry {
			if r > unicode.MaxASCII {
				// The braces keep BibTeX from cutting a character in two, or changing its case.
				out.WriteString("{" + markup.LaTeX(string(r)) + "}")
			} else {
				out.WriteRune(r)
			}
		}
		out.WriteString("\n\n")
	}
	return out.String()
}
