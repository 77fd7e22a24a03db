package truth

import (
	"cmp"
	"slices"
)

// This file ranks each component's members by merit, for Census.Ranked and Census.Rank.

// RankScale is the Census.Rank of one node that names its component's worst. Ranks are whole numbers, so that taking a
// component out of the census leaves no rounding error behind. The sum for 100,000 nodes fits an int64.
const RankScale = 1 << 46

// rankMembers counts, for each member, those whose merit is above its own.
func (w *World) rankMembers(c *component) {
	slices.SortFunc(c.members, func(a, b int32) int { return cmp.Compare(w.nodes[b].merit, w.nodes[a].merit) })
	above := 0
	for place, id := range c.members {
		if w.nodes[id].merit != w.nodes[c.members[above]].merit {
			above = place
		}
		w.nodes[id].above = above
	}
}

func (w *World) setMerit(id int, merit float64) {
	w.nodes[id].merit = merit
	if w.Live(id) {
		w.invalidate(w.nodes[id].component)
	}
}

// enrolRanks adds a component's ranks to the census, or takes them out. A node alone has no choice, and does not count.
func (w *World) enrolRanks(c *component, sign int) {
	if others := len(c.members) - 1; others > 0 {
		w.census.Ranked += sign * c.attached
		w.census.Rank += int64(sign) * int64(float64(c.above)/float64(others)*RankScale)
	}
}
