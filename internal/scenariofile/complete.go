package scenariofile

import (
	"cmp"
	"slices"

	"electsim/internal/scenario"
	"electsim/internal/units"
)

// complete fills in what a point's settings leave to each other, and checks them.
func (l *loader) complete(p *Point, tree *value) ([]scenario.Unused, error) {
	s := &p.Settings
	s.LowerWords()
	if err := cmp.Or(s.Radio.CheckWords(), checkZeros(tree, s)); err != nil {
		return nil, err
	}
	dropped, err := l.completeWorld(p, tree)
	if err != nil {
		return nil, err
	}
	if !tree.has("nodes") {
		s.Nodes = cmp.Or(p.ImpliedNodes(), s.Nodes)
	}
	if p.Trace != nil {
		if length := units.Duration(p.Trace.Length); !tree.has("duration") && length > s.Start {
			s.Duration = length
		}
		// A swept count is not cut down, since its label would then be wrong.
		if s.Nodes > p.ImpliedNodes() && !slices.Contains(l.scenario.SweptKeys, "nodes") {
			s.Nodes = p.ImpliedNodes()
			dropped = append(dropped, scenario.Unused{Key: "nodes", Reason: "the trace has fewer", Changed: true})
		}
	}
	dropped = append(dropped, s.DropUnused(p.LinksGiven())...)
	s.Radio.FillDefaults()
	return dropped, p.Check()
}

func (l *loader) completeWorld(p *Point, tree *value) (dropped []scenario.Unused, err error) {
	if topology := p.Settings.Topology; tree.has("topology.edges") && topology.Edges == nil {
		topology.Edges = [][]int{} // Nodes with no links yet, for `join` to connect.
	}
	if spec := p.Settings.Mobility; spec != nil {
		for _, key := range spec.Ignored() {
			dropped = append(dropped, scenario.Unused{Key: subkey("mobility", key), Reason: spec.Model + " does not use it", Changed: true})
		}
		// A path in a flag is relative to the working folder.
		if spec.Trace != nil && tree.placeOf("mobility.trace").line > 0 {
			folder, err := l.folder()
			if err != nil {
				return nil, err
			}
			p.Settings.Mobility = relativeTo(folder, *spec)
		}
	}
	return dropped, p.loadWorld(l.traces)
}

// checkZeros refuses a written 0 where the settings would take it for the default.
func checkZeros(tree *value, s *scenario.Settings) error {
	nonZero := func(key string, zero bool) error {
		return scenario.Require(!zero || !tree.has(key), key, "must be above 0")
	}
	topology := cmp.Or(s.Topology, &scenario.Topology{})
	return cmp.Or(
		scenario.Require(s.Radio.Delay != scenario.Radio{}.Delay || !tree.has("radio.delay"), "radio.delay", scenario.TooShortDelay),
		nonZero("radio.rate", s.Radio.Rate == 0),
		nonZero("radio.exponent", s.Radio.Exponent == 0),
		nonZero("radio.nakagami_m", s.Radio.NakagamiM == 0),
		nonZero("topology.columns", topology.Columns == 0),
		nonZero("topology.degree", topology.Degree == 0),
	)
}

// checkFaultsWritten finds what is missing from faults, which their decoded form cannot tell from 0.
func checkFaultsWritten(tree *value, faults []scenario.Fault) error {
	for i := range faults {
		written, key := tree.child("faults").asList()[i], subkey("faults", i)
		if err := cmp.Or(
			scenario.Require(written.has("at"), key, "say when it strikes, as in `at: 100s`"),
			scenario.Require(written.has("loss") || faults[i].Actions() != nil, key, "say what happens: crash, restart, cut, join, partition, loss, churn or value"),
			scenario.Require(!written.has("value") || written.has("value.node") && written.has("value.to"), key+".value", "write it like {node: 3, to: 10}"),
			scenario.Require(!written.has("for") || faults[i].For != 0, key+".for", "must be above 0; leave it out to let the fault last"),
			scenario.Require(!written.has("restart_after") || faults[i].RestartAfter != 0, key+".restart_after", "must be above 0; leave it out to let the crash last"),
		); err != nil {
			return err
		}
	}
	return nil
}
