package report

import (
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
)

// mostSentences is the length of an answer, which a reader should take in within half a minute.
const mostSentences = 5

// answer gives the outcome of one contest with its size, says how far it holds, and then gives its cause and its
// limit. What room is left goes to the other main metrics and to the trend.
func (s *study) answer() []string {
	first := s.Main[0]
	opening := s.outcome(first, "")
	if budget := s.onlyBudget(); budget != "" {
		opening = s.outcome(first, s.Lang.Say("at a budget of %s", budget))
	}
	needed := lists.Filter([]string{opening + ".", s.elsewhere(first), s.cause(first)}, nonEmpty)
	closing := lists.Filter([]string{s.limit()}, nonEmpty)
	further := []string{s.trend(first)}
	for _, metric := range s.statedMetrics()[1:] {
		further = slices.Insert(further, len(further)-1, s.furtherOutcome(metric)+".")
	}
	further = lists.Filter(further, nonEmpty)
	room := mostSentences - len(needed) - len(closing)
	return slices.Concat(needed, further[:min(room, len(further))], closing)
}

// statedMetrics are the first metric, and the next on which the quoted contest has a leader. A cost that tuning has
// made equal is none of them, nor one that the first sentence has given.
func (s *study) statedMetrics() []metrics.Metric {
	const most = 3
	first := s.Focus.Rankings[s.Main[0].Name]
	traded := s.trade(first.Leaders, first.Behind, s.Main[0]) != ""
	decided := lists.Filter(s.withoutBudgeted(s.Main[1:]), func(m metrics.Metric) bool {
		return s.Focus.Rankings[m.Name].Leader() != nil && (m.Name != estimate.CostMetric || !traded)
	})
	return append([]metrics.Metric{s.Main[0]}, decided[:min(len(decided), most-1)]...)
}

// place says where some contests are. Where the values of a key are compared, the contenders name the algorithm.
func (s *study) place(contests ...*estimate.Contest) string {
	if s.Compare != options.AlgorithmKey && len(contests) == 1 && len(s.Table.Dimensions()) == 1 {
		return ""
	}
	return s.at(groupsOf(contests), s.Compare)
}

// sentence starts a statement with its place. A contender's name keeps its case.
func (s *study) sentence(place, statement string, startsWithName bool) string {
	switch {
	case place != "":
		return s.Lang.Capitalised(place) + ", " + statement
	case startsWithName:
		return statement
	}
	return s.Lang.Capitalised(statement)
}

// amounts lists some groups' results, or the range of many.
func (s *study) amounts(groups []*estimate.Group, metric metrics.Metric) string {
	const mostListed = 3
	all := lists.Map(groups, func(group *estimate.Group) string { return s.amount(group, metric) })
	if len(all) > mostListed {
		return span(s.Lang, all[0], all[len(all)-1])
	}
	return s.Lang.List(all)
}

// outcome states how the quoted contest comes out on a metric, and that the others do the same if they all do. It
// starts with a condition that holds for them all, if there is one, and has no full stop.
func (s *study) outcome(metric metrics.Metric, condition string) string {
	l, ranking, place := s.Lang, s.Focus.Rankings[metric.Name], joined(", ", condition, s.place(s.Focus))
	var text string
	switch order := ranking.Order; {
	case ranking.Leader() != nil && s.holdsEverywhere(metric):
		return s.sentence(condition, s.lead(ranking, metric, s.place(s.Focus)), true)
	case ranking.Leader() != nil:
		return s.sentence(place, s.lead(ranking, metric, ""), true)
	case order == nil:
		text = l.Say("no run gives a value for “%s”", metric.Title)
	case ranking.Open == estimate.Void:
		text = l.Say("a warning under the table rules out any conclusion on “%s”", metric.Title)
	case ranking.Open == estimate.Undecided:
		text = l.Say("the test does not tell %s from %s on “%s”: %s against %s", s.contenders(order[0]),
			s.contenders(order[1:]...), metric.Title, s.amount(order[0], metric), s.amounts(order[1:], metric))
	default:
		text = l.Say("“%s” is %s for %s", metric.Title, s.amounts(order, metric), s.contenders(order...))
		switch ranking.Open {
		case estimate.TooFewRuns:
			text += l.Say(", from too few runs to tell them apart")
		case estimate.Mixed:
			text += l.Say(", but the paired test orders them otherwise")
		}
	}
	return s.sentence(place, text, false)
}

// furtherOutcome is the outcome on another metric than the first, in fewer words if it is the same.
func (s *study) furtherOutcome(metric metrics.Metric) string {
	first, ranking := s.Focus.Rankings[s.Main[0].Name], s.Focus.Rankings[metric.Name]
	if !slices.Equal(first.Leaders, ranking.Leaders) || !slices.Equal(first.Behind, ranking.Behind) ||
		s.holdsEverywhere(metric) != s.holdsEverywhere(s.Main[0]) || s.Reach(metric).Reversed != nil {
		return s.outcome(metric, "") + s.reversalElsewhere(metric)
	}
	return s.Lang.Say("%[2]s are also ahead on “%[3]s”: %[4]s against %[5]s",
		len(ranking.Leaders), s.contenders(ranking.Leaders...), metric.Title,
		s.amounts(ranking.Leaders, metric), words(s.amounts(ranking.Behind, metric), s.place(s.Focus))) +
		s.trade(ranking.Leaders, ranking.Behind, metric)
}

// holdsEverywhere is false where the values of a key are compared, since each contest then has its own algorithm.
func (s *study) holdsEverywhere(metric metrics.Metric) bool {
	holds := s.Reach(metric).Holds
	leaders := s.Focus.Rankings[metric.Name].Leaders
	// Reach follows the first leader alone.
	sameLeaders := !slices.ContainsFunc(holds, func(contest *estimate.Contest) bool {
		return slices.ContainsFunc(leaders[1:], func(g *estimate.Group) bool {
			return !slices.Contains(contest.Rankings[metric.Name].Leaders, s.InContest(contest, g))
		})
	})
	return holds != nil && len(holds) == len(s.Contests)-1 && sameLeaders && s.Compare == options.AlgorithmKey
}

// lead says who does better than whom, with the values, and whom the test leaves level with them. A place means that
// this holds everywhere, and that the values are from there.
func (s *study) lead(ranking *estimate.Ranking, metric metrics.Metric, place string) string {
	l, leaders := s.Lang, ranking.Leaders
	finding := s.beats(leaders, ranking.Behind, metric)
	if place != "" {
		finding = words(finding, l.Say("in every setting"))
	}
	text := l.Say("%s: %s against %s", finding,
		s.amounts(leaders, metric), words(s.amounts(ranking.Behind, metric), place))
	text += s.trade(leaders, ranking.Behind, metric)
	if ranking.Close != nil {
		text += l.Say("; the test does not tell %s from %s (%s)",
			s.contenders(leaders[0]), s.contenders(ranking.Close...), s.amounts(ranking.Close, metric))
	} else if len(leaders) > 1 {
		text += l.Say("; the test does not tell %s from %s", s.contenders(leaders[0]), s.contenders(leaders[1:]...))
	}
	return text
}

// trade is a clause on the frames that some leaders pay for their win. It is empty if they pay none.
func (s *study) trade(leaders, rivals []*estimate.Group, metric metrics.Metric) string {
	var payers, cheaper []*estimate.Group
	var ratios []float64
	for _, leader := range leaders {
		for _, rival := range lists.Filter(rivals, func(g *estimate.Group) bool { return leader.PaysToBeat(g, metric) }) {
			payers, cheaper = lists.AppendNew(payers, leader), lists.AppendNew(cheaper, rival)
			ratios = append(ratios, leader.Results[metric.Name].Against[rival].CostRatio)
		}
	}
	if payers == nil {
		return ""
	}
	l := s.Lang
	// A rival that sends nothing gives no ratio.
	frames := l.Say("more frames than %s", s.contenders(cheaper...))
	if !slices.ContainsFunc(ratios, math.IsNaN) {
		times := span(l, l.Digits(slices.Min(ratios), leastDigits), l.Digits(slices.Max(ratios), leastDigits))
		if frames = l.Say("%s times the frames", times); len(rivals) > 1 {
			frames = l.Say("%s times the frames of %s", times, s.contenders(cheaper...))
		}
	}
	if metric.Finish == metrics.Agreement || metric.Finish == metrics.Uniqueness {
		frames = l.Say("%s over the whole run", frames)
	}
	if len(payers) < len(leaders) {
		return l.Say(", though for %s at %s", s.contenders(payers...), frames)
	}
	return l.Say(", but at %s", frames)
}

// beats says that some groups of a contest do better than others.
func (s *study) beats(leaders, rivals []*estimate.Group, metric metrics.Metric) string {
	const mostNamed = 3
	names := s.contenders(rivals...)
	if len(rivals) > mostNamed && len(leaders)+len(rivals) == len(leaders[0].Contest.Groups) {
		names = s.Lang.Say("all the others")
	}
	return s.doesBetter(metric, len(leaders), s.contenders(leaders...), names)
}

// elsewhere says how far the outcome of the quoted contest holds in the others.
func (s *study) elsewhere(metric metrics.Metric) string {
	l, reach := s.Lang, s.Reach(metric)
	if s.Focus.Rankings[metric.Name].Leader() == nil {
		if reach.Reversed == nil {
			return ""
		}
		last := reach.Reversed[len(reach.Reversed)-1]
		return s.sentence(s.place(last), s.lead(last.Rankings[metric.Name], metric, ""), true) + "."
	}
	var clauses []string
	if reach.Holds != nil && !s.holdsEverywhere(metric) {
		place, leaders := s.at(groupsOf(reach.Holds), s.Compare), s.Focus.Rankings[metric.Name].Leaders
		if len(leaders) > 1 {
			place = l.Say("for %s %s", s.contenders(leaders[0]), place)
		}
		clauses = append(clauses, l.Say("the same holds %s", place))
	}
	const mostClauses = 2
	first := s.values(s.Focus.Rankings[metric.Name].Leaders[:1], s.Compare)
	level := func(contest *estimate.Contest) string { return s.values(reach.Level[contest], s.Compare) }
	if open := lists.GroupBy(reach.Open, level); len(open) > mostClauses {
		clauses = append(clauses, l.Say("%s the test does not tell %s from %s",
			s.at(groupsOf(reach.Open), s.Compare), first, l.Say("some of those")))
	} else {
		for _, alike := range open {
			clauses = append(clauses, l.Say("%s the test does not tell %s from %s",
				s.at(groupsOf(alike), s.Compare), first, level(alike[0])))
		}
	}
	text := strings.TrimPrefix(strings.Join(clauses, l.Semicolon())+s.reversalElsewhere(metric), l.Semicolon())
	if text == "" {
		return ""
	}
	return l.Capitalised(text) + "."
}

func groupsOf(contests []*estimate.Contest) []*estimate.Group {
	return slices.Concat(lists.Map(contests, func(c *estimate.Contest) []*estimate.Group { return c.Groups })...)
}

// reversalElsewhere is a clause on the contests in which another beats the leader of the quoted one.
func (s *study) reversalElsewhere(metric metrics.Metric) string {
	reversed := s.Reach(metric).Reversed
	if reversed == nil {
		return ""
	}
	place := s.at(groupsOf(reversed), s.Compare)
	winners := lists.Distinct(reversed, func(c *estimate.Contest) string {
		return s.Upsetter(c, metric).Labels[s.Compare]
	})
	if len(winners) > 1 {
		return s.Lang.Say("; %s the order changes", place)
	}
	last := reversed[len(reversed)-1]
	winner, loser := s.Upsetter(last, metric), s.InContest(last, s.Focus.Rankings[metric.Name].Leader())
	winning, losing := []*estimate.Group{winner}, []*estimate.Group{loser}
	return s.Lang.Say("; %s, however, %s", place, s.beats(winning, losing, metric)) + s.trade(winning, losing, metric)
}

// trend follows the first group of the quoted contest along the main axis.
func (s *study) trend(metric metrics.Metric) string {
	order := s.Focus.Rankings[metric.Name].Order
	i := slices.IndexFunc(s.Trends, func(t *estimate.Trend) bool {
		return t.Axis == s.MainAxis && t.Metric.Name == metric.Name && order != nil && slices.Contains(t.Groups, order[0])
	})
	if i < 0 {
		return ""
	}
	l, t := s.Lang, s.Trends[i]
	end := func(group *estimate.Group) string {
		return words(s.amount(group, metric), s.atValues(t.Axis.Key, []*estimate.Group{group}))
	}
	first, last := t.Groups[0], t.Groups[len(t.Groups)-1]
	switch t.Shape {
	case estimate.Rises:
		return l.Say("For %s, “%s” rises from %s to %s.", first.Name(), metric.Title, end(first), end(last))
	case estimate.Falls:
		return l.Say("For %s, “%s” falls from %s to %s.", first.Name(), metric.Title, end(first), end(last))
	}
	return ""
}

// limit gives the strongest reason to doubt the outcome, or says that it survived the variations.
func (s *study) limit() string {
	l, tried := s.Lang, s.Tried()
	var open []estimate.Exception
	var reversals, told []string
	for _, metric := range s.statedMetrics() {
		exceptions := s.Exceptions(metric)
		reversed := lists.Filter(exceptions, func(e estimate.Exception) bool {
			return e.Reversed && !slices.Contains(told, e.Variant.Label)
		})
		if reversed != nil {
			text, variations := s.reversal(reversed, metric)
			reversals, told = append(reversals, text), append(told, variations...)
		}
		open = append(open, exceptions...)
	}
	if reversals != nil {
		text := l.Say("The order reverses %s", strings.Join(reversals, l.Say(", and ")))
		if more := lists.Filter(open, func(e estimate.Exception) bool {
			return e.Reversed && !slices.Contains(told, e.Variant.Label)
		}); more != nil {
			text += l.Say("; some order also does under %s", s.variations(more))
		}
		return text + "."
	}
	ranking := s.Focus.Rankings[s.Main[0].Name]
	switch doubted := lists.Filter(ranking.Behind, func(rival *estimate.Group) bool {
		return ranking.Leader().Results[s.Main[0].Name].Against[rival].RestsOnUnfinished
	}); {
	case doubted != nil:
		return l.Say("The lead over %s rests on unfinished runs: where both finished, the means go the other way.",
			s.contenders(doubted...))
	case tried == nil || ranking.Leader() == nil:
		return ""
	case open == nil:
		return l.Say("These differences hold under every other assumption that was tried.")
	}
	return l.Say("No other assumption that was tried reverses an order, but under %s some differences no longer show.",
		s.variations(open))
}

// variations names the variations of some exceptions, or counts them.
func (s *study) variations(exceptions []estimate.Exception) string {
	const mostNamed = 3
	names := lists.Distinct(exceptions, func(e estimate.Exception) string {
		return s.Lang.Say("“%s”", s.variation(e.Variant))
	})
	if len(names) > mostNamed {
		return s.Lang.Say("%d of the other assumptions", len(names))
	}
	return s.Lang.List(names)
}

// reversal is a clause on one of the reversals, in the quoted contest if it has one. It also returns the labels of
// the variations that it names.
func (s *study) reversal(reversed []estimate.Exception, metric metrics.Metric) (clause string, labels []string) {
	inFocus := slices.IndexFunc(reversed, func(e estimate.Exception) bool { return e.Leader.Contest == s.Focus })
	told := reversed[max(0, inFocus)]
	alike := lists.Filter(reversed, func(e estimate.Exception) bool {
		return e.Leader == told.Leader && e.Rival == told.Rival
	})
	finding := s.beats([]*estimate.Group{told.Rival}, []*estimate.Group{told.Leader}, metric)
	return s.Lang.Say("under %s, where %s", s.variations(alike), words(finding, s.place(told.Leader.Contest))),
		lists.Map(alike, func(e estimate.Exception) string { return e.Variant.Label })
}
