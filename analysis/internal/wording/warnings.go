package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
)

// mostQuoted is how many different warnings or causes of failure are spelt out.
const mostQuoted = 3

// Warnings says why these groups' results for these metrics may mislead.
func (s *Study) Warnings(groups []*study.Group, shown []metrics.Metric) []string {
	warnings := s.SetWarnings()
	if len(warnings) > mostQuoted+1 {
		warnings = append(warnings[:mostQuoted], s.Lang.Say("%d more warnings are listed in report.md.", len(warnings)-mostQuoted))
	}
	return withoutEmpty(slices.Concat(warnings, s.Caveats(groups, shown), []string{s.tooFewRuns(groups, shown), s.runWarnings(study.RunsOf(groups))}))
}

// Caveats are the warnings that a figure's caption has room for.
func (s *Study) Caveats(groups []*study.Group, shown []metrics.Metric) []string {
	all := study.RunsOf(groups)
	return withoutEmpty([]string{s.failures(all), s.nominal(all, shown)})
}

// SetWarnings are those about the folders: missing runs, damaged logs, and differing versions or settings.
func (s *Study) SetWarnings() []string {
	var warnings []string
	for _, warning := range s.Set.Warnings {
		warnings = append(warnings, warning.In(s.Lang))
	}
	return warnings
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (s *Study) failures(all []*runs.Run) string {
	failed := 0
	var causes []string
	for _, run := range all {
		if !run.OK() {
			failed++
			causes = study.AppendNew(causes, run.Algorithm+", "+run.Record.Outcome)
		}
	}
	if failed == 0 {
		return ""
	}
	return s.Lang.Say("%d of %d runs failed (%s). They count as not converged and give no value.",
		failed, len(all), s.Lang.Some(causes, mostQuoted))
}

// tooFewRuns warns where no outcome of the runs, however clear, could give an interval or pass a test.
func (s *Study) tooFewRuns(groups []*study.Group, shown []metrics.Metric) string {
	var noInterval, noTest bool
	needed := 0
	for _, metric := range shown {
		if study.IsVerdict(metric) {
			continue
		}
		tests, mostPairs := s.family(metric)
		enough := pairsToPass(tests)
		for _, group := range groups {
			result := group.Results[metric.Name]
			noInterval = noInterval || result.Shown.N > 0 && !result.Shown.HasInterval()
			if c := result.Versus; c != nil && c.Difference.N > 0 && (c.Difference.N < pairsToPass(1) || mostPairs < enough) {
				noTest, needed = true, max(needed, enough)
			}
		}
	}
	var sentences []string
	if noInterval {
		sentences = append(sentences, s.Lang.Say("A value with no interval comes from too few runs to give one."))
	}
	if noTest {
		sentences = append(sentences, s.Lang.Say(
			"Some comparisons have too few runs to tell: even a clear difference needs up to %d pairs to be significant.", needed))
	}
	return strings.Join(sentences, " ")
}

// family counts a metric's tests against the baseline, and the pairs of the largest.
func (s *Study) family(metric metrics.Metric) (tests, mostPairs int) {
	for _, group := range s.Groups {
		if c := group.Results[metric.Name].Versus; c != nil && c.Difference.N > 0 {
			tests, mostPairs = tests+1, max(mostPairs, c.Difference.N)
		}
	}
	return tests, mostPairs
}

// pairsToPass is the fewest pairs with which one of so many tests can survive Holm's correction.
func pairsToPass(tests int) int {
	pairs := 1
	for float64(tests)*stats.LeastP(pairs) >= stats.Alpha {
		pairs++
	}
	return pairs
}

func (s *Study) nominal(all []*runs.Run, shown []metrics.Metric) string {
	if !slices.ContainsFunc(shown, func(metric metrics.Metric) bool { return metric.TrueGraph }) ||
		!slices.ContainsFunc(all, func(run *runs.Run) bool { return run.Record.Nominal }) {
		return ""
	}
	return s.Lang.Say(
		"The true graph is only nominal: with fading, shadowing or your own ns-3 program, nodes within range may not hear each other, and others may.")
}

// runWarnings quotes the warnings that most runs carry.
func (s *Study) runWarnings(all []*runs.Run) string {
	var texts []string
	counts := map[string]int{}
	for _, run := range all {
		for _, warning := range run.Record.Warnings {
			if counts[warning]++; counts[warning] == 1 {
				texts = append(texts, warning)
			}
		}
	}
	if texts == nil {
		return ""
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	for i, text := range texts {
		texts[i] = fmt.Sprintf("%s (%s)", strings.TrimSuffix(text, "."), s.Lang.Say("%d runs", counts[text]))
	}
	return s.Lang.Some(texts, mostQuoted) + "."
}

// SharedMotion tells a caption's reader when repetitions replay one trace, or returns nothing.
func (s *Study) SharedMotion(groups []*study.Group) string {
	if !slices.ContainsFunc(groups, func(g *study.Group) bool { return g.Point.OnTrace() && g.Planned() > 1 }) {
		return ""
	}
	return s.Lang.Say("Repetitions on one trace share its motion, so their intervals hold for that trace alone.")
}
