// Package catalogue describes algorithms from their declarations, for the terminal and the docs.
package catalogue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"electsim/campaign/check"
	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/scenario"
)

var overviewHeadings = []string{"Algorithm", "Promise", "Runs on", "Meant to survive"}

// declared is what holds under the default parameters.
func declared(algorithm election.Algorithm) election.Declaration {
	return algorithm.Declared(scenario.DefaultParams(algorithm.Declaration))
}

func overview(d election.Declaration) []string {
	return []string{d.Name, check.Promise(d), network(d.Needs), cmp.Or(string(d.Tolerates), "no change")}
}

func network(needs election.Needs) string {
	switch {
	case needs.Mobility != "":
		return needs.Mobility + " mobility"
	case needs.Topology == election.Ring:
		return "a ring"
	case needs.Topology == election.Complete:
		return "a complete graph"
	case needs.Topology == election.Static:
		return "any static graph"
	}
	return "any network"
}

type fact struct{ name, text string }

// facts leaves out what an algorithm does not declare.
func facts(d election.Declaration) []fact {
	promises, kinds := []string{check.Promise(d)}, []string{}
	for _, invariant := range d.Invariants {
		promises = append(promises, string(invariant))
	}
	for _, kind := range d.Kinds {
		if kind.Upkeep {
			kind.Name += " (upkeep)"
		}
		kinds = append(kinds, kind.Name)
	}
	return slices.DeleteFunc([]fact{
		{"Promise", strings.Join(promises, "; ")},
		{"Checked on", check.Describe(d.Tolerates)},
		{"Not meant for", hazards(d)},
		{"Assumptions", d.About.Assumptions},
		{"Needs", needs(d.Needs)},
		{"Hellos", hellos(d)},
		{"Complexity", d.About.Complexity},
		{"Messages", strings.Join(kinds, ", ")},
		{"On demand", onDemand(d)},
		{"Variant of", d.About.VariantOf},
		{"Source", d.About.Source},
		{"Known failures", d.About.KnownFailures},
	}, func(f fact) bool { return f.text == "" })
}

func hazards(d election.Declaration) string {
	var list []string
	for _, hazard := range d.Hazards() {
		list = append(list, describe.Hazard(hazard).String())
	}
	return strings.Join(list, ", ")
}

func hellos(d election.Declaration) string {
	if d.NoHellos {
		return "none, unless the scenario sets link.hello"
	}
	return ""
}

func onDemand(d election.Declaration) string {
	if d.ElectsOnDemand {
		return "the elect fault starts an election at any node"
	}
	return ""
}

func needs(n election.Needs) string {
	var list []string
	for _, need := range []struct {
		has  bool
		text string
	}{
		{n.Topology != "" || n.Mobility != "", network(n)},
		{n.OneInitiator, "one initiator"},
		{n.Size, "the number of nodes"},
		{n.Neighbours, "neighbour sensing"},
		{n.Position, "its position"},
		{n.Signal, "signal strengths"},
		{n.Storage, "stable storage"},
		{n.FIFO, "FIFO links"},
	} {
		if need.has {
			list = append(list, need.text)
		}
	}
	return strings.Join(list, ", ")
}

// meaning is a parameter's doc, with its choices where it has some.
func meaning(param election.Param) string {
	if param.Type == election.ChoiceType {
		return fmt.Sprintf("%s (%s)", param.Doc, strings.Join(param.Choices, " or "))
	}
	return param.Doc
}
