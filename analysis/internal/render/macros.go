package render

import (
	"fmt"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/internal/markup"
)

// macrosHead stops LaTeX at an unknown key, and at a key that two reports give different numbers:
// either would put a wrong number into the prose.
const macrosHead = `%% Written by electsim report, which overwrites it. chapter.tex reads it; so may a preamble.
%% A key is %s. Each line below gives one, then what these print:
%% \electsimValue{KEY}, \electsimInterval{KEY}, \electsimRuns{KEY}, \electsimRatio{KEY}, \electsimP{KEY}.
%% A line for KEY/median gives \electsimMedian{KEY}, \electsimMedianInterval{KEY}, \electsimFinished{KEY},
%% \electsimMedianRatio{KEY} and \electsimWins{KEY}.
\par\makeatletter
%% French babel makes the colon of a label a command, which cleveref cannot take.
\ifx\@onlypreamble\@notprerr\else\AtBeginDocument{\ifdefined\@safe@activestrue\@ifpackageloaded{cleveref}{%%
  \let\electsim@cref\@cref
  \def\@cref#1#2{\begingroup\@safe@activestrue\electsim@cref{#1}{#2}\endgroup}}{}\fi}\fi
\providecommand{\electsim@define}[2]{%%
  \def\electsim@new{#2}%%
  \@ifundefined{electsim@\detokenize{#1}}{}{%%
    \expandafter\ifx\csname electsim@\detokenize{#1}\endcsname\electsim@new\else
      \PackageError{electsim}{Two reports define \detokenize{#1}; give one another --name}{}\fi}%%
  \global\expandafter\let\csname electsim@\detokenize{#1}\endcsname\electsim@new}
\providecommand{\electsim@quote}[2]{%%
  \@ifundefined{electsim@\detokenize{#1}}%%
    {\PackageError{electsim}{No result is called \detokenize{#1}; macros.tex lists the keys}{}}%%
    {\begingroup\def\electsim@pick##1##2##3##4##5{\endgroup\mbox{#2}}%%
     \expandafter\expandafter\expandafter\electsim@pick\csname electsim@\detokenize{#1}\endcsname}}
\ifdefined\electsimValue\else
  \DeclareRobustCommand{\electsimValue}[1]{\electsim@quote{#1}{##1}}
  \DeclareRobustCommand{\electsimInterval}[1]{\electsim@quote{#1}{##2}}
  \DeclareRobustCommand{\electsimRuns}[1]{\electsim@quote{#1}{##3}}
  \DeclareRobustCommand{\electsimRatio}[1]{\electsim@quote{#1}{##4}}
  \DeclareRobustCommand{\electsimP}[1]{\electsim@quote{#1}{##5}}
\fi
\ifdefined\electsimMedian\else
  \DeclareRobustCommand{\electsimMedian}[1]{\electsim@quote{#1/median}{##1}}
  \DeclareRobustCommand{\electsimMedianInterval}[1]{\electsim@quote{#1/median}{##2}}
  \DeclareRobustCommand{\electsimFinished}[1]{\electsim@quote{#1/median}{##3}}
  \DeclareRobustCommand{\electsimMedianRatio}[1]{\electsim@quote{#1/median}{##4}}
  \DeclareRobustCommand{\electsimWins}[1]{\electsim@quote{#1/median}{##5}}
\fi
`

// macros returns macros.tex, which lets prose quote any number of the tables.
func macros(d *document.Document) string {
	var out strings.Builder
	fmt.Fprintf(&out, macrosHead, d.KeyPattern)
	for _, quotes := range d.Quotes {
		fmt.Fprintf(&out, "%% %s\n", markup.LaTeX(quotes.About))
		for _, q := range quotes.List {
			unit := ""
			if q.Percent {
				unit = `\,\%`
			}
			fmt.Fprintf(&out, "\\electsim@define{%s}{{%s}{%s}{%s}{%s}{%s}}\n", q.Key, latexNumber(q.Value)+unit,
				latexNumber(q.Interval)+unit, q.Runs, markup.LaTeX(q.Ratio), markup.LaTeX(q.Test))
		}
	}
	return out.String() + "\\makeatother\n"
}
