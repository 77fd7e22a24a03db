package scenariofile

import (
	"cmp"
	"slices"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// deviceDocument is the keys of a scenario that make sense for one node on a real device.
type deviceDocument struct {
	Nodes      int                 `json:"nodes"`
	Start      units.Duration      `json:"start"`
	Initiators scenario.Initiators `json:"initiators"`
	Params     *value              `json:"params"`
	Link       scenario.Link       `json:"link"`
}

// ReadDevice reads the KEY=VALUE flags of the node with an id. A parameter's key may leave out "params.".
func ReadDevice(algorithm election.Algorithm, id int, sets []string) (scenario.Device, error) {
	tree, err := deviceTree(algorithm.Declaration, sets)
	if err != nil {
		return scenario.Device{}, err
	}
	settings := scenario.DefaultSettings()
	doc := deviceDocument{Start: settings.Start, Initiators: settings.Initiators, Link: settings.Link}
	if err := decode(tree, "", &doc); err != nil {
		return scenario.Device{}, err
	}
	params, err := new(chooser).params(algorithm.Declaration, doc.Params)
	if err != nil {
		return scenario.Device{}, err
	}
	declared := algorithm.Declared(params)
	// An algorithm that follows changes takes its neighbours as they come, like a node that enters a simulation late.
	if !tree.has("start") && declared.Tolerates != "" {
		doc.Start = 0
	}
	if !tree.has("initiators") && declared.Needs.OneInitiator {
		doc.Initiators.Rule = "one"
	}
	initiator, err := doc.check(tree, id, declared)
	if err != nil {
		return scenario.Device{}, locate(err, tree)
	}
	return scenario.Device{Params: params, Link: doc.Link, Nodes: doc.Nodes, Start: doc.Start.Std(), Initiator: initiator}, nil
}

func deviceTree(declaration election.Declaration, sets []string) (*value, error) {
	tree := &value{place: place{source: "--set"}, form: mapping}
	for _, flag := range sets {
		set, err := readSet(flag)
		if err != nil {
			return nil, err
		}
		isParam := func(param election.Param) bool { return sameKey(param.Name, set.path[0]) }
		if slices.ContainsFunc(declaration.Params, isParam) {
			set.path = slices.Concat(keyPath{"params"}, set.path)
		}
		tree, err = set.apply(tree)
		if err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// check holds the settings to the rules of a scenario, and reports whether the node initiates.
func (doc *deviceDocument) check(tree *value, id int, declared election.Declaration) (initiator bool, err error) {
	const mostNodes = 10_000
	setup := scenario.Setup{Settings: scenario.DefaultSettings()}
	s := &setup.Settings
	s.Mobility = &mobility.Spec{Model: "static"}
	s.Start, s.Initiators, s.Link, s.Nodes = doc.Start, doc.Initiators, doc.Link, mostNodes
	s.Duration = max(s.Duration, s.Start+1)
	if tree.has("nodes") {
		s.Nodes = doc.Nodes
	}
	dropped, err := setup.Complete(tree.has)
	if err != nil {
		return false, err
	}
	for _, unused := range dropped {
		if unused.Changed && tree.has(unused.Key) {
			return false, &scenario.Problem{Key: unused.Key, Text: "would change nothing: " + unused.Reason}
		}
	}
	doc.Link = s.Link

	needs := declared.Needs
	onRing := needs.Topology == election.Ring || needs.Topology == election.Complete
	switch {
	case id < 0 || id >= s.Nodes:
		return false, badinput.Errorf("--id %d: the ids are 0 to %d", id, s.Nodes-1)
	case (needs.Size || onRing) && doc.Nodes < 2:
		return false, badinput.Errorf("%s must know how many nodes there are, at least 2; add --set nodes=N", declared.Name)
	case needs.Neighbours && s.Link.Hello == 0:
		return false, badinput.Errorf("%s needs to know its neighbours, which link.hello=off hides from it", declared.Name)
	case needs.OneInitiator && (s.Initiators.Rule == "all" || len(s.Initiators.List) > 1):
		return false, badinput.Errorf("%s must be started by exactly one node; name it with --set initiators=[ID]", declared.Name)
	}
	// Devices cannot draw one initiator among themselves, so it is node 0.
	initiator = s.Initiators.Rule == "all" || s.Initiators.Rule == "one" && id == 0
	for _, ref := range s.Initiators.List {
		listed, findErr := scenario.FindNode(ref, nil, s.Nodes)
		initiator, err = initiator || listed == id, cmp.Or(err, findErr)
	}
	return initiator, err
}
