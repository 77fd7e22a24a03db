package report

import (
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/lang"
)

// algorithms says of each label what it does as it was run, where it comes from, and what it promises.
func (c *chapter) algorithms() document.Section {
	l, parameters := c.Lang, c.algorithmTable()
	section := document.Section{Title: l.Say("Algorithms"), Place: document.Background}
	// describedAs gives, for a summary, the name under which the text already has it.
	describedAs := map[string]string{}
	for _, groups := range estimate.ByAlgorithm(c.groups) {
		var text []document.Span
		asRun := lists.Map(groups, func(g *estimate.Group) election.Declaration {
			return describe.AsRun(g.Declared, g.Params)
		})
		for _, same := range lists.GroupBy(asRun, func(d election.Declaration) string { return d.Name + d.About.Summary }) {
			key := same[0].Name + same[0].About.Summary
			if earlier := describedAs[key]; earlier != "" {
				text = append(text, document.Span{Text: l.Say("The same algorithm as %s, with other settings.", earlier) + " "})
				continue
			}
			describedAs[key] = groups[0].Name()
			text = append(text, c.description(same[0])...)
		}
		section.Blocks = append(section.Blocks, document.Headed(groups[0].Name(), text...))
	}
	closing := words(c.origins(), c.promises(), l.Say("Each algorithm ran with the parameters listed"))
	section.Blocks = append(section.Blocks,
		document.Prose(document.Referring(closing, nil, parameters)...), document.Block{Table: parameters})
	return section
}

// description credits a variant's origin, and not the variant, to the authors of the paper.
func (c *chapter) description(declared election.Declaration) []document.Span {
	l, about, stop := c.Lang, declared.About, document.Span{Text: ". "}
	what := strings.TrimSuffix(l.Translate(about.Summary), ".")
	if what == "" {
		what = l.Say("The algorithm %s, which gives no description of itself", declared.Name)
	}
	text := []document.Span{c.citing(what, about.BibTeX), stop}
	if about.VariantOf != "" {
		text = append(text, c.citing(l.Say("It is derived from %s", describe.Title(about.VariantOf)), about.OriginBibTeX),
			stop)
	}
	if about.Origin == "" && about.Source != "" {
		text = append(text, document.Span{Text: l.Say("Source: %s", withFullStop(about.Source))})
	}
	return text
}

// origins says whose rules the algorithms follow, where the citations alone would mislead.
func (c *chapter) origins() string {
	var sentences []string
	for _, known := range []struct {
		origin election.Origin
		text   lang.Message
	}{
		{election.Reconstruction, lang.Text("%[2]s are reconstructions: we decided what the sources leave open.")},
		{election.Ours, lang.Text("%[2]s are electsim's own designs, and have not been published.")},
	} {
		own := lists.Filter(c.groups, func(g *estimate.Group) bool {
			return describe.Current(g.Declared).About.Origin == known.origin
		})
		// A second set of parameters may switch on what the source does not have, so only the first is named.
		byUse := lists.GroupBy(own, func(g *estimate.Group) string { return g.Use })
		if names := lists.Map(byUse, func(same []*estimate.Group) string { return same[0].Name() }); names != nil {
			sentences = append(sentences, c.Lang.Say(known.text.Format, len(names), c.Lang.List(names)))
		}
	}
	return words(sentences...)
}

func withFullStop(text string) string { return strings.TrimSuffix(text, ".") + "." }

// promises names together the algorithms that promise the same.
func (c *chapter) promises() string {
	l := c.Lang
	promisesOf := func(groups []*estimate.Group) []string {
		return lists.Distinct(lists.Filter(estimate.RunsOf(groups), (*runs.Run).OK), c.promise)
	}
	spelt := func(groups []*estimate.Group) string {
		return joined(l.Say("; or, by setting, "), promisesOf(groups)...)
	}
	judged := lists.Filter(estimate.ByAlgorithm(c.groups),
		func(own []*estimate.Group) bool { return promisesOf(own) != nil })
	return words(lists.Map(lists.GroupBy(judged, spelt), func(alike [][]*estimate.Group) string {
		names := l.List(lists.Map(alike, func(own []*estimate.Group) string { return own[0].Name() }))
		if spelt(alike[0]) == "" {
			return l.Say("%[2]s promise no leader, so no finish line applies.", len(alike), names)
		}
		return l.Say("%[2]s promise that, in every component, %[3]s.", len(alike), names, spelt(alike[0]))
	})...)
}

func (c *chapter) promise(run *runs.Run) string {
	switch run.Details.Promise {
	case election.Nothing:
		return ""
	case election.WithinHops:
		return c.Lang.Say("each node names a leader at most %d hops away", run.Details.Hops)
	case election.Uniqueness:
		return c.Lang.Say("exactly one node names itself leader")
	case election.Majority:
		return c.Lang.Say("if it holds over half of all nodes, they all name the same member as leader")
	case election.Agreement:
		return c.Lang.Say("all nodes name the same member as leader")
	}
	return c.Lang.Say("all nodes name the member with %s", map[election.Criterion]string{
		election.ByValue:      c.Lang.Say("the largest value"),
		election.ByID:         c.Lang.Say("the largest id"),
		election.BySmallestID: c.Lang.Say("the smallest id"),
		election.ByCloseness:  c.Lang.Say("the fewest hops to the others"),
	}[run.Details.Criterion])
}
