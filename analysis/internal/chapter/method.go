package chapter

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/table"
)

// method says what was run and how it was judged, from the runs' own records.
func (c *chapter) method(parameters *table.Table) []document.Paragraph {
	var points []scenario.Description
	for _, point := range c.Points {
		points = append(points, point.Describe())
	}
	world := document.Plain(strings.Join(scenario.Method(c.Lang, points), " ") + " ")
	world = append(world, document.Span{Text: c.Lang.Say("The table of parameters"), Table: parameters},
		document.Span{Text: c.Lang.Say(" gives every setting.")})
	return []document.Paragraph{slices.Concat(c.extent(), c.tools()), world, c.judging(), c.statistics()}
}

func (c *chapter) extent() document.Paragraph {
	var sizes []int
	for _, point := range c.Points {
		sizes = study.AppendNew(sizes, point.Settings.Nodes)
	}
	slices.Sort(sizes)
	var spelt []string
	for _, size := range sizes {
		spelt = append(spelt, strconv.Itoa(size))
	}
	text := c.Lang.Say("The experiment “%s” has %s: %s in %s, with %s of each. Networks have %s nodes. ",
		c.Set.Name, c.Lang.Say("%d runs", len(c.Runs())), c.Lang.Say("%d algorithms", len(c.Algorithms)),
		c.Lang.Say("%d configurations", len(c.Points)), c.Repetitions(c.Groups), c.Lang.List(spelt))
	missing := 0
	for _, group := range c.Groups {
		missing += group.Missing
	}
	if missing > 0 {
		text += c.Lang.Say("That leaves out %s, missing or damaged. ", c.Lang.Say("%d runs", missing))
	}
	for _, key := range slices.Sorted(maps.Keys(c.Filter)) {
		text += c.Lang.Say("Only a part of the experiment is reported (%s). ",
			c.Setting(key, strings.Join(c.Filter[key], ", ")))
	}
	return document.Plain(text)
}

func (c *chapter) tools() document.Paragraph {
	if len(c.Runs()) == 0 {
		return nil
	}
	versions := func(of func(results.Versions) string) string {
		var found []string
		for _, run := range c.Runs() {
			if version := of(run.Record.Versions); version != "" {
				found = study.AppendNew(found, version)
			}
		}
		return c.Lang.List(found)
	}
	short := func(digest string) string { return digest[:min(len(digest), 12)] }
	tools := document.Plain(c.Lang.Say("The runs were made by electsim %s (SHA-256 %s)",
		versions(func(v results.Versions) string { return v.Electsim }), versions(func(v results.Versions) string { return short(v.Executable) })))
	if ns3 := versions(func(v results.Versions) string { return v.NS3 }); ns3 != "" {
		tools = append(tools, c.citing(c.Lang.Say(" with ns-3 %s", ns3), ns3Source))
	}
	if program := versions(func(v results.Versions) string { return short(v.NS3Program) }); program != "" {
		tools = append(tools, document.Span{Text: c.Lang.Say(", whose radio a separate program set up (SHA-256 %s)", program)})
	}
	return append(tools, document.Span{Text: "."})
}

func (c *chapter) judging() document.Paragraph {
	return document.Plain(strings.TrimSpace(c.Lang.Say(
		"Results are worked out from each run's log against the true graph, which joins the live nodes that are within range or linked; no algorithm is taken at its word. "+
			"Within a repetition, all algorithms meet the same placement, motion and node values. %s",
		strings.Join(append(c.Caveats(c.Groups, c.shown), c.SharedMotion(c.Groups)), " "))))
}

func (c *chapter) statistics() document.Paragraph {
	estimate := c.Lang.Say("Each value is a mean with its 95%% confidence interval (Student's t)")
	if c.Median {
		estimate = c.Lang.Say("Each value is a median with a confidence interval of at least 95%% from the order statistics")
	}
	paragraph := document.Plain(estimate + c.Lang.Say(", over the runs that gave one; where some did not, the number that did is shown."))
	if c.Baseline == "" {
		return paragraph
	}
	return append(paragraph,
		c.citing(c.Lang.Say(" Each algorithm is compared with %s, paired by repetition, by Wilcoxon's two-sided signed-rank test", c.Baseline), wilcoxonSource),
		c.citing(c.Lang.Say(": zero differences are dropped, ties share their rank, and p is exact up to %d pairs. Holm's correction", stats.ExactPairs), holmSource),
		document.Span{Text: c.Lang.Say(" covers all comparisons of one metric, at a level of 5%%.")})
}
