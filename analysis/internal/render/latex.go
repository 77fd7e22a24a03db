package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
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
		latexSections(d, d.In(document.Body, document.Background))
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
		fmt.Fprintf(&out, "\n\\section{%s}\n", markup.LaTeX(section.Title))
		if section.Name != "" {
			fmt.Fprintf(&out, "\\label{%s}\n", label(d, section.Name))
		}
		waiting := 0
		for _, block := range section.Blocks {
			out.WriteString("\n" + latexBlock(d, block) + "\n")
			if block.Figure != nil || block.Table != nil {
				waiting++
			}
			if waiting == mostWaiting {
				out.WriteString("\\clearpage\n")
				waiting = 0
			}
		}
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

func latexBlock(d *document.Document, block document.Block) string {
	switch f := block.Figure; {
	case f != nil:
		return fmt.Sprintf(latexFigure, f.Name, markup.LaTeX(f.Title), markup.LaTeX(caption(f)), label(d, f))
	case block.Table != nil:
		return fmt.Sprintf(`\input{\electsimFolder tables/%s}`, block.Table.Name)
	case block.Items != nil:
		items := lists.Map(block.Items, func(p document.Paragraph) string { return `\item ` + latexParagraph(d, p) })
		return "\\begin{itemize}\\setlength{\\itemsep}{0pt}\n" + strings.Join(items, "\n") + "\n\\end{itemize}"
	case block.Paragraph[0].Bold:
		// Paragraphs that start with a term take less room than a list.
		return "\\smallskip\\noindent\n" + latexParagraph(d, block.Paragraph)
	}
	return latexParagraph(d, block.Paragraph)
}

func latexParagraph(d *document.Document, paragraph document.Paragraph) string {
	var out strings.Builder
	for _, span := range paragraph {
		text := markup.LaTeX(span.Text)
		if span.Bold {
			text = `\textbf{` + text + `}`
		}
		if span.Italic {
			text = `\emph{` + text + `}`
		}
		if span.Cite != "" {
			text += `~\cite{` + span.Cite + `}`
		}
		out.WriteString(text + references(d.Lang, span, func(to any) string { return `~\ref{` + label(d, to) + `}` }))
	}
	return out.String()
}

// label takes a figure, a table, or a section's name.
func label(d *document.Document, target any) string {
	switch target := target.(type) {
	case *figure.Figure:
		return "fig:" + d.Prefix + ":" + target.Name
	case *table.Table:
		return "tab:" + d.Prefix + ":" + target.Name
	}
	return fmt.Sprintf("sec:%s:%s", d.Prefix, target)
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
