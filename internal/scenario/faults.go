package scenario

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"electsim/internal/units"
)

// Actions names what a fault does. A good one does one thing; `loss: 0` is a burst that loses nothing.
func (f *Fault) Actions() []string {
	var names []string
	for name, given := range map[string]bool{
		"crash": f.Crash != "", "restart": f.Restart != "", "cut": f.Cut != nil, "join": f.Join != nil,
		"partition": f.Partition != nil, "loss": f.Loss != 0, "churn": f.Churn != nil, "value": f.Value != nil,
	} {
		if given {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// changesGraph reports whether the fault adds or removes nodes or links.
func (f *Fault) changesGraph() bool {
	return f.Crash != "" || f.Cut != nil || f.Join != nil || f.Partition != nil || f.Churn != nil
}

// Refs lists the nodes that a fault names.
func (f *Fault) Refs() []NodeRef {
	refs := slices.Concat(f.Cut, f.Join)
	if single := cmp.Or(f.Crash, f.Restart); single != "" {
		refs = append(refs, single)
	}
	if f.Partition != nil {
		refs = append(refs, f.Partition.Nodes...)
	}
	if f.Value != nil {
		refs = append(refs, f.Value.Node)
	}
	return refs
}

func (p *Setup) checkFault(key string, f *Fault) error {
	actions := f.Actions()
	lasts := f.Crash == "" && f.Restart == "" && f.Value == nil
	if err := cmp.Or(
		Require(len(actions) <= 1, key, "a fault does one thing, and this has %s", strings.Join(actions, " and ")),
		between(key+".at", f.At, 0, longestTime),
		between(key+".for", f.For, 0, longestTime),
		between(key+".restart_after", f.RestartAfter, 0, longestTime),
		Require(f.RestartAfter == 0 || f.Crash != "", key+".restart_after", "it is for a crash; `for` ends other faults"),
		Require(f.For == 0 || lasts, key+".for", "it ends a cut, join, partition, loss or churn; `restart_after` ends a crash"),
		Require(f.Restart != LeaderRef, key+".restart", "a crashed node leads nobody; give the crash a `restart_after`"),
		probability(key+".loss", f.Loss),
	); err != nil {
		return err
	}
	ids, err := p.resolveRefs(key, slices.DeleteFunc(f.Refs(), func(ref NodeRef) bool { return ref == LeaderRef }))
	switch {
	case err != nil:
		return err
	case f.Cut != nil || f.Join != nil:
		different := len(ids) == 1 || len(ids) == 2 && ids[0] != ids[1]
		return Require(len(f.Refs()) == 2 && different, Subkey(key, actions[0]), "give two different nodes, as in [0, 1]")
	case f.Partition != nil:
		return f.Partition.resolve(key+".partition", p.LinksGiven())
	case f.Churn != nil:
		const shortest = units.Duration(10 * time.Millisecond)
		return cmp.Or(AtLeast(key+".churn.uptime", f.Churn.Uptime, shortest), AtLeast(key+".churn.downtime", f.Churn.Downtime, shortest))
	}
	return nil
}

// resolve checks a partition and puts its area's lower corner first.
func (p *Partition) resolve(key string, linksGiven bool) error {
	if err := cmp.Or(
		Require(p.Nodes != nil || p.Area != nil, key, "give the `nodes` or the `area` to cut off"),
		Require(p.Area == nil || len(p.Area) == 4, key+".area", "give two corners, as [x0, y0, x1, y1]"),
		Require(p.Area == nil || !linksGiven, key+".area", "these nodes have links but no positions; list the `nodes` to cut off"),
	); err != nil {
		return err
	}
	if a := p.Area; a != nil {
		p.Area = []float64{min(a[0], a[2]), min(a[1], a[3]), max(a[0], a[2]), max(a[1], a[3])}
	}
	return nil
}
