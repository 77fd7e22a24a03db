package vkt

import (
	"cmp"
	"fmt"
	"slices"

	"electsim/election"
)

// Node is a node of the family, as a Variant sees it.
type Node interface {
	election.Node
	election.Elector
	// Leader is None at boot and during an election.
	Leader() election.ID
	// InElection is the paper's δ.
	InElection() bool
}

func (n *node) Leader() election.ID { return n.leader }
func (n *node) InElection() bool    { return n.inElection }

// Variant derives an algorithm from a member of the family, without a copy of its code. A report
// names it as derived from the paper, and does not credit it to the paper's authors.
type Variant struct {
	Name    string
	Summary string
	// Base is vkt, vkt-broadcast, vkt-opt or vkt-lean. Empty means vkt.
	Base string
	// Params and Kinds are added to those of the base, which ignores messages and timers that are not its own.
	Params []election.Param
	Kinds  []election.Kind
	// Handover, if set, lets a node that has become better take the lead. It gives the defaults of the base's
	// parameters handover, handover_margin and handover_hold.
	Handover *Handover
	// New makes one node around the one that newBase returns. There are two ways to change it:
	//
	//   - embed the base's Node, and override the events that it is told of;
	//   - give newBase an Env that embeds env, and override what it reads or does.
	New func(env election.Env, params election.Params, newBase func(election.Env) Node) Node
}

// Algorithm returns the variant with its base's promise, which the caller may then change. The base's
// formula and complexity are left out, since they may no longer hold. So is NoHellos: set it if the
// variant has no use for neighbours either. It panics if Base is unknown.
func (v Variant) Algorithm() election.Algorithm {
	members := Algorithms()
	place := slices.IndexFunc(members, func(a election.Algorithm) bool { return a.Name == cmp.Or(v.Base, "vkt") })
	if place < 0 {
		panic(fmt.Sprintf("variant %q: its Base is %q, not vkt, vkt-broadcast, vkt-opt or vkt-lean", v.Name, v.Base))
	}
	base := members[place]

	derived := base
	derived.Name = v.Name
	derived.Params = slices.Concat(base.Params, v.Params)
	if v.Handover != nil {
		v.Handover.becomeDefaults(derived.Params)
	}
	derived.Kinds = slices.Concat(base.Kinds, v.Kinds)
	derived.About = election.About{Summary: v.Summary, VariantOf: base.Name, OriginBibTeX: bibTeX}
	derived.Formula = nil
	derived.NoHellos = false
	derived.New = func(env election.Env, params election.Params) election.Node {
		return v.New(env, params, func(changed election.Env) Node {
			return base.New(changed, params).(Node)
		})
	}
	return derived
}
