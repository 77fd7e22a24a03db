package chapter

import (
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/table"
)

func (c *chapter) bound() bool { return c.studies[0].Part != "" }

// method says what was run and how it was judged, from the runs' own records.
func (c *chapter) method() document.Section {
	parameters := tabulate.Parameters(c.Lang, c.common, wording.Repetitions(c.Lang, c.groups))
	pointer := c.Lang.Say("The table of parameters gives every setting")
	if c.bound() {
		pointer = c.Lang.Say("The table of parameters gives the settings that hold unless a study states others")
	} else {
		parameters.Warnings = c.studies[0].Brief(c.studies[0].Voiding())
	}
	world := document.Paragraph{
		{Text: wording.Words(append(scenario.Method(c.Lang, c.typicalPoints()), pointer)...), Table: parameters}, {Text: "."},
	}
	judging := c.Lang.Say("Results are worked out from each run's log against the true graph, which joins the live nodes " +
		"that are within range or linked; no algorithm is taken at its word. Each repetition is a world of its own, " +
		"in which all algorithms meet the same placement, motion and node values.")
	return document.Section{
		Title: c.Lang.Say("Method"), Tables: []*table.Table{parameters},
		Paragraphs: []document.Paragraph{slices.Concat(c.extent(), c.tools()), world, document.Plain(judging), c.statistics()},
	}
}

// commonSettings are all those of a study that stands alone. Of several studies, each key that acts in most has
// the value that most keep fixed.
func commonSettings(studies []*wording.Study) []wording.Setting {
	if studies[0].Part == "" {
		return studies[0].Settings()
	}
	var all, common []wording.Setting
	for _, s := range studies {
		all = append(all, s.Settings()...)
	}
	for _, same := range study.Split(all, func(setting wording.Setting) string { return setting.Key }) {
		fixed := slices.DeleteFunc(slices.Clone(same), func(setting wording.Setting) bool { return len(setting.Values) > 1 })
		if 2*len(same) > len(studies) && len(fixed) > 0 {
			byValue := study.Split(fixed, func(setting wording.Setting) string { return setting.Values[0] })
			common = append(common, slices.MaxFunc(byValue, func(a, b []wording.Setting) int { return len(a) - len(b) })[0])
		}
	}
	return common
}

func (c *chapter) isCommon(key string, values ...string) bool {
	return slices.ContainsFunc(c.common, func(s wording.Setting) bool { return s.Key == key && slices.Equal(s.Values, values) })
}

// typicalPoints are those that the method's prose describes: in a bound chapter, the ones with just the common settings.
func (c *chapter) typicalPoints() []scenario.Description {
	var all, typical []scenario.Description
	for _, point := range study.PointsOf(c.groups) {
		all = append(all, point.Describe())
		if !slices.ContainsFunc(point.Describe().Acting(c.Lang), func(s scenario.Stated) bool { return !c.isCommon(s.Key, s.Value) }) {
			typical = append(typical, point.Describe())
		}
	}
	if !c.bound() || typical == nil {
		return all
	}
	return typical
}

func (c *chapter) extent() document.Paragraph {
	l := c.Lang
	distinct, missing := map[string]bool{}, 0
	for _, group := range c.groups {
		missing += group.Missing
		for _, run := range group.Runs {
			distinct[run.Run] = true
		}
	}
	runs, algorithms := l.Say("%d runs", len(distinct)), l.Say("%d algorithms", len(study.ByLabel(c.groups)))
	text := l.Say("The experiment “%s” has %s: %s in %s, with %s of each.", c.studies[0].Set.Name, runs, algorithms,
		l.Say("%d configurations", len(c.studies[0].Points)), wording.Repetitions(l, c.groups))
	if c.bound() {
		text = l.Say("This chapter reports %s of %s, from %s.", l.Say("%d studies", len(c.studies)), algorithms, runs)
	}
	if missing > 0 {
		text += " " + l.Say("That leaves out %s, missing or damaged.", l.Say("%d runs", missing))
	}
	return document.Plain(text + " ")
}

// design says what a study varies, and in a bound chapter what else it sets otherwise than the rest.
func (c *chapter) design(s *wording.Study) string {
	l := c.Lang
	var sentences, varied, own []string
	for _, key := range s.Set.SweptKeys {
		if setting := s.Swept(key); len(setting.Values) > 1 {
			varied = append(varied, l.Say("“%s”", setting.Title)+" ("+setting.Spelt(l)+")")
		}
	}
	if varied != nil {
		sentences = append(sentences, l.Say("The study varies %s.", l.List(varied)))
	}
	for _, setting := range s.Settings() {
		swept := slices.Contains(s.Set.SweptKeys, setting.Key) && len(setting.Values) > 1
		switch {
		case !c.bound() || swept || c.isCommon(setting.Key, setting.Values...):
		case strings.HasPrefix(setting.Key, "faults.") && len(setting.Values) == 1:
			sentences = append(sentences, setting.Values[0]+".")
		default:
			own = append(own, l.Say("%s: %s", l.Uncapitalised(setting.Title), setting.Spelt(l)))
		}
	}
	if own != nil {
		sentences = append(sentences, l.Say("The study has settings of its own (%s).", strings.Join(own, l.Semicolon())))
	}
	for _, key := range slices.Sorted(maps.Keys(s.Filter)) {
		sentences = append(sentences, l.Say("Only a part of the experiment is reported (%s).", s.Setting(key, strings.Join(s.Filter[key], ", "))))
	}
	if until := s.Set.Until; until != nil {
		sentences = append(sentences, l.Say(
			"Repetitions were added, from %d to at most %d, with the aim of bringing the interval of “%s” within ±%.3g%% of the median.",
			until.Min, until.Max, wording.UntilTitle(until), 100*until.Within))
	}
	for _, point := range s.Points {
		present, live := study.Typical(point.Groups, "present_at_start"), study.Typical(point.Groups, "live_nodes")
		if nodes := point.Settings.Nodes; point.OnTrace() && min(present, live+0.5) < float64(nodes) {
			sentences = study.AppendNew(sentences, l.Say(
				"Of the %d nodes of the trace, %.0f are present at the start and %.1f on average.", nodes, present, live))
		}
	}
	return wording.Words(sentences...)
}

func (c *chapter) tools() document.Paragraph {
	all := study.RunsOf(c.groups)
	if len(all) == 0 {
		return nil
	}
	versions := func(of func(results.Versions) string) string {
		var found []string
		for _, run := range all {
			if version := of(run.Record.Versions); version != "" {
				found = study.AppendNew(found, version)
			}
		}
		return c.Lang.List(found)
	}
	short := func(digest string) string { return digest[:min(len(digest), 12)] }
	tools := document.Plain(c.Lang.Say("The runs were made by electsim %s (SHA-256 %s)",
		versions(func(v results.Versions) string { return v.Electsim }),
		versions(func(v results.Versions) string { return short(v.Executable) })))
	if ns3 := versions(func(v results.Versions) string { return v.NS3 }); ns3 != "" {
		tools = append(tools, c.citing(c.Lang.Say(" with ns-3 %s", ns3), ns3Source))
	}
	if program := versions(func(v results.Versions) string { return short(v.NS3Program) }); program != "" {
		tools = append(tools, document.Span{Text: c.Lang.Say(", whose radio a separate program set up (SHA-256 %s)", program)})
	}
	if mininet := versions(func(v results.Versions) string { return v.MininetWiFi }); mininet != "" {
		tools = append(tools, document.Span{Text: c.Lang.Say(" with Mininet-WiFi %s", mininet)})
	}
	return append(tools, document.Span{Text: "."})
}

func (c *chapter) anyStudy(holds func(*wording.Study) bool) bool {
	return slices.ContainsFunc(c.studies, holds)
}

func (c *chapter) statistics() document.Paragraph {
	l := c.Lang
	var estimates []string
	if c.anyStudy(func(s *wording.Study) bool { return s.Statistic != study.Mean }) {
		estimates = append(estimates, l.Say("A median has a confidence interval of at least 95%% from the order statistics, "+
			"which assumes no distribution. A run that never reaches a finish line counts as later than any that does."))
	}
	if c.anyStudy(func(s *wording.Study) bool { return s.Statistic == study.Mean }) {
		estimates = append(estimates, l.Say("A mean has a 95%% confidence interval (Student's t, cut to the values that are "+
			"possible), and covers only the runs that finished."))
	}
	paragraph := document.Plain(wording.Words(estimates...))
	if !c.anyStudy(func(s *wording.Study) bool { return s.Baseline != "" || len(s.Axes) > 0 }) {
		return paragraph
	}
	return append(paragraph,
		c.citing(" "+l.Say("A comparison with the baseline, or between the two ends of a curve, pairs the runs of each world "+
			"and uses Wilcoxon's two-sided signed-rank test"), wilcoxonSource),
		c.citing(l.Say(": zero differences are dropped, ties share their rank, an unfinished run differs from a finished one "+
			"by more than any two that finished, and p is exact up to %d pairs. Holm's correction", stats.ExactPairs), holmSource),
		document.Span{Text: l.Say(" covers all comparisons of one metric in a study, at a level of 5%%. " +
			"The text states a difference only where this test finds one.")})
}
