package metrics

import (
	"electsim/analysis/internal/truth"
	"electsim/internal/lang"
)

var leaderRank = Metric{
	Name: "leader_rank", Share: true, TrueGraph: true,
	Title: lang.Text("Rank of the leader"),
	Definition: lang.Text(
		"Share of a component's other members whose merit is above the leader's: 0 for the best node, and 1 for the " +
			"worst. It is the mean over the measured period and the nodes that name a member of their component, in " +
			"components of two or more. Where the scenario has no merit, the values serve."),
}

// ranks sums over nanoseconds, as averages does.
type ranks struct{ ranked, rank float64 }

func (r *ranks) add(span float64, census *truth.Census) {
	// The conversions forbid fused multiply-adds, which would round differently on Arm.
	r.ranked += float64(span * float64(census.Ranked))
	r.rank += float64(span * (float64(census.Rank) / truth.RankScale))
}

func (r *ranks) report(v values) { v.setRatio(leaderRank.Name, r.rank, r.ranked) }
