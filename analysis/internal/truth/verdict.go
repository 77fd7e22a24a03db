package truth

import (
	"fmt"
	"slices"
	"strings"

	"electsim/election"
)

// Breach says how the promise is broken in the first component where it is, or else nothing.
func (w *World) Breach() string {
	if w.Kept(w.Census()) || w.promise == election.Nothing {
		return ""
	}
	seen := map[*component]bool{nil: true}
	for id := range w.nodes {
		c := w.nodes[id].component
		if seen[c] || w.promise == election.Majority && !w.isMajority(c) {
			continue
		}
		seen[c] = true
		members := w.Members(id)
		if breach := w.breachIn(c, members); breach != "" {
			return fmt.Sprintf("in the component {%s}, %s", w.list(members), breach)
		}
	}
	return ""
}

func (w *World) breachIn(c *component, members []int32) string {
	if w.promise == election.WithinHops {
		return w.uncoveredIn(members)
	}
	stray := func(leader int) string {
		place := slices.IndexFunc(members, func(id int32) bool { return w.nodes[id].leader != leader })
		if place < 0 {
			return ""
		}
		return w.describe(int(members[place]))
	}
	switch only := c.only(); {
	case c.leaders == 0:
		return "no node names itself: " + w.describe(int(members[0]))
	case c.leaders > 1:
		leaders := slices.DeleteFunc(slices.Clone(members), func(id int32) bool { return w.nodes[id].leader != int(id) })
		return fmt.Sprintf("%d nodes name themselves: %s", c.leaders, w.list(leaders))
	case w.promise == election.Uniqueness:
		return ""
	case stray(only) != "":
		return fmt.Sprintf("node %s leads, but %s", w.names[only], stray(only))
	case c.rightful() != only:
		return fmt.Sprintf("all name node %s, but the best by %s is node %s", w.names[only], w.criterion, w.names[c.best])
	}
	return ""
}

func (w *World) uncoveredIn(members []int32) string {
	place := slices.IndexFunc(members, func(id int32) bool { return !w.covered(int(id)) })
	if place < 0 {
		return ""
	}
	id := int(members[place])
	leader := w.nodes[id].leader
	switch {
	case !w.Together(id, leader):
		return w.describe(id)
	case w.nodes[leader].leader != leader:
		return w.describe(id) + ", but " + w.describe(leader)
	}
	return fmt.Sprintf("%s, which is %d hops away; the promise is %d", w.describe(id), w.treeFrom(leader).hops[id],
		w.reach)
}

func (w *World) describe(id int) string {
	leader := w.nodes[id].leader
	if leader == Nobody {
		return fmt.Sprintf("node %s names nobody", w.names[id])
	}
	says := fmt.Sprintf("node %s names node %s", w.names[id], w.names[leader])
	switch {
	case !w.Live(leader):
		return says + ", which is down"
	case !w.Together(id, leader):
		return says + ", which is out of reach"
	}
	return says
}

func (w *World) list(ids []int32) string {
	const most = 12
	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		names = append(names, w.names[id])
	}
	if len(ids) > most {
		names = append(names, fmt.Sprintf("and %d more", len(ids)-most))
	}
	return strings.Join(names, ", ")
}
