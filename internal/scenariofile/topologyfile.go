package scenariofile

import (
	"errors"
	"reflect"
	"strings"

	"electsim/internal/mobility"
	"electsim/internal/scenario"
)

// loadTopologyFile reads topology.file as a trace, which gives it a copy in the results and a part in the runs' names.
func (l *loader) loadTopologyFile(p *Point, tree *value) error {
	topology := *p.Settings.Topology
	if !reflect.DeepEqual(topology, scenario.Topology{Label: topology.Label, File: topology.File}) {
		return &scenario.Problem{Key: "topology.file", Text: "a file gives the whole graph; leave out the block's other keys"}
	}
	spec, err := l.findTraces(mobility.Spec{Label: topology.Label, Trace: []string{topology.File}},
		tree.placeOf("topology.file"))
	if err != nil {
		return err
	}
	p.Settings.Topology, p.Settings.Mobility = nil, spec
	err = p.loadWorld(l.traces)
	if problem, ok := errors.AsType[*scenario.Problem](err); ok {
		problem.Key = "topology.file"
		if strings.Contains(problem.Text, "mobility.") {
			problem.Text += " (with the file given as mobility.trace or --trace, in place of topology.file)"
		}
	}
	return err
}
