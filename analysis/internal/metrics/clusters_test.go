package metrics_test

import (
	"slices"

	"electsim/internal/eventlog"
)

// clusterReference works the cluster metrics out afresh from what each node names after each instant.
func clusterReference(events []eventlog.Event) map[string]float64 {
	header := events[0].Header
	from, nodes := max(header.Start, header.Warmup), len(header.Names)
	named, last := slices.Repeat([]int{eventlog.None}, nodes), slices.Repeat([]int{eventlog.None}, nodes)
	before, counted := slices.Clone(named), make([]bool, nodes)
	present, crashed := make([]bool, nodes), make([]bool, nodes)
	sum := map[string]float64{}
	for i, e := range events {
		switch e.Type {
		case eventlog.Enter, eventlog.Leave:
			present[e.Node] = e.Type == eventlog.Enter
		case eventlog.Restart, eventlog.Crash:
			crashed[e.Node] = e.Type == eventlog.Crash
		case eventlog.Leader:
			if present[e.Node] && !crashed[e.Node] {
				named[e.Node] = e.Peer
			}
		}
		if e.Type == eventlog.Leave || e.Type == eventlog.Crash {
			named[e.Node], last[e.Node] = eventlog.None, eventlog.None
		}
		next := events[min(i+1, len(events)-1)].T
		if next == e.T && i+1 < len(events) || e.T < header.Start {
			continue
		}
		span := max(next-max(e.T, from), 0).Seconds()
		var heads, sizes, squares float64
		for id, head := range named {
			if present[id] && !crashed[id] {
				sum["live"] += span
			}
			role := map[bool]string{true: "head", false: "member"}[head == id]
			isNew := head != before[id]
			counted[id] = counted[id] && !isNew
			if head == eventlog.None {
				continue
			}
			if isNew && e.T >= from && (head == id || !slices.Contains([]int{eventlog.None, id, head}, last[id])) {
				sum["new "+role]++
			}
			if last[id] = head; span > 0 && !counted[id] {
				counted[id] = true
				sum[role+" spells"]++
			}
			if sum[role] += span; head == id {
				size := float64(len(slices.DeleteFunc(slices.Clone(named), func(other int) bool { return other != id })))
				heads, sizes, squares = heads+1, sizes+size, squares+size*size
			}
		}
		copy(before, named)
		if sum["time"] += span; heads > 0 {
			sum["headed"] += span
			sum["jain"] += span * sizes * sizes / (heads * squares)
		}
	}
	want := map[string]float64{}
	for name, ratio := range map[string][2]float64{
		"heads": {sum["head"], sum["time"]}, "load_balance": {sum["jain"], sum["headed"]},
		"head_tenure_s": {sum["head"], sum["head spells"]}, "member_tenure_s": {sum["member"], sum["member spells"]},
		"head_change_rate":   {60 * sum["new head"], sum["time"]},
		"reaffiliation_rate": {60 * sum["new member"], sum["live"]},
	} {
		if ratio[1] > 0 {
			want[name] = ratio[0] / ratio[1]
		}
	}
	return want
}
