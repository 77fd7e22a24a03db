package report

import (
	"regexp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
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

var entryStart = regexp.MustCompile(`^@\w+\{\s*([\w:./-]+)\s*,`)

// citing returns text that cites an entry, and adds that to the bibliography. An algorithm may
// declare no entry, or a broken one that would spoil the others: neither is cited.
func (c *chapter) citing(text, entry string) document.Span {
	entry = strings.TrimSpace(entry)
	match := entryStart.FindStringSubmatch(entry)
	if match == nil || strings.Count(entry, "{") != strings.Count(entry, "}") {
		return document.Span{Text: text}
	}
	if !slices.ContainsFunc(c.Sources, func(s document.Source) bool { return s.Key == match[1] }) {
		c.Sources = append(c.Sources, document.Source{Key: match[1], Entry: entry})
	}
	return document.Span{Text: text, Cite: match[1]}
}
