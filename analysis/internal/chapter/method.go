package chapter

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/table"
	"electsim/internal/units"
)

// mostSpelt is how many variants of a setting the prose spells out. More are left to the table.
const mostSpelt = 3

// method says what was run and how it was judged, from the runs' own records.
func (c *chapter) method(parameters *table.Table) []document.Paragraph {
	world := slices.Concat(
		c.sentence(c.networkPhrase, lang.Text("The nodes %s.")),
		c.sentence(c.radioPhrase, lang.Text("Messages travel %s.")),
		c.sentence(c.timePhrase, lang.Text("A run lasts %s.")),
		c.faults(),
	)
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

// sentence completes a sentence with what holds at each point, unless that varies too much for prose.
func (c *chapter) sentence(phrase func(*study.Point) string, frame lang.Message) document.Paragraph {
	var variants []string
	for _, point := range c.Points {
		variants = study.AppendNew(variants, phrase(point))
	}
	if len(variants) > mostSpelt {
		return nil
	}
	return document.Plain(c.Lang.Say(frame.Format, strings.Join(variants, c.Lang.Say("; or "))) + " ")
}

func (c *chapter) seconds(d units.Duration) string {
	return c.Lang.Exact(d.Std().Seconds()) + "\u00a0s"
}

func (c *chapter) networkPhrase(point *study.Point) string {
	s, m := point.Settings, point.Settings.Mobility
	switch {
	case m == nil && s.Topology != nil && s.Topology.Shape != "":
		return c.Lang.Say("are joined by given links (shape: %s)", s.Topology.Shape)
	case m == nil:
		return c.Lang.Say("are joined by given links")
	case len(m.Trace) > 0:
		return c.Lang.Say("follow the trace %s from its time %s", c.traceName(point), c.seconds(m.Offset))
	}
	phrase := c.Lang.Say("move by the %s model", m.Model)
	if m.Model == "static" {
		phrase = c.Lang.Say("stand still")
	}
	if len(m.Area) >= 2 {
		phrase += c.Lang.Say(" on %s × %s\u00a0m", c.Lang.Exact(m.Area[0]), c.Lang.Exact(m.Area[1]))
	}
	if speed := m.Speed; speed != nil && speed[0] == speed[1] {
		phrase += c.Lang.Say(" at %s\u00a0m/s", c.Lang.Exact(speed[0]))
	} else if speed != nil {
		phrase += c.Lang.Say(" at %s to %s\u00a0m/s", c.Lang.Exact(speed[0]), c.Lang.Exact(speed[1]))
	}
	if m.Pause > 0 {
		phrase += c.Lang.Say(", with pauses of %s", c.seconds(m.Pause))
	}
	if m.Connected {
		phrase += c.Lang.Say(", and are connected when the algorithms start")
	}
	return phrase
}

// traceName is the one that the tables use.
func (c *chapter) traceName(point *study.Point) string {
	if k := slices.Index(c.Set.SweptKeys, "mobility"); k >= 0 {
		return point.Labels[k]
	}
	return cmp.Or(point.Settings.Mobility.Label, path.Base(point.Settings.Mobility.Trace[0]))
}

func (c *chapter) radioPhrase(point *study.Point) string {
	s := point.Settings
	phrase := c.Lang.Say("by IEEE %s in ad hoc mode", s.Radio.Model)
	if s.Radio.Ideal() {
		phrase = c.Lang.Say("over an ideal radio without collisions")
	}
	if s.Mobility != nil {
		phrase += c.Lang.Say(", with a range of %s\u00a0m", c.Lang.Exact(s.Radio.Range))
	}
	if s.Radio.Fading != "" && s.Radio.Fading != "none" {
		phrase += c.Lang.Say(", under %s fading", s.Radio.Fading)
	}
	if s.Radio.Shadowing > 0 {
		phrase += c.Lang.Say(", under %s\u00a0dB of shadowing", c.Lang.Exact(s.Radio.Shadowing))
	}
	if s.Radio.Loss > 0 {
		phrase += c.Lang.Say(", and each reception is lost with an extra probability of %s", c.Lang.Exact(s.Radio.Loss))
	}
	return phrase
}

func (c *chapter) timePhrase(point *study.Point) string {
	s := point.Settings
	return c.Lang.Say("%s of simulated time, in which the algorithms start at %s and the measured period at %s",
		c.seconds(s.Duration), c.seconds(s.Start), c.seconds(max(s.Start, s.Warmup)))
}

func (c *chapter) faults() document.Paragraph {
	if !slices.ContainsFunc(c.Points, func(p *study.Point) bool { return len(p.Settings.Faults) > 0 }) {
		return nil
	}
	return document.Plain(c.Lang.Say("Scripted faults strike during the runs. "))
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
