package chapter

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"electsim/internal/markup"
)

const (
	ns3Source = `@incollection{riley2010ns3,
  author = {Riley, George F. and Henderson, Thomas R.},
  title = {The ns-3 Network Simulator},
  booktitle = {Modeling and Tools for Network Simulation},
  publisher = {Springer},
  pages = {15--34},
  year = {2010}
}`
	wilcoxonSource = `@article{wilcoxon1945ranking,
  author = {Wilcoxon, Frank},
  title = {Individual Comparisons by Ranking Methods},
  journal = {Biometrics Bulletin},
  volume = {1},
  number = {6},
  pages = {80--83},
  year = {1945}
}`
	holmSource = `@article{holm1979rejective,
  author = {Holm, Sture},
  title = {A Simple Sequentially Rejective Multiple Test Procedure},
  journal = {Scandinavian Journal of Statistics},
  volume = {6},
  number = {2},
  pages = {65--70},
  year = {1979}
}`
)

// source is a BibTeX entry.
type source struct{ key, entry string }

var entryStart = regexp.MustCompile(`^@\w+\{\s*([\w:./-]+)\s*,`)

// citing returns text that cites an entry, and adds that to the bibliography. An algorithm may
// declare no entry, or a broken one that would spoil the others: neither is cited.
func (c *Chapter) citing(text, entry string) Span {
	entry = strings.TrimSpace(entry)
	match := entryStart.FindStringSubmatch(entry)
	if match == nil || strings.Count(entry, "{") != strings.Count(entry, "}") {
		return Span{Text: text}
	}
	if !slices.ContainsFunc(c.sources, func(s source) bool { return s.key == match[1] }) {
		c.sources = append(c.sources, source{match[1], entry})
	}
	return Span{Text: text, cite: match[1]}
}

// BibTeX returns the entries that the chapter cites.
func (c *Chapter) BibTeX() string {
	var out strings.Builder
	for _, source := range c.sources {
		for _, r := range source.entry {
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
