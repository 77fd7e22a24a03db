package chapter

import (
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/election"
	"electsim/internal/table"
)

// algorithms says what each label promises, which is what its runs converge to.
func (c *chapter) algorithms() []document.Item {
	var items []document.Item
	for _, label := range c.Algorithms {
		var promises []string
		var declared []election.Declaration
		for _, group := range c.GroupsOf(label) {
			if !slices.ContainsFunc(declared, func(d election.Declaration) bool { return d.Name == group.Use }) {
				declared = append(declared, group.Declared)
			}
			for _, run := range group.Runs {
				if run.OK() {
					promises = study.AppendNew(promises, c.promise(run.Details))
				}
			}
		}
		var text document.Paragraph
		for _, d := range declared {
			text = append(text, c.citing(c.Lang.Say("Runs the algorithm %s", d.Name), d.About.BibTeX), document.Span{Text: ". "})
		}
		if promises != nil {
			text = append(text, document.Span{Text: c.Lang.Say("It has converged when, in every component, %s.",
				strings.Join(promises, c.Lang.Say("; or, by configuration, ")))})
		}
		items = append(items, document.Item{Term: label, Text: text})
	}
	return items
}

func (c *chapter) promise(d metrics.Details) string {
	switch d.Promise {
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

// mostRivals is how many algorithms beside the baseline the prose has room for.
const mostRivals = 4

// findings opens the results, and says for each metric where the tests found a difference.
func (c *chapter) findings(comparison *table.Table) ([]document.Paragraph, []document.Item) {
	converged, all := 0, c.Runs()
	for _, run := range all {
		converged += int(run.Metrics[study.Converged])
	}
	opening := document.Paragraph{
		{Text: c.Lang.Say("Convergence came in %s out of %d. The comparison",
			c.Lang.Say("%d runs", converged), len(all)), Table: comparison},
		{Text: c.Lang.Say(" gives the values.")},
	}
	rivals := slices.DeleteFunc(slices.Clone(c.Algorithms), func(label string) bool { return label == c.Baseline })
	if c.Baseline == "" || len(rivals) > mostRivals {
		return []document.Paragraph{opening}, nil
	}
	opening = append(opening, document.Span{Text: c.Lang.Say(" Against %s, the paired tests find the following.", c.Baseline)})
	var items []document.Item
	for _, metric := range slices.DeleteFunc(slices.Clone(c.Metrics), study.IsVerdict) {
		var sentences []string
		for _, rival := range rivals {
			sentences = append(sentences, c.Lang.Say("%s: %s.", rival, c.finding(rival, metric)))
		}
		items = append(items, document.Item{Term: c.Title(metric), Text: document.Plain(strings.Join(sentences, " "))})
	}
	return []document.Paragraph{opening}, items
}

func (c *chapter) finding(rival string, metric metrics.Metric) string {
	compared := 0
	ratios := map[int][]float64{}
	for _, group := range c.GroupsOf(rival) {
		if versus := group.Results[metric.Name].Versus; versus != nil && versus.Difference.N > 0 {
			compared++
			if versus.Significant() {
				ratios[versus.Sign] = append(ratios[versus.Sign], versus.Ratio)
			}
		}
	}
	if compared == 0 {
		return c.Lang.Say("no pair of runs to compare")
	}
	var parts []string
	for i, side := range []string{c.Lang.Say("significantly lower"), c.Lang.Say("significantly higher")} {
		found := ratios[2*i-1]
		if found == nil {
			continue
		}
		if len(c.Points) > 1 {
			side += c.Lang.Say(" in %s out of %d", c.Lang.Say("%d configurations", len(found)), compared)
		}
		parts = append(parts, side+c.ratioRange(found))
	}
	if parts == nil {
		return c.Lang.Say("no significant difference")
	}
	return c.Lang.List(parts)
}

// ratioRange returns nothing if a ratio has no value, since the others' range would then mislead.
func (c *chapter) ratioRange(ratios []float64) string {
	if slices.ContainsFunc(ratios, math.IsNaN) {
		return ""
	}
	least, most := c.WrittenRatio(slices.Min(ratios)), c.WrittenRatio(slices.Max(ratios))
	if least == most {
		return " (×" + least + ")"
	}
	return c.Lang.Say(" (×%s to ×%s)", least, most)
}
