package chapter

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
)

// findings are the sentences on one metric. Each follows from rows of comparisons.csv, summary.csv or trends.csv.
type findings struct {
	// comparisons sets the contenders against the baseline, and unfinished counts their runs that never finished.
	comparisons, unfinished string
	// course says how the medians go along the main axis, or what they are where there is nothing else to say.
	course string
	// lead names the metric, which course does not.
	lead string
}

func (f findings) brief() string { return cmp.Or(f.comparisons, f.lead+" "+f.course) }

func findingsOn(s *wording.Study, metric metrics.Metric) findings {
	f := findings{comparisons: comparisons(s, metric), unfinished: unfinished(s, metric), course: trends(s, metric), lead: s.Title(metric) + "."}
	switch {
	case f.comparisons != "" || f.course != "":
	case anyVoided(s, metric):
		f.comparisons = s.Lang.Say("Because of the warning, no conclusion is drawn on “%s”", s.Title(metric)) + "."
	default:
		f.course = levels(s, metric)
	}
	return f
}

// voided stands among verdicts where a caveat forbids naming a winner.
const voided study.Verdict = "voided"

func verdictOf(s *wording.Study, group *study.Group, metric metrics.Metric) study.Verdict {
	versus := group.Results[metric.Name].Versus
	switch {
	case versus == nil || versus.Verdict == "":
		return ""
	case s.Voided(group.Point, metric):
		return voided
	}
	return versus.Verdict
}

func anyVoided(s *wording.Study, metric metrics.Metric) bool {
	return slices.ContainsFunc(s.Points, func(point *study.Point) bool { return s.Voided(point, metric) })
}

func withVerdict(s *wording.Study, groups []*study.Group, metric metrics.Metric, wanted ...study.Verdict) []*study.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *study.Group) bool { return !slices.Contains(wanted, verdictOf(s, g, metric)) })
}

// faringAlike gathers the groups of the contenders that have the same outcome everywhere.
func faringAlike(s *wording.Study, groups []*study.Group, outcome func(own []*study.Group) string) [][]*study.Group {
	var alike [][]*study.Group
	for _, contenders := range study.Split(study.Split(groups, s.Contender), outcome) {
		alike = append(alike, slices.Concat(contenders...))
	}
	return alike
}

// mostPatterns is how many different outcomes of one metric the prose has room for.
const mostPatterns = 5

func comparisons(s *wording.Study, metric metrics.Metric) string {
	tested := withVerdict(s, s.Groups, metric, study.Lower, study.Higher, study.Undecided, study.TooFewRuns)
	patterns := faringAlike(s, tested, func(own []*study.Group) string {
		pattern := ""
		for _, group := range own {
			pattern += fmt.Sprint(s.Apart(group, s.Compare), verdictOf(s, group, metric))
		}
		return pattern
	})
	var sentences []string
	for _, groups := range patterns[:min(len(patterns), mostPatterns)] {
		sentences = append(sentences, comparison(s, groups, metric)...)
	}
	if len(patterns) > mostPatterns {
		sentences = append(sentences, s.Lang.Say("The table of tests has the other comparisons."))
	}
	if void := withVerdict(s, s.Groups, metric, voided); len(void) > 0 {
		sentences = append(sentences, wording.Words(
			s.Lang.Say("Because of the warning, no conclusion is drawn on “%s”", s.Title(metric)), where(s, void))+".")
	}
	return wording.Words(sentences...)
}

// where is empty for groups that cover everything.
func where(s *wording.Study, groups []*study.Group) string {
	if at := s.At(groups, s.Compare); at != s.At(s.Groups, s.Compare) {
		return at
	}
	return ""
}

// comparison words the tests of contenders that fare alike.
func comparison(s *wording.Study, groups []*study.Group, metric metrics.Metric) []string {
	l, subject, baseline := s.Lang, s.Contenders(groups...), s.BaselineName()
	var sentences []string
	firm := 0
	for _, verdict := range []study.Verdict{study.Lower, study.Higher} {
		found := withVerdict(s, groups, metric, verdict)
		if len(found) > 0 {
			sentences = append(sentences, wording.Words(difference(s, found, metric, verdict), doubt(s, found, metric)))
		}
		if len(restingOnUnfinished(found, metric)) < len(found) {
			firm++
		}
	}
	decided := len(sentences) > 0
	if firm == 2 {
		sentences = append(sentences, l.Say("The order thus reverses."))
	}
	undecided := withVerdict(s, groups, metric, study.Undecided)
	differs := func(g *study.Group) bool { c := g.Results[metric.Name].Versus; return c.Ties < c.Pairs() }
	switch {
	case len(undecided) == 0 || decided:
	case !slices.ContainsFunc(undecided, differs):
		sentences = append(sentences, wording.Words(
			l.Say("On “%s”, every world gave %s the same value as %s", s.Title(metric), subject, baseline), where(s, undecided))+".")
	default:
		sentences = append(sentences, wording.Words(
			l.Say("On “%s”, the test does not tell %s from %s", s.Title(metric), subject, baseline), where(s, undecided))+".")
	}
	if few := withVerdict(s, groups, metric, study.TooFewRuns); len(few) > 0 {
		sentences = append(sentences, wording.Words(
			l.Say("On “%s”, there are too few runs to compare %s with %s", s.Title(metric), subject, baseline), where(s, few))+".")
	}
	return sentences
}

func restingOnUnfinished(groups []*study.Group, metric metrics.Metric) []*study.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *study.Group) bool { return !g.Results[metric.Name].Versus.RestsOnUnfinished() })
}

// doubt qualifies a claim that a longer run could overturn.
func doubt(s *wording.Study, groups []*study.Group, metric metrics.Metric) string {
	switch resting := restingOnUnfinished(groups, metric); len(resting) {
	case 0:
		return ""
	case len(groups):
		return s.Lang.Say("That rests on the unfinished runs: in the worlds where both finished, the means go the other way.")
	default:
		return s.Lang.Say("For %s, that rests on the unfinished runs: in the worlds where both finished, the means go the other way.",
			wording.Words(s.Contenders(resting...), s.At(resting, s.Compare)))
	}
}

// A deed takes the number of contenders, their names and the baseline's.
type deeds struct{ lower, higher lang.Message }

var (
	sooner = deeds{lang.Text("%[2]s agreed sooner than %[3]s"), lang.Text("%[2]s agreed later than %[3]s")}
	stable = deeds{
		lang.Text("%[2]s spent less time without the right leader than %[3]s"),
		lang.Text("%[2]s spent more time without the right leader than %[3]s"),
	}
	deedsByMetric = map[string]deeds{
		"agreed_s": sooner, "instability": stable, "steady_instability": stable,
		"agreed_messages": {
			lang.Text("%[2]s needed fewer messages to agree than %[3]s"), lang.Text("%[2]s needed more messages to agree than %[3]s"),
		},
		"unique_s":    {lang.Text("%[2]s had one leader sooner than %[3]s"), lang.Text("%[2]s had one leader later than %[3]s")},
		"converged_s": {lang.Text("%[2]s converged sooner than %[3]s"), lang.Text("%[2]s converged later than %[3]s")},
		"messages":    {lang.Text("%[2]s sent fewer messages in all than %[3]s"), lang.Text("%[2]s sent more messages in all than %[3]s")},
		"message_rate": {
			lang.Text("%[2]s sent fewer messages a second than %[3]s"), lang.Text("%[2]s sent more messages a second than %[3]s"),
		},
		"recovery_s": {lang.Text("%[2]s recovered sooner than %[3]s"), lang.Text("%[2]s recovered later than %[3]s")},
		"first_death_s": {
			lang.Text("%[2]s lost a first battery sooner than %[3]s"), lang.Text("%[2]s lost a first battery later than %[3]s"),
		},
	}
	anyDeeds = deeds{lang.Text("%[2]s scored lower than %[3]s on “%[4]s”"), lang.Text("%[2]s scored higher than %[3]s on “%[4]s”")}
)

// claim says that these groups' contenders are lower or higher than the baseline, and where.
func claim(s *wording.Study, groups []*study.Group, metric metrics.Metric, verdict study.Verdict) string {
	both, known := deedsByMetric[metric.Name]
	if !known {
		both = anyDeeds
	}
	deed := both.lower
	if verdict == study.Higher {
		deed = both.higher
	}
	contenders := len(study.Split(groups, s.Contender))
	return wording.Words(s.Lang.Say(deed.Format, contenders, s.Contenders(groups...), s.BaselineName(), s.Title(metric)), s.At(groups, s.Compare))
}

// difference is a claim with its evidence: how often it held, and by how much.
func difference(s *wording.Study, groups []*study.Group, metric metrics.Metric, verdict study.Verdict) string {
	l := s.Lang
	var counts, pairs, percents []float64
	var minority, mostlyTies bool
	for _, group := range groups {
		c := group.Results[metric.Name].Versus
		agree, disagree := c.Wins, c.Losses
		if verdict == study.Higher {
			agree, disagree = disagree, agree
		}
		minority = minority || agree <= disagree
		mostlyTies = mostlyTies || 2*c.Ties >= c.Pairs()
		counts, pairs = append(counts, float64(agree)), append(pairs, float64(c.Pairs()))
		percents = append(percents, math.Round(100*float64(agree)/float64(c.Pairs())))
	}
	often := l.Say("in %s worlds of %s", spanOf(l, counts), spanOf(l, pairs))
	if slices.Min(pairs) != slices.Max(pairs) {
		often = l.Say("in %s%% of the worlds", spanOf(l, percents))
	}
	text := s.Sentence(claim(s, groups, metric, verdict))
	if s.At(groups, s.Compare) != "" {
		text += ","
	}
	text += " " + often + size(s, groups, metric, verdict) + "."
	if mostlyTies {
		text += " " + l.Say("Many worlds give both the same value.")
	}
	if minority {
		text += " " + l.Say("Where that is no majority, the verdict comes from the size of the differences.")
	}
	return text
}

func spanOf(l lang.Lang, values []float64) string {
	return wording.Span(l, l.Exact(slices.Min(values)), l.Exact(slices.Max(values)))
}

// size gives the two medians of one comparison, or the range of the ratios of several. It starts with a comma.
func size(s *wording.Study, groups []*study.Group, metric metrics.Metric, verdict study.Verdict) string {
	l := s.Lang
	var factors []float64
	unbounded := false
	for _, group := range groups {
		c := group.Results[metric.Name].Versus
		small, large := c.Ours, c.Theirs
		if verdict == study.Higher {
			small, large = large, small
		}
		if math.IsInf(large, 1) {
			unbounded = true
		} else {
			factors = append(factors, large/small)
		}
	}
	by := ""
	// A median of 0, or one on the other side, has no factor that would be fair to the rest.
	if len(factors) > 0 && slices.Min(factors) > 1 && !math.IsInf(slices.Max(factors), 1) {
		by = factorWords(l, slices.Min(factors), slices.Max(factors), verdict)
	}
	switch {
	case len(groups) == 1:
		own, baseline := groups[0].Results[metric.Name], s.BaselineOf(groups[0]).Results[metric.Name]
		return wording.WithUnit(l.Say(", with a median of %s against %s",
			pairedMedian(s, own, own.Versus.Ours, metric), pairedMedian(s, baseline, own.Versus.Theirs, metric)), by)
	case by == "" && unbounded && metric.Better == metrics.Lower:
		return l.Say(", counting runs that never finished as the worst")
	case by == "":
		return ""
	case unbounded:
		return l.Say(", with a median %s where both medians are known", by)
	}
	return l.Say(", with a median %s", by)
}

// pairedMedian writes the median over the pairs, which is the table's unless some runs have no partner.
func pairedMedian(s *wording.Study, result *study.Result, median float64, metric metrics.Metric) string {
	e := result.Median
	if e.Value != median {
		e = stats.Median([]float64{median})
	}
	return s.Amount(e, metric, result.Horizon)
}

// factorWords uses percentages below a factor of 2.
func factorWords(l lang.Lang, least, most float64, verdict study.Verdict) string {
	span := func(of func(float64) float64, digits int) string {
		return wording.Span(l, l.Digits(of(least), digits), l.Digits(of(most), digits))
	}
	same := func(factor float64) float64 { return factor }
	digits := 2
	if least < 1.05 {
		digits = 3
	}
	switch {
	case most < 1.01:
		return l.Say("different by less than 1%%")
	case most < 2 && verdict == study.Lower:
		return l.Say("%s%% lower", span(func(factor float64) float64 { return 100 - 100/factor }, 1))
	case most < 2:
		return l.Say("%s%% higher", span(func(factor float64) float64 { return 100*factor - 100 }, 1))
	case verdict == study.Lower:
		return l.Say("%s times lower", span(same, digits))
	}
	return l.Say("%s times higher", span(same, digits))
}

// unfinished counts the runs that missed a finish line, once for all its metrics.
func unfinished(s *wording.Study, metric metrics.Metric) string {
	first := slices.IndexFunc(s.Main, func(other metrics.Metric) bool { return other.Finish == metric.Finish })
	if s.Main[first].Name != metric.Name || metric.Finish == metrics.SteadyState {
		return ""
	}
	var parts []string
	for _, groups := range study.ByLabel(s.Groups) {
		never, all := 0, 0
		for _, group := range groups {
			never, all = never+group.Results[metric.Name].Unfinished, all+group.Results[metric.Name].Median.N
		}
		if never > 0 {
			parts = append(parts, s.Lang.Say("%d runs of %d for %s", never, all, groups[0].Label))
		}
	}
	if parts == nil {
		return ""
	}
	return s.Lang.Say("That moment never came in %s.", s.Lang.List(parts))
}

// levels states the medians, if they are few.
func levels(s *wording.Study, metric metrics.Metric) string {
	const most = 6
	var parts []string
	for _, group := range s.Groups {
		if result := group.Results[metric.Name]; result.Median.N > 0 && !metric.Flag {
			parts = append(parts, s.Lang.Say("%s for %s", s.Amount(result.Median, metric, result.Horizon), s.Describe(group)))
		}
	}
	if len(parts) == 0 || len(parts) > most {
		return ""
	}
	return s.Lang.Say("The median is %s.", s.Lang.List(parts))
}
