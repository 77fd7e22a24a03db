package report

import (
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/describe"
)

// algorithms says of each label what it does as it was run, where it comes from, and what it promises.
func (c *chapter) algorithms() document.Section {
	l, parameters := c.Lang, c.algorithmTable()
	section := document.Section{Title: l.Say("Algorithms"), Place: document.Background}
	pointer := document.Referring(l.Say("Each algorithm ran with the parameters listed"), nil, parameters)
	section.Blocks = append(section.Blocks, document.Prose(pointer...))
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
		text = append(text, document.Span{Text: c.promises(groups)})
		section.Blocks = append(section.Blocks, document.Headed(groups[0].Name(), text...))
	}
	section.Blocks = append(section.Blocks, document.Block{Table: parameters})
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
		text = append(text, c.citing(l.Say("It is derived from %s", describe.Title(about.VariantOf)), about.OriginBibTeX), stop)
	}
	if origin := c.origin(about); origin != "" {
		text = append(text, document.Span{Text: origin + " "})
	}
	return text
}

// origin says whose rules an algorithm follows, where the citation alone would mislead.
func (c *chapter) origin(about election.About) string {
	switch {
	case about.Origin == election.Reconstruction:
		return c.Lang.Say("The implementation is a reconstruction, which decides what the source leaves open.")
	case about.Origin == election.Ours:
		return c.Lang.Say("It is electsim's own design, and has not been published.")
	case about.Origin == "" && about.Source != "":
		return c.Lang.Say("Source: %s", withFullStop(about.Source))
	}
	return ""
}

func withFullStop(text string) string { return strings.TrimSuffix(text, ".") + "." }

func (c *chapter) promises(groups []*estimate.Group) string {
	promises := lists.Distinct(lists.Filter(estimate.RunsOf(groups), (*runs.Run).OK), c.promise)
	switch kept := lists.Filter(promises, nonEmpty); {
	case kept != nil:
		return c.Lang.Say("It promises that, in every component, %s.", strings.Join(kept, c.Lang.Say("; or, by setting, ")))
	case promises != nil:
		return c.Lang.Say("It promises no leader, so no finish line applies to it.")
	}
	return ""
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
