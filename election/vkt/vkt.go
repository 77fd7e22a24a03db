package vkt

import (
	"slices"

	"electsim/election"
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{unicastAlgorithm(), broadcastAlgorithm(), optAlgorithm(), leanAlgorithm()}
}

const (
	source = "Vasudevan, Kurose and Towsley, ICNP 2004"
	bibTeX = `@inproceedings{vasudevan2004,
  author    = {Vasudevan, Sudarshan and Kurose, Jim and Towsley, Don},
  title     = {Design and Analysis of a Leader Election Algorithm for Mobile Ad Hoc Networks},
  booktitle = {Proceedings of the 12th IEEE International Conference on Network Protocols (ICNP)},
  year      = {2004}
}`
	valueChanges = "A change of values starts no election unless the leader's falls below the threshold. " +
		"Without handover, a leader stays when another node becomes better."
)

// family declares what the members have in common.
func family(name string, about election.About) election.Declaration {
	about.KnownFailures += valueChanges
	about.BibTeX = bibTeX
	return election.Declaration{
		Name:       name,
		Promise:    election.Best,
		Criterion:  election.ByValue,
		Tolerates:  election.SilentChanges,
		Invariants: []election.Invariant{election.FirstLeaderStays},
		Kinds: []election.Kind{
			{Name: kindElection}, {Name: kindAck}, {Name: kindLeader},
			{Name: kindProbe, Upkeep: true}, {Name: kindReply, Upkeep: true}, {Name: kindHeartbeat, Upkeep: true},
		},
		Params: []election.Param{
			heartbeatParam, maxMissedParam, marginParam, probeIntervalParam, probeTimeoutParam,
			thresholdParam, restartParam, mergeByParam, answerWorseParam, countProbesParam,
			handoverParam, handoverMarginParam, handoverHoldParam,
		},
		About: about,

		ToleratesValues: election.FallsBelowThreshold,
		ElectsOnDemand:  true,
	}
}

func unicastAlgorithm() election.Algorithm {
	declared := family("vkt", election.About{
		Title: "VKT", Origin: election.Reconstruction,
		Summary: "A source grows a spanning tree, whose acknowledgements bring it the best node, and floods " +
			"the result; a leader whose heartbeats stop is replaced. This first form sends each neighbour " +
			"a message of its own.",
		Assumptions: "Unique ids, two-way links, known neighbours.",
		Complexity:  "6m-3n+3 messages with one initiator on a static network, or 4m-n+1 with leader_via: tree.",
		Source:      source + "; what its prose leaves open is our reconstruction",
	})
	declared.Needs = election.Needs{Neighbours: true}
	declared.Params = append(declared.Params, leaderViaParam, retriesParam, retryIntervalParam)
	return election.Algorithm{
		Declaration: declared,
		Layouts:     layouts(),
		New:         newUnicast,
		Adjust:      adjustUnicast,
		Formula:     unicastFormula,
	}
}

func unicastFormula(graph election.Graph, params election.Params) election.Prediction {
	switch via := params.Choice(leaderViaParam.Name); {
	case params.Int(retriesParam.Name) > 0:
		return election.Prediction{}
	case via == viaTree:
		return oneSource("4m-n+1", election.Exactly, func(n, m int) int { return 4*m - n + 1 })(graph, params)
	case via == viaBroadcast:
		return oneSource("4m-n+2", election.Exactly, func(n, m int) int { return 4*m - n + 2 })(graph, params)
	}
	return oneSource("6m-3n+3", election.Exactly, func(n, m int) int { return 6*m - 3*n + 3 })(graph, params)
}

func broadcastAlgorithm() election.Algorithm {
	return withChild(newBroadcast, "vkt-broadcast", "VKT-Broadcast",
		"VKT with one broadcast in place of a message to each neighbour. Children make themselves "+
			"known to their parent, so an election costs the same however dense the network is.")
}

func optAlgorithm() election.Algorithm {
	algorithm := withChild(newOpt, "vkt-opt", "VKT-Opt",
		"Broadcast VKT in which a node that still has a leader stays out of other nodes' elections, "+
			"and takes the winner only if it is better.")
	algorithm.Params = append(algorithm.Params, stayOutParam)
	return algorithm
}

func withChild(
	newNode func(election.Env, election.Params) election.Node, name, title, summary string,
) election.Algorithm {
	declared := family(name, election.About{
		Title: title, Origin: election.Reconstruction,
		Summary:     summary,
		Assumptions: "Unique ids, two-way links, a round trip shorter than child_timeout.",
		Complexity:  "4n-2 messages with one initiator on a static network.",
		Source:      source + "; the details are our reconstruction",
	})
	declared.NoHellos = true
	declared.Kinds = append(declared.Kinds, election.Kind{Name: kindChild})
	declared.Params = append(declared.Params, childTimeoutParam)
	return election.Algorithm{
		Declaration: declared,
		Layouts:     layouts(),
		New:         newNode,
		Adjust:      adjustKinds,
		Formula:     oneSource("4n-2", election.Exactly, func(n, _ int) int { return 4*n - 2 }),
	}
}

func leanAlgorithm() election.Algorithm {
	declared := family("vkt-lean", election.About{
		Title: "VKT-Lean", Origin: election.Ours,
		Summary: "Optimised VKT without Child messages, in which a node relays a broadcast only if one of its " +
			"neighbours may still need it.",
		Assumptions: "Unique ids, two-way links, a round trip shorter than child_timeout. " +
			"Without overhear, lost links reported.",
		Complexity:    "At most 3n-1 messages, less one per leaf of the tree, with one initiator on a static network.",
		Source:        "This project, after " + source,
		KnownFailures: "Pruned heartbeats have little redundancy, so heavy loss causes more false alarms than in vkt-opt. ",
	})
	declared.Params = append(declared.Params, childTimeoutParam, relayDelayParam, overhearParam)
	declared.About.VariantOf = "vkt-opt"
	declared.About.OriginBibTeX = bibTeX
	declared.About.BibTeX = ""
	declared.NoHellos = true
	return election.Algorithm{
		Declaration: declared,
		Layouts:     layouts(),
		New:         newLean,
		Adjust:      adjustLean,
		Formula:     oneSource("3n-1", election.AtMost, func(n, _ int) int { return 3*n - 1 }),
	}
}

// adjustKinds takes Probes and Replies out of the upkeep, if they are to be counted.
func adjustKinds(declared election.Declaration, params election.Params) election.Declaration {
	declared.Kinds = slices.Clone(declared.Kinds)
	for i, kind := range declared.Kinds {
		if kind.Name == kindProbe || kind.Name == kindReply {
			declared.Kinds[i].Upkeep = !params.Bool(countProbesParam.Name)
		}
	}
	return declared
}

func adjustUnicast(declared election.Declaration, params election.Params) election.Declaration {
	declared = adjustKinds(declared, params)
	if params.Int(retriesParam.Name) > 0 {
		declared.Kinds = append(declared.Kinds, election.Kind{Name: kindConfirm})
	}
	return declared
}

// adjustLean asks for hellos and for notices of lost links, unless the node overhears its neighbours.
func adjustLean(declared election.Declaration, params election.Params) election.Declaration {
	if !params.Bool(overhearParam.Name) {
		declared.NoHellos = false
		declared.Tolerates = election.Crashes
	}
	return adjustKinds(declared, params)
}

type formula = func(election.Graph, election.Params) election.Prediction

// oneSource predicts nothing for several initiators, whose count depends on how their computations race, nor
// with Probes, whose count depends on the delays.
func oneSource(text string, relation election.Relation, count func(n, m int) int) formula {
	return func(graph election.Graph, params election.Params) election.Prediction {
		if graph.Initiators != 1 || params.Bool(countProbesParam.Name) {
			return election.Prediction{}
		}
		return election.Prediction{Text: text, Relation: relation, Messages: float64(count(graph.Nodes, graph.Links))}
	}
}
