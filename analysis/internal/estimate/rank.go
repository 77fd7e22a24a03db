package estimate

import (
	"cmp"
	"math"
	"slices"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
)

// Contest is the groups that ran under the same settings, and differ only in what the study compares.
type Contest struct {
	Groups []*Group
	// Baseline is one of them, or nil.
	Baseline *Group
	// Rankings has an entry for every metric of the table.
	Rankings map[string]*Ranking
}

// Ranking is how a contest comes out on one metric.
type Ranking struct {
	// Order has the groups that the metric applies to, from the best estimate to the worst.
	Order []*Group
	// Each of the Leaders is significantly better than each group that is Behind. Both are empty if the test finds
	// no such order, and if the metric has no better end.
	Leaders, Behind []*Group
	// Close has the other groups of the Order, which the test does not tell from the first leader.
	Close []*Group
	// Open says why there are no Leaders: Void, Mixed, TooFewRuns or Undecided. It is empty if nothing was compared.
	Open Verdict
}

// Leader returns the first of the Leaders, or nil.
func (r *Ranking) Leader() *Group {
	if len(r.Leaders) == 0 {
		return nil
	}
	return r.Leaders[0]
}

// Level returns the Leaders, and then those that the test does not tell from the first of them.
func (r *Ranking) Level() []*Group { return slices.Concat(r.Leaders, r.Close) }

// badness orders a metric's values from the best to the worst.
func badness(metric metrics.Metric, value float64) float64 {
	if metric.Better == metrics.Higher {
		return -value
	}
	return value
}

// badnessOf takes a group without a finished run, which has no mean, as unfinished.
func badnessOf(group *Group, metric metrics.Metric) float64 {
	result := group.Results[metric.Name]
	if result.N == 0 {
		return badness(metric, math.Inf(1))
	}
	return badness(metric, result.Value)
}

// Beats reports whether the test and the estimates agree that a group is better than another of its contest.
func (g *Group) Beats(other *Group, metric metrics.Metric) bool {
	c := g.Results[metric.Name].Against[other]
	return c != nil && c.Verdict.Favours(metric) && badnessOf(g, metric) < badnessOf(other, metric)
}

func (s *Study) rankAll() {
	for _, contest := range s.Contests {
		for _, metric := range s.Table.Metrics {
			ranking := rank(contest, metric)
			contest.Rankings[metric.Name] = ranking
			// To spend less of a budget is no merit.
			if leader := ranking.Leader(); leader != nil && (leader.Tuned == nil || leader.Tuned.Cost != metric.Name) {
				leader.Results[metric.Name].Best = isBest(leader, ranking, metric)
			}
		}
	}
	s.Focus = s.chooseFocus()
}

func rank(contest *Contest, metric metrics.Metric) *Ranking {
	r := &Ranking{Order: lists.Filter(contest.Groups, func(g *Group) bool { return g.Results[metric.Name].Median.N > 0 })}
	slices.SortStableFunc(r.Order, func(a, b *Group) int {
		return cmp.Compare(badnessOf(a, metric), badnessOf(b, metric))
	})
	if len(r.Order) < 2 || metric.Better == metrics.Neither {
		return r
	}
	first := r.Order[0]
	r.Behind = lists.Filter(r.Order, func(other *Group) bool { return first.Beats(other, metric) })
	if r.Behind == nil {
		verdicts := lists.Map(r.Order[1:], func(g *Group) Verdict { return first.Results[metric.Name].Against[g].Verdict })
		r.Open = Undecided
		switch {
		case slices.Contains(verdicts, Void):
			r.Open = Void
		case slices.ContainsFunc(verdicts, Verdict.Decided):
			r.Open = Mixed
		case slices.Contains(verdicts, TooFewRuns) || slices.Contains(verdicts, ""):
			r.Open = TooFewRuns
		}
		return r
	}
	for _, group := range r.Order {
		c := first.Results[metric.Name].Against[group]
		switch {
		case c != nil && (c.Verdict == Void || c.Verdict.Decided()):
		case !slices.ContainsFunc(r.Behind, func(other *Group) bool { return !group.Beats(other, metric) }):
			r.Leaders = append(r.Leaders, group)
		default:
			r.Close = append(r.Close, group)
		}
	}
	return r
}

// isBest also asks that no rival finished a larger share of its runs, which a median does not show, and that the win
// is not bought with more frames.
func isBest(leader *Group, ranking *Ranking, metric metrics.Metric) bool {
	own := leader.Results[metric.Name]
	costsLess := func(rival *Group) bool { return leader.PaysToBeat(rival, metric) }
	finishesMore := func(rival *Group) bool {
		theirs := rival.Results[metric.Name]
		return metric.Better == metrics.Lower && own.Unfinished*theirs.Median.N > theirs.Unfinished*own.Median.N
	}
	return !metric.Flag && len(ranking.Behind) == len(ranking.Order)-1 &&
		!slices.ContainsFunc(ranking.Behind, finishesMore) && !slices.ContainsFunc(ranking.Behind, costsLess)
}

// chooseFocus takes the outcome that most contests have on the first metric, and of those contests the last, which
// in a sweep is usually the largest or hardest case.
func (s *Study) chooseFocus() *Contest {
	contests := slices.Clone(s.Contests)
	slices.Reverse(contests)
	ranking := func(contest *Contest) *Ranking { return cmp.Or(contest.Rankings[s.Main[0].Name], new(Ranking)) }
	if done := lists.Filter(contests, func(contest *Contest) bool { return ranking(contest).Order != nil }); done != nil {
		contests = done
	}
	outcomes := lists.GroupBy(contests, func(contest *Contest) string {
		if leader := ranking(contest).Leader(); leader != nil {
			return leader.Labels[s.Compare]
		}
		return ""
	})
	return slices.MaxFunc(outcomes, func(a, b []*Contest) int { return len(a) - len(b) })[0]
}

// Reach sorts the other contests by what becomes there of the Focus's outcome on a metric.
type Reach struct {
	// Holds has those in which its leader beats all that were behind it, and Reversed those in which the leader is
	// beaten. If the Focus has no leader, Reversed has the contests that do.
	Holds, Reversed []*Contest
	// Open has the rest, in which the leader fails to beat the groups that Level gives for each.
	Open  []*Contest
	Level map[*Contest][]*Group
}

// Reach says how far the outcome of the Focus holds.
func (s *Study) Reach(metric metrics.Metric) Reach {
	reach := Reach{Level: map[*Contest][]*Group{}}
	ranking := s.Focus.Rankings[metric.Name]
	for _, contest := range s.Contests {
		leader, own := s.InContest(contest, ranking.Leader()), contest.Rankings[metric.Name]
		rivals := lists.Filter(own.Order, func(g *Group) bool {
			return slices.Contains(ranking.Behind, s.InContest(s.Focus, g))
		})
		level := lists.Filter(rivals, func(rival *Group) bool { return leader != nil && !leader.Beats(rival, metric) })
		switch {
		case contest == s.Focus:
		case ranking.Leader() == nil && own.Leader() != nil, s.Upsetter(contest, metric) != nil:
			reach.Reversed = append(reach.Reversed, contest)
		case rivals == nil || !slices.Contains(own.Order, leader) || own.Open == Void:
		case level != nil:
			reach.Open, reach.Level[contest] = append(reach.Open, contest), level
		default:
			reach.Holds = append(reach.Holds, contest)
		}
	}
	return reach
}

// InContest returns the group that stands for the same contender in another contest, or nil.
func (s *Study) InContest(contest *Contest, group *Group) *Group {
	if group == nil {
		return nil
	}
	return s.Labelled(contest, group.Labels[s.Compare])
}

// Labelled returns the contender of a contest that has this label, or nil.
func (s *Study) Labelled(contest *Contest, label string) *Group {
	for _, group := range contest.Groups {
		if group.Labels[s.Compare] == label {
			return group
		}
	}
	return nil
}

// Upsetter returns the best group of a contest that beats the Focus's leader there, or nil.
func (s *Study) Upsetter(contest *Contest, metric metrics.Metric) *Group {
	leader := s.InContest(contest, s.Focus.Rankings[metric.Name].Leader())
	for _, group := range contest.Rankings[metric.Name].Order {
		if leader != nil && group.Beats(leader, metric) {
			return group
		}
	}
	return nil
}

// RankedRuns returns the group's runs that have a log, from the best to the worst by the study's first metric.
func (s *Study) RankedRuns(group *Group) []*runs.Run {
	logged := lists.Filter(group.Runs, func(run *runs.Run) bool { return run.Record.Digest != "" })
	metric := s.Main[0]
	measured := func(run *runs.Run) bool {
		_, applies := run.Values[metric.Name]
		return applies
	}
	if slices.ContainsFunc(logged, measured) {
		logged = lists.Filter(logged, measured)
	}
	slices.SortStableFunc(logged, func(a, b *runs.Run) int {
		return cmp.Compare(badness(metric, a.Values[metric.Name]), badness(metric, b.Values[metric.Name]))
	})
	return logged
}
