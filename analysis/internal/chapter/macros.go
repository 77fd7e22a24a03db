package chapter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// macrosHead stops LaTeX at an unknown key, and at a key that two reports give different numbers:
// either would put a wrong number into the prose.
const macrosHead = `%% Written by electsim report, which overwrites it. chapter.tex reads it; so may a preamble.
%% A key is %s. Each line below gives one, then what these print:
%% \electsimValue{KEY}, \electsimInterval{KEY}, \electsimRuns{KEY}, \electsimRatio{KEY}, \electsimP{KEY}.
\par\makeatletter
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
`

// Macros returns macros.tex, which lets prose quote any number of the tables.
func (c *Chapter) Macros() string {
	var out strings.Builder
	parts := []string{"NAME", "ALGORITHM"}
	for _, key := range c.Set.SweptKeys {
		parts = append(parts, strings.ToUpper(markup.Slug(key)))
	}
	fmt.Fprintf(&out, macrosHead, strings.Join(append(parts, "METRIC"), "/"))
	spellings := make([]keySpelling, 1+len(c.Set.SweptKeys))
	for _, group := range c.Groups {
		key := c.prefix()
		for i, label := range slices.Concat([]string{group.Label}, group.Point.Labels) {
			key += "/" + spellings[i].of(label)
		}
		fmt.Fprintf(&out, "%% %s\n", markup.LaTeX(c.Describe(group)))
		for _, metric := range c.Shown {
			cell, result := tabulate.Cell(c.Study, group, metric), group.Results[metric.Name]
			ratio, p := table.Blank, table.Blank
			if versus := result.Versus; versus != nil && versus.Difference.N > 0 {
				ratio, p = cmp.Or(c.WrittenRatio(versus.Ratio), ratio), c.Lang.P(versus.Holm, stats.Alpha)
			}
			percent := ""
			if metric.Share && !study.IsVerdict(metric) && result.Shown.N > 0 {
				percent = `\,\%`
			}
			fmt.Fprintf(&out, "\\electsim@define{%s/%s}{{%s}{%s}{%d/%d}{%s}{%s}}\n", key, metric.Name,
				table.LaTeXNumber(cell.Value)+percent, table.LaTeXNumber(strings.TrimSpace(cell.Value+" "+strings.Split(cell.Spread, " (")[0]))+percent,
				result.Shown.N, group.Planned(), markup.LaTeX(ratio), markup.LaTeX(p))
		}
	}
	return out.String() + "\\makeatother\n"
}

// keySpelling gives each label of one dimension its own spelling in keys.
type keySpelling struct {
	known map[string]string
	taken markup.Slugs
}

var typeable = regexp.MustCompile(`^[A-Za-z0-9._+-]+$`)

// of keeps a label that can be typed in LaTeX as it is. Another's slug is marked, to keep it apart from those.
func (k *keySpelling) of(label string) string {
	if typeable.MatchString(label) {
		return label
	}
	if k.known == nil {
		k.known, k.taken = map[string]string{}, markup.Slugs{}
	}
	if k.known[label] == "" {
		k.known[label] = "(" + k.taken.New(label) + ")"
	}
	return k.known[label]
}
