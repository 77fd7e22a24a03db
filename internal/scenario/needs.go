package scenario

import (
	"fmt"
	"slices"

	"electsim/election"
)

// UnfitFor says why an algorithm cannot run at this point, to follow its name, or returns "".
func (p *Setup) UnfitFor(needs election.Needs) string {
	s := &p.Settings
	severalStart := len(s.Initiators.List) > 1 || s.Initiators.Rule == "all" && s.Nodes > 1
	switch {
	case needs.Mobility != "" && (s.Mobility == nil || s.Mobility.Model != needs.Mobility):
		return fmt.Sprintf("relies on how the nodes move: it needs `mobility: {model: %s}`, and this scenario has %s",
			needs.Mobility, p.describeWorld())
	case needs.Topology != "" && p.unfitGraph(needs.Topology) != "":
		return p.unfitGraph(needs.Topology)
	case needs.Position && p.LinksGiven():
		return "reads its position, and these nodes have links but no positions; give them a `mobility` with positions"
	case needs.Signal && p.LinksGiven():
		return "reads the strength of signals, and these nodes have links but no distances; " +
			"give them a `mobility` with positions"
	case needs.Signal && s.Radio.Can().WallClock:
		return fmt.Sprintf("reads the strength of signals, which the radio %s does not measure", s.Radio.Model)
	case needs.Size && s.SpareNodes > 0:
		return "is told the number of nodes, so none can be added"
	case needs.Neighbours && s.Link.Hello == 0:
		return "needs to know its neighbours, which `link.hello: off` hides from it"
	case needs.OneInitiator && severalStart:
		return "must be started by exactly one node; set `initiators: one`"
	}
	return ""
}

func (p *Setup) unfitGraph(needed election.Topology) string {
	s, shape := &p.Settings, ""
	if s.Topology != nil {
		shape = s.Topology.Shape
	}
	switch {
	case needed == election.Ring && shape != "ring" && shape != "complete":
		return "needs a fixed ring, `topology: {shape: ring}`, and this scenario has " + p.describeWorld()
	case needed == election.Complete && shape != "complete":
		return "needs a fixed complete graph, `topology: {shape: complete}`, and this scenario has " + p.describeWorld()
	case needed != election.Static && s.Nodes < 2:
		return "needs a ring of at least 2 nodes"
	case s.Topology == nil && s.Mobility.Model != "static":
		return "needs links that never change (a `topology`, or `mobility: {model: static}`), and this scenario has " +
			p.describeWorld()
	}
	// A ring must stay whole. Any other graph may be shaped by faults that are over before the start.
	if index := slices.IndexFunc(s.Faults, func(f Fault) bool {
		early := f.latest()+f.For+f.RestartAfter < s.Start && (f.Churn == nil || f.For > 0)
		return f.kind().changesGraph && (needed != election.Static || !early)
	}); index >= 0 {
		return fmt.Sprintf("needs links that never change, and the %s at %v changes them",
			s.Faults[index].Kind(), s.Faults[index].At)
	}
	return ""
}

func (p *Setup) describeWorld() string {
	switch s := &p.Settings; {
	case p.Recorded != nil:
		return "a mobility trace"
	case s.Mobility != nil:
		return s.Mobility.Model + " mobility"
	case s.Topology.Shape != "":
		return "the shape " + s.Topology.Shape
	}
	return "a list of edges"
}
