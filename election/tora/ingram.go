package tora

import "electsim/election"

func ingramAlgorithm() election.Algorithm {
	declaration := declare("ingram", election.LinkChanges, election.About{
		Title: "Ingram", Origin: election.Reconstruction,
		Summary: "Link reversal in which a leader carries the time of its election and the newest wins, so " +
			"that a departed leader cannot come back.",
		Assumptions: "Unique ids, causal clocks, reliable FIFO links whose loss both ends learn of.",
		Source:      "A reconstruction of Ingram, Radeva, Shields, Viqar, Walter and Welch, Distributed Computing, 2013.",
		BibTeX: `@article{ingram2013leader,
  author = {Ingram, Rebecca and Radeva, Tsvetomira and Shields, Patrick and Viqar, Saira and ` +
			`Walter, Jennifer E. and Welch, Jennifer L.},
  title = {A Leader Election Algorithm for Dynamic Networks with Causal Clocks},
  journal = {Distributed Computing},
  year = {2013}
}`,
	})
	declaration.ElectsOnDemand = true
	declaration.Params = []election.Param{
		election.ChoiceParam("clock", []string{"lamport", "global"},
			"what dates searches and elections: a logical clock, or simulated time"),
	}
	return election.Algorithm{
		Declaration: declaration,
		New: func(env election.Env, params election.Params) election.Node {
			n := &ingram{router{env: env, logical: params.Choice("clock") == "lamport"}}
			n.elect()
			return n
		},
	}
}

type ingram struct{ router }

func (n *ingram) elect() {
	n.height = height{leaderPair: leaderPair{elected: n.clock, leader: n.env.ID()}, id: n.env.ID()}
}

// Elect makes the node elect itself. Being the newest, that election wins the whole component.
func (n *ingram) Elect() { n.step(n.elect) }

// isStuck is false for a sink that has a neighbour with another leader, since that merge comes first.
func (n *ingram) isStuck() bool { return n.isSink() && n.neighboursAgree() }

func (n *ingram) LinkDown(peer election.ID) { n.loseLink(peer, n.elect, n.isStuck) }

func (n *ingram) Receive(from election.ID, update election.Message) {
	n.takeUpdate(from, update, func(theirs height, _ bool) {
		switch order := theirs.leaderPair.compare(n.height.leaderPair); {
		case order < 0:
			n.follow(theirs, theirs.level)
		case order > 0:
			n.tell(from)
		case n.isStuck():
			n.reverse()
		}
	})
}

func (n *ingram) reverse() {
	switch common, ok := n.commonLevel(); {
	case !ok:
		n.propagate()
	case common.began > 0 && !common.reflected:
		n.reflect(common)
	case common.began > 0 && common.origin == n.env.ID():
		n.elect()
	default:
		n.search()
	}
}
