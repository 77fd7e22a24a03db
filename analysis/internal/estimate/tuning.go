package estimate

import (
	"cmp"
	"slices"
	"strconv"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/tuning"
)

// Tuned is what tuning chose for one algorithm at one point.
type Tuned struct {
	results.Tuned
	// Labels are as for a Group.
	Labels map[string]string
	Name   string
	Budget float64
	// Cost names the metric that the budget bounds.
	Cost   string
	Search *results.Search
	// Trial is the chosen one or, if none kept to the budget, the cheapest. It is nil if every trial failed.
	Trial *tuning.Trial
}

// findTuned lists the outcomes that the filter keeps, and gives each group its own.
func (s *Study) findTuned() {
	for _, point := range s.Table.Points {
		for _, outcome := range point.Tuned {
			t := &Tuned{Tuned: outcome, Cost: s.Table.Tuning.Cost}
			t.Search, t.Trial = s.Table.Tuning.Outcome(outcome)
			choice := scenario.Choice{Use: t.Search.Use, Label: outcome.Algorithm, Name: t.Search.Name}
			t.Labels, t.Name = options.Labels(s.Table, point, choice), printedName(choice, s.Table.Declaration(choice.Use))
			t.Budget, _ = strconv.ParseFloat(t.Labels[scenario.BudgetKey], 64) // The plan spells it as a number.
			if !s.Keeps(t.Labels) {
				continue
			}
			s.Tuned = append(s.Tuned, t)
			for _, group := range s.Groups {
				if group.Label == outcome.Algorithm && slices.Equal(group.Point.Labels, point.Labels) {
					group.Tuned = t
				}
			}
		}
	}
}

// KeepsBudget reports whether a group was tuned, and kept to its budget in the worlds that are reported.
func (g *Group) KeepsBudget() bool {
	if g.Tuned == nil || g.Results[g.Tuned.Cost] == nil {
		return false
	}
	return g.Results[g.Tuned.Cost].Median.Value <= CostMargin*g.Tuned.Budget
}

// tuningCaveats say who is absent from a comparison, and who takes part in it at too high a cost.
func (s *Study) tuningCaveats() []Caveat {
	var caveats []Caveat
	infeasible := lists.Filter(s.Tuned, func(t *Tuned) bool { return !t.Feasible })
	for _, same := range lists.GroupBy(infeasible, func(t *Tuned) *results.Search { return t.Search }) {
		highest := slices.MaxFunc(same, func(a, b *Tuned) int { return cmp.Compare(a.Budget, b.Budget) })
		text := lang.Warning("infeasible", "Every trial of %s failed, so it takes no part.", highest.Name)
		if highest.Trial != nil {
			text = lang.Warning("infeasible", "%s cannot keep to a budget of %g or less, and takes no part there. "+
				"Its least cost is %.3g.", highest.Name, highest.Budget, highest.Trial.Cost)
		}
		if !slices.ContainsFunc(caveats, func(c Caveat) bool { return c.String() == text.String() }) {
			caveats = append(caveats, Caveat{Message: text})
		}
	}
	measured := lists.Filter(s.Groups, func(g *Group) bool { return g.Tuned != nil && g.Runs != nil })
	if over := lists.Filter(measured, func(g *Group) bool { return !g.KeepsBudget() }); over != nil {
		caveats = append(caveats, Caveat{Points: PointsOf(over), Message: lang.Warning("over-budget",
			"The measured cost is more than a tenth above the budget for %s, so a win there may be a trade-off.",
			namesOf(over))})
	}
	if under := lists.Filter(measured, s.losesUnderBudget); under != nil {
		caveats = append(caveats, Caveat{Points: PointsOf(under), Message: lang.Warning("under-budget",
			"The measured cost is under two thirds of the budget for %s, so tuning may have missed a better setting.",
			namesOf(under))})
	}
	return caveats
}

// losesUnderBudget reports whether a group is beaten on the first metric, with much of its budget unspent.
func (s *Study) losesUnderBudget(g *Group) bool {
	const leastShare = 2.0 / 3
	return slices.Contains(g.Contest.Rankings[s.Main[0].Name].Behind, g) &&
		g.Results[g.Tuned.Cost].Median.Value < leastShare*g.Tuned.Budget
}

func namesOf(groups []*Group) lang.List {
	return lists.Map(lists.Distinct(groups, (*Group).Name), lang.Verbatim)
}

// tunedMetrics are the main ones of a tuned study: what was minimised, any recovery, and the cost.
func (s *Study) tunedMetrics() []metrics.Metric {
	names := append([]string{s.Table.Tuning.Minimize}, s.purposeMetrics()...)
	if s.applies("recovery_s") {
		names = append(names, "recovery_s")
	}
	return metrics.Union(nil, metrics.Named(append(names, s.Table.Tuning.Cost, CostMetric)...)...)
}
