package estimate

import (
	"cmp"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/internal/describe"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// Caveat says why some results may mislead. Its Message has a code and no language yet.
type Caveat struct {
	lang.Message
	// Points and Metrics are those that it applies to. Nil stands for all.
	Points  []*Point
	Metrics []metrics.Metric
	// Voids means that no winner is named there.
	Voids bool
	// InFigures is false for what a figure shows by itself, or does not depend on.
	InFigures bool
}

// Concerns reports whether the caveat applies to one of these groups by one of these metrics.
func (c Caveat) Concerns(groups []*Group, shown []metrics.Metric) bool {
	atPoint := func(group *Group) bool { return slices.Contains(c.Points, group.Point) }
	named := func(metric metrics.Metric) bool { return metrics.Among(c.Metrics, metric.Name) }
	return (c.Points == nil || slices.ContainsFunc(groups, atPoint)) &&
		(c.Metrics == nil || slices.ContainsFunc(shown, named))
}

// mostQuoted is how many different warnings or causes of failure are spelt out.
const mostQuoted = 3

// caveatsOnRuns finds the caveats that void nothing.
func (s *Study) caveatsOnRuns() []Caveat {
	all := RunsOf(s.Groups)
	var caveats []Caveat
	for _, warning := range slices.Concat(s.Table.Warnings, []lang.Message{failures(all), s.sharedMotion(), lag(all)}) {
		caveats = append(caveats, Caveat{Message: warning, InFigures: true})
	}
	caveats = slices.Concat(caveats, []Caveat{s.nominalGraph()}, s.cannotSurvive(), s.unfinished(), s.skewed(),
		s.tooFewRuns(), []Caveat{s.briefAgreement(), s.partitioned(), s.stoppedAtMax(), s.stillAdding()},
		[]Caveat{{Message: runWarnings(all)}})
	return lists.Filter(caveats, func(c Caveat) bool { return !c.IsZero() })
}

// firstFew lists the first of some texts, and counts the others.
func firstFew(texts []lang.Message) lang.Message {
	listed := texts[0]
	for _, text := range texts[1:min(len(texts), mostQuoted)] {
		listed = lang.Text("%s; %s", listed, text)
	}
	if len(texts) > mostQuoted {
		return lang.Text("%s; and %d more", listed, len(texts)-mostQuoted)
	}
	return listed
}

func failures(all []*runs.Run) lang.Message {
	failed := lists.Filter(all, func(run *runs.Run) bool { return !run.OK() })
	if failed == nil {
		return lang.Message{}
	}
	causes := lists.Distinct(failed, func(run *runs.Run) string { return run.Algorithm + ", " + run.Record.Outcome })
	return lang.Warning("failed-runs",
		"%d of %d runs failed (%s). Where the algorithm was at fault, they count as unfinished and not converged.",
		len(failed), len(all), firstFew(lists.Map(causes, lang.Verbatim)))
}

// unfinished has a caveat for each set of metrics that the same runs left unfinished.
func (s *Study) unfinished() []Caveat {
	var caveats []Caveat
	for _, metric := range s.Table.Metrics {
		var counts lang.List
		for _, own := range ByAlgorithm(s.Groups) {
			never, all := 0, 0
			for _, group := range own {
				never, all = never+group.Results[metric.Name].Unfinished, all+group.Results[metric.Name].Median.N
			}
			if never > 0 && metric.Better == metrics.Lower {
				counts = append(counts, lang.Text("%d runs of %d for %s", never, all, own[0].Name()))
			}
		}
		if counts == nil {
			continue
		}
		text := lang.Warning("unfinished",
			"A finish line was never reached in %s. Such a run counts as worse than any other.", counts)
		if s.Statistic == options.Mean {
			text = lang.Warning("unfinished", "A finish line was never reached in %s. "+
				"The means leave those runs out, which flatters; the tests count them as the worst.", counts)
		}
		caveats = addFor(caveats, text, metric)
	}
	return caveats
}

// addFor makes the caveat with this text apply to one more metric.
func addFor(caveats []Caveat, text lang.Message, metric metrics.Metric) []Caveat {
	i := slices.IndexFunc(caveats, func(c Caveat) bool { return c.String() == text.String() })
	if i < 0 {
		i, caveats = len(caveats), append(caveats, Caveat{Message: text})
	}
	caveats[i].Metrics = metrics.Union(caveats[i].Metrics, metric)
	return caveats
}

func (s *Study) skewed() []Caveat {
	var caveats []Caveat
	for _, metric := range s.Table.Metrics {
		isSkewed := func(group *Group) bool { return stats.Skewed(lists.Filter(group.Values(metric.Name), isFinite)) }
		if s.Statistic == options.Mean && !metric.Flag && slices.ContainsFunc(s.Groups, isSkewed) {
			caveats = addFor(caveats, lang.Warning("skewed", "Some samples are skewed: a few runs move the mean, "+
				"and its interval holds less often than 95%%. Medians suit them better."), metric)
		}
	}
	return caveats
}

func (s *Study) tooFewRuns() []Caveat {
	var caveats []Caveat
	for _, metric := range lists.Filter(s.Table.Metrics, func(metric metrics.Metric) bool { return !metric.Flag }) {
		lacking := false
		for _, group := range s.Groups {
			result := group.Results[metric.Name]
			for _, c := range result.Against {
				lacking = lacking || c.Verdict == TooFewRuns
			}
			if result.N > 0 && !result.HasInterval() {
				caveats = addFor(caveats,
					lang.Warning("too-few-runs", "A value with no interval comes from too few runs to give one."), metric)
			}
		}
		if lacking {
			caveats = addFor(caveats, TooFewRunsFor(s.RepetitionsNeeded()), metric)
		}
	}
	return caveats
}

// RepetitionsNeeded is how many it takes for every test of the study to be able to succeed, or 0 if it has none.
func (s *Study) RepetitionsNeeded() int {
	withBaseline, others := 0, 0
	for _, contest := range s.Contests {
		rivals := len(contest.Groups)
		if contest.Baseline != nil {
			rivals--
			withBaseline += rivals
		}
		others += rivals * (rivals - 1) / 2
	}
	if withBaseline+others == 0 {
		return 0
	}
	return stats.PairsToPass(max(withBaseline, others))
}

// TooFewRunsFor is the caveat for tests that need so many repetitions and have fewer.
func TooFewRunsFor(needed int) lang.Message {
	return lang.Warning("too-few-runs",
		"There are too few runs to tell: even a clear difference needs %d repetitions to be significant.", needed)
}

// briefAgreement warns when a quarter of some group's runs lose their first agreement at once.
func (s *Study) briefAgreement() Caveat {
	brief := func(all []*runs.Run) int {
		return len(lists.Filter(all, func(r *runs.Run) bool { return r.Values["agreed_lasting_s"] > r.Values["agreed_s"] }))
	}
	if !slices.ContainsFunc(s.Groups, func(g *Group) bool { return g.Runs != nil && 4*brief(g.Runs) >= len(g.Runs) }) {
		return Caveat{}
	}
	all := RunsOf(s.Groups)
	return Caveat{
		Message: lang.Warning("agreement-touched", "The first agreement did not last in %d runs of %d.", brief(all),
			len(all)),
		Metrics: metrics.Named("agreed_s", "agreed_messages", "agreed_frames"),
	}
}

func (s *Study) partitioned() Caveat {
	points := lists.Filter(s.Points, func(point *Point) bool {
		return components(point.Groups) >= 2 && !nobodyLinked(point) && !fewPresent(point) && !mostlyIsolated(point)
	})
	if points == nil {
		return Caveat{}
	}
	most := slices.Max(lists.Map(points, func(point *Point) float64 { return components(point.Groups) }))
	return Caveat{
		Message: lang.Warning("partitioned", "The first election ends with the network in several components "+
			"(a median of up to %.0f), each with its own leader.", most),
		Points:  points,
		Metrics: lists.Filter(s.Table.Metrics, func(m metrics.Metric) bool { return ofFirstElection(m) && !m.Flag }),
	}
}

func (s *Study) stoppedAtMax() Caveat {
	points := lists.Filter(s.Points, func(point *Point) bool { return point.Stopped == results.StoppedAtMax })
	until := s.Table.Until
	if until == nil || points == nil {
		return Caveat{}
	}
	return Caveat{Points: points, Message: lang.Warning("stopped-at-max",
		"Repetitions stopped at their maximum of %d, before the interval of “%s” was within ±%.3g%% of the median.",
		until.Max, UntilTitle(until), 100*until.Within)}
}

// stillAdding is for a report that is made before `until` has ended.
func (s *Study) stillAdding() Caveat {
	points := lists.Filter(s.Points, func(point *Point) bool { return point.Stopped == "" })
	until := s.Table.Until
	if until == nil || points == nil || len(s.Table.Runs) == 0 {
		return Caveat{}
	}
	return Caveat{Points: points, Message: lang.Warning("until-unfinished",
		"Repetitions were still being added, to bring the interval of “%s” within ±%.3g%% of the median. "+
			"The same command goes on from here.", UntilTitle(until), 100*until.Within)}
}

// UntilTitle names the metric that decides the number of repetitions.
func UntilTitle(until *scenario.Until) lang.Message {
	if metric, known := metrics.Lookup(until.Metric); known {
		return metric.Title
	}
	return lang.Verbatim(until.Metric)
}

func (s *Study) nominalGraph() Caveat {
	points := lists.Filter(s.Points, func(point *Point) bool {
		return slices.ContainsFunc(RunsOf(point.Groups), func(run *runs.Run) bool { return run.Record.Nominal })
	})
	if points == nil {
		return Caveat{}
	}
	return Caveat{
		Message: lang.Warning("nominal-graph",
			"The true graph is only nominal: on this radio, nodes within range may not hear each other, and others may."),
		Points: points, InFigures: true,
		Metrics: lists.Filter(s.Table.Metrics, func(metric metrics.Metric) bool { return metric.TrueGraph }),
	}
}

func (s *Study) sharedMotion() lang.Message {
	repeats := func(g *Group) bool { return g.Point.Settings.Mobility.RepeatsMotion(g.Planned()) }
	if !slices.ContainsFunc(s.Groups, repeats) {
		return lang.Message{}
	}
	return lang.Warning("shared-motion",
		"Repetitions on one trace share its motion, so their intervals hold for that trace alone.")
}

func lag(all []*runs.Run) lang.Message {
	lagged := lists.Filter(all, func(run *runs.Run) bool { return run.Record.Lag != nil })
	if lagged == nil {
		return lang.Message{}
	}
	var usual, worst, limit float64
	for _, run := range lagged {
		usual, worst = max(usual, run.Record.Lag.Percentile99), max(worst, run.Record.Lag.Max)
		limit = max(limit, run.Record.Settings.Radio.LagLimit().Seconds())
	}
	return lang.Warning("not-repeatable",
		"These runs follow the wall clock and do not repeat byte for byte. "+
			"Their lag reached %.1f\u00a0ms at the 99th percentile and %.1f\u00a0ms at worst; the limit is %g\u00a0ms.",
		1000*usual, 1000*worst, 1000*limit)
}

func (s *Study) cannotSurvive() []Caveat {
	var texts []lang.Message
	for _, group := range s.Groups {
		exposure := describe.Exposure{
			Settings:   group.Point.Settings.For(group.Choice),
			Departures: slices.ContainsFunc(group.Runs, func(run *runs.Run) bool { return run.Details.Departures }),
		}
		texts = append(texts, describe.Caveats(group.Declared, group.Name(), group.Params, exposure)...)
	}
	return lists.Map(lists.GroupBy(texts, lang.Message.String), func(same []lang.Message) Caveat {
		return Caveat{Message: same[0]}
	})
}

// runWarnings quotes the warnings that most runs carry.
func runWarnings(all []*runs.Run) lang.Message {
	warnings := slices.Concat(lists.Map(all, func(run *runs.Run) []lang.Message { return run.Record.Warnings })...)
	if len(warnings) == 0 {
		return lang.Message{}
	}
	alike := lists.GroupBy(warnings, lang.Message.String)
	slices.SortStableFunc(alike, func(a, b []lang.Message) int { return cmp.Compare(len(b), len(a)) })
	return lang.Warning("run-warning", "The runs themselves warn: %s.",
		firstFew(lists.Map(alike, func(same []lang.Message) lang.Message {
			return lang.Text("%s (%s)", same[0], lang.Text("%d runs", len(same)))
		})))
}
