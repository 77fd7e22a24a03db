package scenario

import (
	"cmp"
	"slices"

	"electsim/internal/mobility"
)

// Setup is a run's settings with the trace that they name.
type Setup struct {
	Settings Settings
	// Recorded is the trace's world, or nil if the nodes follow none.
	Recorded *mobility.World
}

// Describe returns what reports need of the setup.
func (p *Setup) Describe() Description {
	return Description{Settings: p.Settings, LinksGiven: p.LinksGiven()}
}

// LinksGiven reports whether the nodes have links in place of positions.
func (p *Setup) LinksGiven() bool {
	return p.Settings.Topology != nil || p.Recorded != nil && p.Recorded.LinksGiven
}

// ImpliedNodes is the count that the world or the values give, or 0.
func (p *Setup) ImpliedNodes() int {
	s := &p.Settings
	switch {
	case p.Recorded != nil:
		return len(p.Recorded.Tracks)
	case s.Mobility != nil:
		return cmp.Or(len(s.Mobility.Positions), len(s.Values.List))
	default:
		return max(s.Topology.impliedNodes(), len(s.Values.List))
	}
}

// Check adds the defaults that depend on other settings, and refuses impossible ones with a Problem.
func (p *Setup) Check() error {
	s := &p.Settings
	s.fillDerived()
	d := p.Describe()
	for _, check := range []func() error{d.checkKeys, p.checkWorld, p.checkInitiators} {
		if err := check(); err != nil {
			return err
		}
	}
	for i := range s.Faults {
		if err := p.checkFault(Subkey("faults", i), &s.Faults[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Setup) checkWorld() error {
	s := &p.Settings
	switch {
	case s.Topology != nil:
		return s.Topology.check(s.Nodes)
	case p.Recorded != nil:
		return Require(s.Nodes <= p.ImpliedNodes(), "nodes", "the trace has only %d nodes, not %d", p.ImpliedNodes(), s.Nodes)
	case s.Mobility.Positions != nil:
		return Require(p.ImpliedNodes() == s.Nodes, "nodes", "it is %d, but there are %d positions; leave `nodes` out",
			s.Nodes, p.ImpliedNodes())
	}
	return nil
}

func (p *Setup) checkInitiators() error {
	ids, err := p.resolveRefs("initiators", p.Settings.Initiators.List)
	slices.Sort(ids)
	return cmp.Or(err, Require(len(ids) == len(slices.Compact(ids)), "initiators", "a node is listed twice"))
}

func (p *Setup) resolveRefs(key string, refs []NodeRef) ([]int, error) {
	var named []mobility.Track
	if p.Recorded != nil {
		named = withSpares(p.Recorded.Tracks[:p.Settings.Nodes], p.Settings.SpareNodes)
	}
	ids := make([]int, len(refs))
	for i, ref := range refs {
		var err error
		if ids[i], err = FindNode(ref, named, p.Settings.Nodes+p.Settings.SpareNodes); err != nil {
			return nil, &Problem{key, err.Error()}
		}
	}
	return ids, nil
}
