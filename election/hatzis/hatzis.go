package hatzis

import (
	"time"

	"electsim/election"
)

var (
	announceParam = election.BoolParam("announce", false,
		"the winner floods the result, which also passes over links that come up later")
	retryParam = election.DurationParam("retry", time.Second,
		"wait for an answer or a receipt before trying again").Tuned(0.1, 10)
	ticketsParam = election.IntParam("tickets", 256,
		"size of the set that tickets are drawn from; one draw in this many is a tie").AtLeast(2).AtMost(1 << 30)
	failureParam = election.FloatParam("failure_probability", 0.1,
		"accepted chance of stopping with several leaders").AtLeast(1e-4).AtMost(1)
	expectedTimeParam = election.DurationParam("expected_time", 200*time.Second,
		"bound on the mean time until one host is left; it grows with the area, "+
			"and the default suits 20 hosts on 500 m").AtMost(24 * 60 * 60)
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{nonCompulsory(), lasVegas(), anonymousHosts()}
}

const announcingSummary = "Two participants that meet compare ids, and the smaller hands over its count and drops " +
	"out, so the election advances only as nodes move. The one that has counted every node floods the result. " +
	"A lost leader is not replaced."

func nonCompulsory() election.Algorithm {
	algorithm := family("hatzis", election.About{
		Title: "Hatzis", Origin: election.Reconstruction,
		Summary: "Two participants that meet compare ids, and the smaller hands over its count and drops out. " +
			"Nothing is relayed, so the election advances only as nodes move, and a lost leader is not " +
			"replaced.",
		Assumptions: "Unique ids, no crash, and every two participants meet in the end. With announce, n is known.",
	})
	algorithm.Adjust = func(declared election.Declaration, params election.Params) election.Declaration {
		if params.Bool(announceParam.Name) {
			declared.About.Summary = announcingSummary
		}
		return sizeToAnnounce(declared, params)
	}
	algorithm.Formula = allInRange
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		return newHost(env, params, named{env.ID()})
	}
	return algorithm
}

func lasVegas() election.Algorithm {
	algorithm := family("hatzis-lasvegas", election.About{
		Title: "Hatzis-LV", Origin: election.Reconstruction,
		Summary: "Hatzis's protocol on compulsory random walks. It stops at a time derived from an accepted " +
			"probability of failure, and whoever still participates then leads.",
		Assumptions:   "Unique ids, no crash, a common clock, and all hosts walk at random.",
		KnownFailures: "With up to the failure probability, several leaders remain for good. ",
	}, failureParam, expectedTimeParam)
	algorithm.Needs.Mobility = "random-walk"
	algorithm.Formula = allInRange
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		h := newHost(env, params, named{env.ID()})
		// By Markov's inequality, an election outlasts its mean divided by p with probability at most p.
		h.deadline = time.Duration(float64(params.Duration(expectedTimeParam.Name)) / params.Float(failureParam.Name))
		return h
	}
	return algorithm
}

func anonymousHosts() election.Algorithm {
	algorithm := family("hatzis-anonymous", election.About{
		Title: "Hatzis-Anon", Origin: election.Reconstruction,
		Summary: "Hatzis's protocol without ids: at each meeting both hosts draw a random ticket, and draw " +
			"again on a tie.",
		Assumptions: "A host can tell its peers apart, no crash, and every two participants meet in the end. With " +
			"announce, n is known.",
	}, ticketsParam)
	algorithm.Adjust = sizeToAnnounce
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		longestPause := params.Duration(retryParam.Name) / 2
		return newHost(env, params, anonymous{env.Rand(), params.Int(ticketsParam.Name), longestPause})
	}
	return algorithm
}

// family declares what the members have in common.
func family(name string, about election.About, params ...election.Param) election.Algorithm {
	about.Complexity = "n-1 decisive duels of 4 messages, and 2 for each challenge that is declined. The time " +
		"depends on the motion."
	about.KnownFailures += "Losers do not relay, so a static network usually keeps several leaders. Nothing replaces a " +
		"leader that crashes or leaves."
	about.Source = "Hatzis, Pentaris, Spirakis, Tampakas and Tan, SPAA 1999; the rules and messages are our reconstruction"
	about.BibTeX = `@inproceedings{hatzis1999,
  author    = {Hatzis, K. P. and Pentaris, G. P. and Spirakis, P. G. and Tampakas, V. T. and Tan, R. B.},
  title     = {Fundamental Control Algorithms in Mobile Networks},
  booktitle = {Proceedings of the 11th Annual ACM Symposium on Parallel Algorithms and Architectures (SPAA)},
  pages     = {251--260},
  year      = {1999}
}`
	return election.Algorithm{Layouts: layouts, Declaration: election.Declaration{
		Name:       name,
		Promise:    election.Uniqueness,
		Tolerates:  election.Meetings,
		Invariants: []election.Invariant{election.CountsAddUp},
		Needs:      election.Needs{Neighbours: true},
		Kinds: []election.Kind{
			{Name: kindDuel}, {Name: kindAnswer}, {Name: kindDecline},
			{Name: kindHandOver}, {Name: kindReceipt}, {Name: kindAnnounce},
		},
		Params: append([]election.Param{announceParam, retryParam}, params...),
		About:  about,
	}}
}

// sizeToAnnounce declares that the winner needs n to know that it has won.
func sizeToAnnounce(declared election.Declaration, params election.Params) election.Declaration {
	declared.Needs.Size = params.Bool(announceParam.Name)
	return declared
}

// allInRange predicts the one case that does not depend on motion: every host challenges the largest and loses.
func allInRange(graph election.Graph, _ election.Params) election.Prediction {
	if graph.Links != graph.Nodes*(graph.Nodes-1)/2 {
		return election.Prediction{}
	}
	return election.Prediction{
		Text: "4(n-1)", Relation: election.Exactly, Messages: float64(4 * (graph.Nodes - 1)),
		Kinds: []string{kindDuel, kindAnswer, kindDecline, kindHandOver, kindReceipt},
	}
}
