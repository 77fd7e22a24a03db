package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/internal/describe"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// mostQuoted is how many different warnings or causes of failure are spelt out.
const mostQuoted = 3

// Caveats says why these groups' results for these metrics may mislead. A table has them all.
func (s *Study) Caveats(groups []*study.Group, shown []metrics.Metric) []lang.Message {
	return withoutEmpty(slices.Concat(s.FigureCaveats(groups, shown), s.cannotSurvive(groups), []lang.Message{
		s.unfinished(groups, shown), s.touched(groups, shown), s.partitioned(groups, shown), s.skewed(groups, shown),
		s.tooFewRuns(groups, shown), noInterval(s.Study, groups, shown), s.stoppedAtMax(groups), s.runWarnings(groups),
	}))
}

// FigureCaveats are those that a figure does not show by itself.
func (s *Study) FigureCaveats(groups []*study.Group, shown []metrics.Metric) []lang.Message {
	caveats := slices.Concat(s.Set.Warnings, Distinct(s.Set.Caveats))
	for _, d := range s.doubts {
		if slices.ContainsFunc(groups, func(group *study.Group) bool { return slices.Contains(d.points, group.Point) }) {
			caveats = append(caveats, d.Message)
		}
	}
	return withoutEmpty(append(caveats, s.failures(groups), nominal(groups, shown), sharedMotion(groups), notRepeatable(groups)))
}

// Brief words caveats for the room under a table or a figure. Of many with one code, it counts the later ones.
func (s *Study) Brief(caveats []lang.Message) []string {
	var texts []string
	for _, alike := range study.Split(caveats, func(caveat lang.Message) string { return caveat.Code }) {
		for i, caveat := range alike {
			if i == mostQuoted && len(alike) > mostQuoted+1 {
				texts = append(texts, s.Lang.Say("%d more warnings are listed in warnings.csv.", len(alike)-i))
				break
			}
			texts = append(texts, caveat.In(s.Lang))
		}
	}
	return texts
}

func withoutEmpty(caveats []lang.Message) []lang.Message {
	return slices.DeleteFunc(caveats, lang.Message.IsZero)
}

func (s *Study) failures(groups []*study.Group) lang.Message {
	all, failed := study.RunsOf(groups), 0
	var causes []string
	for _, run := range all {
		if !run.OK() {
			failed++
			causes = study.AppendNew(causes, run.Algorithm+", "+run.Record.Outcome)
		}
	}
	if failed == 0 {
		return lang.Message{}
	}
	return lang.Warning("failed-runs",
		"%d of %d runs failed (%s). They count as not converged, and as unfinished where the algorithm was at fault.",
		failed, len(all), s.Lang.Some(causes, mostQuoted))
}

// tally words, for each algorithm that has some, in how many of its runs something holds.
func (s *Study) tally(groups []*study.Group, holds func(*runs.Run) bool) string {
	var parts []string
	for _, own := range study.ByLabel(groups) {
		all, count := study.RunsOf(own), 0
		for _, run := range all {
			if holds(run) {
				count++
			}
		}
		if count > 0 {
			parts = append(parts, s.Lang.Say("%d runs of %d for %s", count, len(all), own[0].Label))
		}
	}
	return s.Lang.List(parts)
}

func (s *Study) unfinished(groups []*study.Group, shown []metrics.Metric) lang.Message {
	tally := s.tally(groups, func(run *runs.Run) bool {
		return slices.ContainsFunc(shown, func(metric metrics.Metric) bool {
			value, _ := run.Value(metric)
			return math.IsInf(value, 1) && metric.Better == metrics.Lower
		})
	})
	switch {
	case tally == "":
		return lang.Message{}
	case s.Statistic == study.Mean:
		return lang.Warning("unfinished",
			"A finish line was never reached in %s. The means leave those runs out, which flatters; the tests count them as the worst.", tally)
	}
	return lang.Warning("unfinished", "A finish line was never reached in %s. Such a run counts as worse than any other.", tally)
}

// touched warns when a quarter of some group's runs lose their first agreement at once.
func (s *Study) touched(groups []*study.Group, shown []metrics.Metric) lang.Message {
	lastingAgreement := study.Lookup("agreed_lasting_s")[0]
	brief := func(run *runs.Run) bool {
		first, agreed := run.Metrics["agreed_s"]
		lasting, applies := run.Value(lastingAgreement)
		return agreed && applies && lasting > first
	}
	often := func(group *study.Group) bool {
		others := slices.DeleteFunc(slices.Clone(group.Runs), brief)
		return len(group.Runs) > 0 && 4*len(others) <= 3*len(group.Runs)
	}
	if !study.Among(shown, "agreed_s") && !study.Among(shown, "agreed_messages") || !slices.ContainsFunc(groups, often) {
		return lang.Message{}
	}
	all := study.RunsOf(groups)
	return lang.Warning("agreement-touched", "The first agreement did not last in %d runs of %d.",
		len(all)-len(slices.DeleteFunc(slices.Clone(all), brief)), len(all))
}

func (s *Study) partitioned(groups []*study.Group, shown []metrics.Metric) lang.Message {
	most := 0.0
	var points []*study.Point
	for _, point := range study.PointsOf(groups) {
		if count := components(point.Groups); count >= 2 && !s.Voided(point, study.Lookup(study.Converged)[0]) {
			most, points = max(most, count), append(points, point)
		}
	}
	if points == nil || !slices.ContainsFunc(shown, func(m metrics.Metric) bool { return ofFirstElection(m) && !m.Flag }) {
		return lang.Message{}
	}
	return s.located(lang.Warning("partitioned",
		"The first election ends with the network in several components (a median of up to %.0f), each with its own leader.", most), points)
}

func (s *Study) skewed(groups []*study.Group, shown []metrics.Metric) lang.Message {
	var titles lang.List
	for _, metric := range shown {
		isSkewed := func(group *study.Group) bool { return stats.Skewed(group.Finished(metric.Name)) }
		if s.Statistic == study.Mean && !metric.Flag && slices.ContainsFunc(groups, isSkewed) {
			titles = append(titles, lang.Text("“%s”", metric.Title))
		}
	}
	if titles == nil {
		return lang.Message{}
	}
	return lang.Warning("skewed",
		"Some samples of %s are skewed: a few runs move the mean, and its interval holds less often than 95%%. Medians suit them better.", titles)
}

func (s *Study) tooFewRuns(groups []*study.Group, shown []metrics.Metric) lang.Message {
	needed := 0
	for _, metric := range shown {
		tests := 0
		for _, group := range s.Groups {
			if c := group.Results[metric.Name].Versus; c != nil && c.Pairs() > 0 {
				tests++
			}
		}
		for _, group := range groups {
			if c := group.Results[metric.Name].Versus; c != nil && c.Verdict == study.TooFewRuns && !metric.Flag {
				needed = max(needed, stats.PairsToPass(tests))
			}
		}
	}
	return TooFewRuns(needed)
}

// TooFewRuns is the caveat for tests that need so many pairs and have fewer. For 0 it is empty.
func TooFewRuns(needed int) lang.Message {
	if needed == 0 {
		return lang.Message{}
	}
	return lang.Warning("too-few-runs",
		"There are too few runs to tell: even a clear difference needs %d repetitions to be significant.", needed)
}

func noInterval(s *study.Study, groups []*study.Group, shown []metrics.Metric) lang.Message {
	for _, group := range groups {
		for _, metric := range shown {
			if e := s.Shown(group.Results[metric.Name]); !metric.Flag && e.N > 0 && !e.HasInterval() {
				return lang.Warning("too-few-runs", "A value with no interval comes from too few runs to give one.")
			}
		}
	}
	return lang.Message{}
}

func (s *Study) stoppedAtMax(groups []*study.Group) lang.Message {
	points := slices.DeleteFunc(study.PointsOf(groups), func(p *study.Point) bool { return p.Stopped != results.StoppedAtMax })
	until := s.Set.Until
	if until == nil || len(points) == 0 {
		return lang.Message{}
	}
	return s.located(lang.Warning("stopped-at-max",
		"Repetitions stopped at their maximum of %d, before the interval of “%s” was within ±%.3g%% of the median.",
		until.Max, UntilTitle(until), 100*until.Within), points)
}

// UntilTitle names the metric that decides the number of repetitions.
func UntilTitle(until *scenario.Until) lang.Message {
	if metric, known := metrics.Lookup(until.Metric); known {
		return metric.Title
	}
	return lang.Verbatim(until.Metric)
}

func nominal(groups []*study.Group, shown []metrics.Metric) lang.Message {
	if !slices.ContainsFunc(shown, func(metric metrics.Metric) bool { return metric.TrueGraph }) ||
		!slices.ContainsFunc(study.RunsOf(groups), func(run *runs.Run) bool { return run.Record.Nominal }) {
		return lang.Message{}
	}
	return lang.Warning("nominal-graph",
		"The true graph is only nominal: on this radio, nodes within range may not hear each other, and others may.")
}

func sharedMotion(groups []*study.Group) lang.Message {
	if !slices.ContainsFunc(groups, func(g *study.Group) bool { return g.Point.OnTrace() && g.Planned() > 1 }) {
		return lang.Message{}
	}
	return lang.Warning("shared-motion", "Repetitions on one trace share its motion, so their intervals hold for that trace alone.")
}

func notRepeatable(groups []*study.Group) lang.Message {
	var lagged bool
	var usual, worst, limit float64
	for _, run := range study.RunsOf(groups) {
		if lag := run.Record.Lag; lag != nil {
			lagged, limit = true, max(limit, run.Record.Settings.Radio.LagLimit().Seconds())
			usual, worst = max(usual, lag.Percentile99), max(worst, lag.Max)
		}
	}
	if !lagged {
		return lang.Message{}
	}
	return lang.Warning("not-repeatable",
		"These runs follow the wall clock and do not repeat byte for byte. "+
			"Their lag reached %.1f\u00a0ms at the 99th percentile and %.1f\u00a0ms at worst; the limit is %g\u00a0ms.",
		1000*usual, 1000*worst, 1000*limit)
}

func (s *Study) cannotSurvive(groups []*study.Group) []lang.Message {
	var all []lang.Message
	for _, group := range groups {
		settings := group.Point.Settings.For(group.Choice)
		all = append(all, describe.Caveats(group.Declared, group.Label, group.Params, &settings)...)
	}
	return Distinct(all)
}

// Distinct drops the caveats that repeat an earlier one.
func Distinct(caveats []lang.Message) []lang.Message {
	var distinct []lang.Message
	for _, same := range study.Split(caveats, lang.Message.String) {
		distinct = append(distinct, same[0])
	}
	return distinct
}

// runWarnings quotes the warnings that most runs carry.
func (s *Study) runWarnings(groups []*study.Group) lang.Message {
	var texts []string
	counts := map[string]int{}
	for _, run := range study.RunsOf(groups) {
		for i, warning := range run.Record.Warnings {
			if i < len(run.Record.Caveats) {
				warning = run.Record.Caveats[i].In(s.Lang)
			}
			texts = study.AppendNew(texts, warning)
			counts[warning]++
		}
	}
	if texts == nil {
		return lang.Message{}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	for i, text := range texts {
		texts[i] = fmt.Sprintf("%s (%s)", strings.TrimSuffix(text, "."), s.Lang.Say("%d runs", counts[text]))
	}
	return lang.Warning("run-warning", "The runs themselves warn: %s.", s.Lang.Some(texts, mostQuoted))
}
