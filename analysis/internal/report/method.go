package report

import (
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// method says what was run and how it was judged, from the runs' own records.
func (c *chapter) method() document.Section {
	l, parameters := c.Lang, c.parameterTable()
	pointer := l.Say("The table of parameters gives the settings that hold unless a study states others")
	if c.lone() {
		pointer = l.Say("The table of parameters gives every setting")
	}
	settings := words(append(scenario.Method(l, c.typicalSettings()), c.hellos(), pointer)...)
	blocks := []document.Block{
		document.Prose(c.extent()...),
		document.Prose(document.Referring(settings, nil, parameters)...),
		{Table: parameters},
		document.Prose(c.statistics()...),
		document.Plain(words(l.Say("Results are worked out from each run's log; no algorithm is taken at its word."),
			metrics.Terms.In(l))),
	}
	blocks = slices.Insert(blocks, len(blocks)-1, c.tuningMethod()...)
	if slices.ContainsFunc(c.studies, func(s *study) bool { return s.cause(s.Main[0]) != "" && s.Main[0].Unit == "s" }) {
		blocks = append(blocks, document.Headed(l.Say("Causes"), document.Span{Text: l.Say(
			"A time is explained by following back the messages and timers that led to its last event. A timer goes " +
				"by the name that its algorithm gives it; how long it runs is set by the algorithm's parameters.")}))
	}
	var defined []metrics.Metric
	for _, s := range c.studies {
		if defined = metrics.Union(defined, s.Main...); s.Front != nil {
			defined = metrics.Union(defined, s.Front.X, s.Front.Y)
		}
	}
	for _, metric := range metrics.Union(defined, cost) {
		blocks = append(blocks, document.Headed(metric.Title.In(l), document.Span{Text: metric.Definition.In(l)}))
	}
	return document.Section{Title: l.Say("Method"), Place: document.Background, Blocks: blocks}
}

// typicalSettings are those that the method's prose describes: of the groups whose points have just the common
// settings, or else of all.
func (c *chapter) typicalSettings() []scenario.Description {
	typical := lists.Filter(c.groups, func(g *estimate.Group) bool {
		uncommon := func(s scenario.Stated) bool { return !c.isCommon(s.Key, s.Value) }
		return !slices.ContainsFunc(shared(g.Point).Acting(c.Lang), uncommon)
	})
	if typical == nil {
		typical = c.groups
	}
	all := lists.Map(typical, func(g *estimate.Group) scenario.Description { return g.Point.Description.For(g.Choice) })
	if c.hellos() != "" {
		// That sentence says who is sent hellos, so these must not say that nobody is.
		with := all[0]
		with.Settings.Link.Hello = scenario.DefaultSettings().Link.Hello
		all = append(all, with)
	}
	return all
}

// hellos says which algorithms were sent hellos, if only some were.
func (c *chapter) hellos() string {
	onAir := lists.Filter(c.groups, func(g *estimate.Group) bool { return g.Point.Settings.Radio.Can().Frames })
	with := lists.Filter(onAir, func(g *estimate.Group) bool { return g.Point.Settings.For(g.Choice).Link.Hello != 0 })
	names := lists.Distinct(with, (*estimate.Group).Name)
	if names == nil || len(names) == len(lists.Distinct(onAir, (*estimate.Group).Name)) {
		return ""
	}
	return c.Lang.Say("The link layer sends hellos only for %s.", c.Lang.List(names))
}

// extent counts each run once, however many studies use it, and says what made the runs.
func (c *chapter) extent() []document.Span {
	l, all := c.Lang, estimate.RunsOf(c.groups)
	withVariations, missing := all, 0
	for _, s := range c.studies {
		for _, variant := range s.Tried() {
			withVariations = slices.Concat(withVariations, estimate.RunsOf(variant.Study.Groups))
		}
	}
	for _, group := range c.groups {
		missing += group.Missing
	}
	count := func(all []*runs.Run) int {
		return len(lists.Distinct(all, func(run *runs.Run) string { return run.Run }))
	}
	text := l.Say("The results come from %d runs", count(all))
	if more := count(withVariations) - count(all); more > 0 {
		text += l.Say(", and %d more under other assumptions", more)
	}
	text += "."
	if missing > 0 {
		text += " " + l.Say("That leaves out %s, missing or damaged.", l.Say("%d runs", missing))
	}
	return append([]document.Span{{Text: text + " "}}, c.tools(all)...)
}

func (c *chapter) tools(all []*runs.Run) []document.Span {
	if len(all) == 0 {
		return nil
	}
	l := c.Lang
	versions := func(of func(results.Versions) string) string {
		found := lists.Distinct(all, func(run *runs.Run) string { return of(run.Record.Versions) })
		return l.List(lists.Filter(found, nonEmpty))
	}
	short := func(digest string) string { return digest[:min(len(digest), 12)] }
	tools := []document.Span{{Text: l.Say("The runs were made by electsim %s (SHA-256 %s)",
		versions(func(v results.Versions) string { return v.Electsim }),
		versions(func(v results.Versions) string { return short(v.Executable) }))}}
	if ns3 := versions(func(v results.Versions) string { return v.NS3 }); ns3 != "" {
		tools = append(tools, c.citing(l.Say(" with ns-3 %s", ns3), ns3Source))
	}
	if program := versions(func(v results.Versions) string { return short(v.NS3Program) }); program != "" {
		tools = append(tools, document.Span{Text: l.Say(", whose radio a separate program set up (SHA-256 %s)", program)})
	}
	if mininet := versions(func(v results.Versions) string { return v.MininetWiFi }); mininet != "" {
		tools = append(tools, document.Span{Text: l.Say(" with Mininet-WiFi %s", mininet)})
	}
	return append(tools, document.Span{Text: "."})
}

func (c *chapter) statistics() []document.Span {
	l := c.Lang
	sentences := []string{l.Say("In each repetition, all algorithms meet the same placement, motion and node values.")}
	statistics := lists.Distinct(c.studies, func(s *study) string { return s.Statistic })
	if slices.Contains(statistics, options.Median) {
		sentences = append(sentences, l.Say("A median has a confidence interval of at least 95%% from the order "+
			"statistics, which assumes no distribution. "+
			"A run that never reaches a finish line counts as later than any that does."))
	}
	if slices.Contains(statistics, options.Mean) {
		sentences = append(sentences, l.Say("A mean has a 95%% confidence interval (Student's t, cut to the values "+
			"that are possible), and covers only the runs that finished."))
	}
	spans := []document.Span{{Text: words(sentences...)}}
	if !slices.ContainsFunc(c.studies, func(s *study) bool { return s.Baseline != "" || s.Trends != nil }) {
		return spans
	}
	return append(spans,
		c.citing(" "+l.Say("A comparison pairs the runs of each repetition, and uses Wilcoxon's two-sided signed-rank test"),
			wilcoxonSource),
		c.citing(l.Say(" at a level of 5%%, with Holm's correction"), holmSource),
		document.Span{Text: l.Say(" over a metric's comparisons with the baseline, and again over those among the " +
			"others. The text states a difference only where this test finds one.")})
}

// design says what a study sets otherwise than the table of parameters, and what else a reader must know of its runs.
func (c *chapter) design(s *study) string {
	l := c.Lang
	var sentences, own []string
	for _, setting := range s.settings() {
		swept := slices.Contains(s.Table.Dimensions(), setting.key) && len(setting.values) > 1
		switch {
		case swept || c.isCommon(setting.key, setting.values...):
		case strings.HasPrefix(setting.key, "faults.") && len(setting.values) == 1:
			sentences = append(sentences, setting.values[0]+".")
		default:
			own = append(own, l.Say("%s: %s", l.Uncapitalised(setting.title), setting.spelt(l)))
		}
	}
	if own != nil {
		sentences = append(sentences, l.Say("Settings of this study: %s.", strings.Join(own, l.Semicolon())))
	}
	for _, key := range slices.Sorted(maps.Keys(s.Filter)) {
		sentences = append(sentences,
			l.Say("Only a part of the experiment is reported (%s).", s.setting(key, strings.Join(s.Filter[key], ", "))))
	}
	sentences = append(sentences, s.budgetCaption(), s.trainedAt())
	if until := s.Table.Until; until != nil {
		sentences = append(sentences, l.Say("Repetitions were added, from %d to at most %d, with the aim of bringing "+
			"the interval of “%s” within ±%.3g%% of the median.",
			until.Min, until.Max, estimate.UntilTitle(until), 100*until.Within))
	}
	for _, point := range s.Points {
		present, live := estimate.Typical(point.Groups, "present_at_start"), estimate.Typical(point.Groups, "live_nodes")
		if nodes := point.Settings.Nodes; point.OnTrace() && min(present, live+0.5) < float64(nodes) {
			sentences = lists.AppendNew(sentences, l.Say(
				"Of the %d nodes of the trace, %.0f are present at the start and %.1f on average.", nodes, present, live))
		}
	}
	return words(sentences...)
}
