package chapter

import (
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/table"
)

// algorithms says what each label does, and what it promises, which is what its runs converge to.
func (c *chapter) algorithms() document.Section {
	section := document.Section{Title: c.Lang.Say("Algorithms"), Tables: []*table.Table{tabulate.Algorithms(c.Lang, c.groups)}}
	if !c.bound() {
		section.Tables[0].Warnings = c.studies[0].Brief(c.studies[0].Voiding())
	}
	// describedAs gives, for an algorithm, the label under which the text has described it.
	describedAs := map[string]string{}
	for _, groups := range study.ByLabel(c.groups) {
		var text document.Paragraph
		for _, same := range study.Split(groups, func(group *study.Group) string { return group.Use }) {
			if earlier := describedAs[same[0].Use]; earlier != "" {
				text = append(text, document.Span{Text: c.Lang.Say("The same algorithm as %s, with the settings in the table.", earlier) + " "})
				continue
			}
			describedAs[same[0].Use] = same[0].Label
			text = append(text, c.description(same[0].Declared)...)
		}
		text = append(text, document.Span{Text: c.promises(groups)})
		section.Items = append(section.Items, document.Item{Term: groups[0].Label, Text: text})
	}
	return section
}

// description credits a variant's origin, and not the variant, to the authors of the paper.
func (c *chapter) description(declared election.Declaration) document.Paragraph {
	about := describe.Current(declared).About
	what := strings.TrimSuffix(describe.Algorithm(c.Lang, declared), ".")
	if what == "" {
		what = c.Lang.Say("The algorithm %s, which gives no description of itself", declared.Name)
	}
	text := document.Paragraph{c.citing(what, about.BibTeX), {Text: ". "}}
	if about.VariantOf != "" {
		text = append(text, c.citing(c.Lang.Say("It is derived from %s", about.VariantOf), about.OriginBibTeX), document.Span{Text: ". "})
	}
	return text
}

func (c *chapter) promises(groups []*study.Group) string {
	var promises []string
	for _, run := range study.RunsOf(groups) {
		if run.OK() {
			promises = study.AppendNew(promises, c.promise(run.Details))
		}
	}
	switch kept := slices.DeleteFunc(slices.Clone(promises), func(promise string) bool { return promise == "" }); {
	case len(kept) > 0:
		return c.Lang.Say("It has converged when, in every component, %s.", strings.Join(kept, c.Lang.Say("; or, by configuration, ")))
	case len(promises) > 0:
		return c.Lang.Say("It promises no leader, so no finish line applies to it.")
	}
	return ""
}

func (c *chapter) promise(d metrics.Details) string {
	switch d.Promise {
	case election.Nothing:
		return ""
	case election.WithinHops:
		return c.Lang.Say("each node names a leader at most %d hops away", d.Hops)
	case election.Uniqueness:
		return c.Lang.Say("exactly one node names itself leader")
	case election.Agreement:
		return c.Lang.Say("all nodes name the same member as leader")
	}
	return c.Lang.Say("all nodes name the member with %s", map[election.Criterion]string{
		election.ByValue:      c.Lang.Say("the largest value"),
		election.ByID:         c.Lang.Say("the largest id"),
		election.BySmallestID: c.Lang.Say("the smallest id"),
		election.ByCloseness:  c.Lang.Say("the fewest hops to the others"),
	}[d.Criterion])
}

func (c *chapter) mainMetrics() document.Section {
	var main []metrics.Metric
	for _, s := range c.studies {
		main = study.Union(main, tabulate.Compared(s)...)
		if trade := s.Trade(); trade != nil {
			main = study.Union(main, trade.X, trade.Y)
		}
	}
	return document.Section{
		Title: c.Lang.Say("Metrics"), Paragraphs: []document.Paragraph{document.Plain(metrics.Terms.In(c.Lang))},
		Items: c.definitions(main),
	}
}

func (c *chapter) definitions(defined []metrics.Metric) []document.Item {
	var items []document.Item
	for _, metric := range defined {
		items = append(items, document.Item{Term: metric.Title.In(c.Lang), Text: document.Plain(metric.Definition.In(c.Lang))})
	}
	return items
}
