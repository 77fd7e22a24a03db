package scenariofile

import (
	"cmp"
	"slices"
	"strings"

	"electsim/internal/scenario"
	"electsim/internal/units"
)

// complete fills in what a point's settings leave to each other, and checks them.
func (l *loader) complete(p *Point, tree *value) ([]scenario.Unused, error) {
	s := &p.Settings
	dropped, err := l.completeWorld(p, tree)
	if err != nil {
		return nil, err
	}
	if !tree.has("nodes") {
		s.Nodes = cmp.Or(p.ImpliedNodes(), s.Nodes)
	}
	if p.Traces != nil {
		if length := units.Duration(p.shortestTrace()); !tree.has("duration") && length > s.Start {
			s.Duration = length
		}
		// A swept count is not cut down, since its label would then be wrong.
		if s.Nodes > p.ImpliedNodes() && !slices.Contains(l.scenario.SweptKeys, "nodes") {
			s.Nodes = p.ImpliedNodes()
			dropped = append(dropped, scenario.Unused{Key: "nodes", Reason: "the trace has fewer", Changed: true})
		}
	}
	unused, err := p.Complete(tree.has)
	if err == nil {
		err = p.checkEveryTrace()
	}
	return append(dropped, unused...), err
}

func (l *loader) completeWorld(p *Point, tree *value) (dropped []scenario.Unused, err error) {
	if topology := p.Settings.Topology; topology != nil && topology.File != "" && p.Settings.Mobility == nil {
		return nil, l.loadTopologyFile(p, tree)
	}
	if topology := p.Settings.Topology; tree.has("topology.edges") && topology.Edges == nil {
		topology.Edges = [][]int{} // Nodes with no links yet, for `join` to connect.
	}
	if spec := p.Settings.Mobility; spec != nil {
		spec.Model = strings.ToLower(spec.Model)
		if side := tree.child("mobility").child("area"); side != nil && side.form == scalar {
			spec.Area = []float64{spec.Area[0], spec.Area[0]}
		}
		for _, key := range spec.Ignored() {
			dropped = append(dropped,
				scenario.Unused{Key: subkey("mobility", key), Reason: spec.Model + " does not use it", Changed: true})
		}
		at := tree.placeOf("mobility.trace")
		if spec.Traces != nil {
			at = tree.placeOf("mobility.traces")
		}
		if p.Settings.Mobility, err = l.findTraces(*spec, at); err != nil {
			return nil, err
		}
	}
	return dropped, p.loadWorld(l.traces)
}
