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

// paperHead stands for it in a paper, of which the evaluation is one section.
const paperHead = `\input{\electsimFolder macros}
\section{%s}\label{chap:%s}
`

const appendixInChapter = `
% To place the appendix yourself, put \newcommand{\electsimAppendixApart}{} before the chapter.
\ifdefined\electsimAppendixApart\else\input{\electsimFolder appendix}\fi
`

// chapter returns chapter.tex, which reads its tables and figures from the folders beside it.
func chapter(d *document.Document) string {
	head := chapterHead
	if d.TwoColumns {
		head = paperHead
	}
	text := fmt.Sprintf(fileHead, "chapter") + fmt.Sprintf(head, markup.LaTeX(d.Title), d.Prefix) +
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
	if d.TwoColumns {
		out.WriteString("\\renewcommand{\\dbltopfraction}{0.9}\\renewcommand{\\dblfloatpagefraction}{0.7}\n")
	}
	for _, section := range sections {
		fmt.Fprintf(&out, "\n\\%s{%s}\n", sectionCommand(d), markup.LaTeX(section.Title))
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

func sectionCommand(d *document.Document) string {
	if d.TwoColumns {
		return "subsection"
	}
	return "section"
}

// float puts content into a float of a kind, which in a paper spans both columns if it is wide.
func float(d *document.Document, kind string, wide bool, content string) string {
	places := "!htbp"
	if d.TwoColumns && wide {
		kind, places = kind+"*", "!tp"
	}
	return fmt.Sprintf("\\begin{%[1]s}[%[2]s]\n%[3]s\\end{%[1]s}\n", kind, places, content)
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
		return float(d, "figure", !f.FitsColumn(),
			fmt.Sprintf(latexFigure, f.Name, markup.LaTeX(f.Title), markup.LaTeX(caption(f)), label(d, f)))
	case block.Heading != nil:
		return `\sub` + sectionCommand(d) + `*{` + latexParagraph(d, block.Heading) + `}`
	case block.Table != nil:
		return fmt.Sprintf(`\input{\electsimFolder tables/%s}`, block.Table.Name)
	case block.Items != nil:
		// The braces keep an item that begins with a bracket from being read as its label.
		items := lists.Map(block.Items, func(p document.Paragraph) string { return `\item{} ` + latexParagraph(d, p) })
		list := "itemize"
		if block.Numbered {
			list = "enumerate"
		}
		return fmt.Sprintf("\\begin{%[1]s}\\setlength{\\itemsep}{0pt}\n%[2]s\n\\end{%[1]s}", list, strings.Join(items, "\n"))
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
		if span.Code {
			text = `\texttt{` + text + `}`
		}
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
const latexFigure = `\centering
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\includegraphics{\electsimFolder figures/%[1]s.pdf}}
\caption[{%[2]s}]{%[2]s. %[3]s}
\label{%[4]s}
`

const mainHead = `%% Written by electsim report, which overwrites it. Compile it with pdflatex, lualatex or xelatex:
%% pdflatex main && bibtex main && pdflatex main && pdflatex main
%[2]s
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\IfFileExists{%[1]s.ldf}{\usepackage[%[1]s]{babel}}{}
\usepackage{booktabs,graphicx}
\newcommand{\electsimAppendixApart}{}
\begin{document}
\input{chapter}
`

const (
	thesisClass = `\documentclass[11pt,a4paper]{report}
\usepackage[margin=25mm]{geometry}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}`
	paperClass = `\IfFileExists{IEEEtran.cls}{\documentclass[conference]{IEEEtran}}%
  {\documentclass[twocolumn,a4paper]{article}\usepackage[margin=17mm]{geometry}\usepackage{lmodern}}`
)

// mainDocument returns main.tex, a document around the chapter.
func mainDocument(d *document.Document) string {
	class, part := thesisClass, "chapter"
	if d.TwoColumns {
		class, part = paperClass, "section"
	}
	// The catalogue gives each language's name in babel for "english".
	text := fmt.Sprintf(mainHead, d.Lang.Say("english"), class)
	if len(d.Sources) > 0 {
		text += "\\bibliographystyle{plain}\n\\bibliography{references}\n"
	}
	if len(d.In(document.Appendix)) > 0 {
		text += fmt.Sprintf("\\appendix\n\\%s{%s}\n\\input{appendix}\n", part, markup.LaTeX(d.Lang.Say("Further results")))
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
