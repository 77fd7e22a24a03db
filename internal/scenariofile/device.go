package scenariofile

import (
	"cmp"
	"fmt"
	"slices"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// maxDeviceIDs is how many ids a datagram can carry.
const maxDeviceIDs = 0xffff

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
	if !tree.has("link.hello") && declared.NoHellos {
		doc.Link.Hello = 0
	}
	if err := doc.check(tree, id, declared); err != nil {
		return scenario.Device{}, locate(err, tree)
	}
	device := scenario.Device{Params: params, Link: doc.Link, Nodes: doc.Nodes, Start: doc.Start.Std()}
	device.Initiator, err = doc.initiates(id)
	return device, locate(err, tree)
}

func deviceTree(declaration election.Declaration, sets []string) (*value, error) {
	tree := &value{place: place{source: "--set"}, form: mapping}
	for _, flag := range sets {
		set, err := readSet(flag, "")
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

// check refuses what cannot work on a device, or with the algorithm.
func (doc *deviceDocument) check(tree *value, id int, declared election.Declaration) error {
	if err := doc.checkAsScenario(tree); err != nil {
		return err
	}
	name, needs := declared.Name, declared.Needs
	onRing := needs.Topology == election.Ring || needs.Topology == election.Complete
	switch {
	case tree.has("nodes") && (doc.Nodes < 1 || doc.Nodes > maxDeviceIDs):
		return &scenario.Problem{Key: "nodes", Text: fmt.Sprintf("give a number from 1 to %d", maxDeviceIDs)}
	case id < 0 || id >= doc.ids():
		return badinput.Errorf("--id %d: the ids are 0 to %d", id, doc.ids()-1)
	case (needs.Size || onRing) && doc.Nodes < 2:
		return badinput.Errorf("%s must know how many nodes there are, at least 2; add --set nodes=N", name)
	case needs.Position:
		return badinput.Errorf("%s reads its position, and `electsim node` has no position sensor", name)
	case needs.Signal:
		return badinput.Errorf("%s reads the strength of signals, which `electsim node` cannot get from UDP", name)
	case needs.Neighbours && doc.Link.Hello == 0:
		return badinput.Errorf("%s needs to know its neighbours, which link.hello=off hides from it", name)
	case needs.OneInitiator && (doc.Initiators.Rule == "all" || len(doc.Initiators.List) > 1):
		return badinput.Errorf("%s must be started by exactly one node; name it with --set initiators=[ID]", name)
	}
	return nil
}

// checkAsScenario holds start and link to the rules of a scenario on a real network, whose nodes know no distances.
func (doc *deviceDocument) checkAsScenario(tree *value) error {
	setup := scenario.Setup{Settings: scenario.DefaultSettings()}
	s := &setup.Settings
	s.Radio.Model, s.Topology = "udp", &scenario.Topology{Shape: "line"}
	s.Start, s.Link = doc.Start, doc.Link
	s.Duration = max(s.Duration, s.Start+1)
	dropped, err := setup.Complete(tree.has)
	if err != nil {
		return err
	}
	for _, unused := range dropped {
		if unused.Changed && tree.has(unused.Key) {
			return &scenario.Problem{Key: unused.Key, Text: "would change nothing: " + unused.Reason}
		}
	}
	doc.Link = s.Link
	return nil
}

func (doc *deviceDocument) ids() int { return cmp.Or(doc.Nodes, maxDeviceIDs) }

// initiates takes node 0 for `one`, since devices cannot draw an initiator among themselves.
func (doc *deviceDocument) initiates(id int) (bool, error) {
	initiator := doc.Initiators.Rule == "all" || doc.Initiators.Rule == "one" && id == 0
	for _, ref := range doc.Initiators.List {
		listed, err := scenario.FindNode(ref, nil, doc.ids())
		if err != nil {
			return false, &scenario.Problem{Key: "initiators", Text: err.Error()}
		}
		initiator = initiator || listed == id
	}
	return initiator, nil
}
