package graph

import "electsim/election"

const (
	candidateKind = "candidate"
	askKind       = "ask"
	answerKind    = "answer"
)

func virtualRingAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:       "virtual-ring",
			Promise:    election.Agreement,
			Invariants: []election.Invariant{election.NeverTwoLeaders},
			Kinds:      []election.Kind{{Name: candidateKind}, {Name: askKind}, {Name: answerKind}, {Name: announceKind}},
			Needs:      election.Needs{Neighbours: true, Topology: election.Complete},
			About: election.About{
				Title: "Virtual Ring", Origin: election.Reconstruction,
				Summary: "On a complete graph, candidates learn who precedes them on a ring; a larger one asks a " +
					"smaller for its predecessor, which retires it, until one precedes itself.",
				Assumptions: "Complete graph with a known ring through it, unique ids.",
				Complexity:  "Exactly n+2(k-1) messages for k initiators, and n-1 to announce.",
				Source: "A reconstruction, from a second-hand account, of Villadangos, Córdoba, Fariña and Prieto, " +
					"PDP 2005.",
				BibTeX: `@inproceedings{villadangos2005efficient,
  author = {Villadangos, J. and C{\'o}rdoba, A. and Fari{\~n}a, F. and Prieto, M.},
  title = {Efficient Leader Election in Complete Networks},
  booktitle = {Euromicro Conference on Parallel, Distributed and Network-Based Processing (PDP)},
  year = {2005}
}`,
			},
		},
		New: func(env election.Env, _ election.Params) election.Node {
			return &virtualRing{env: env, predecessor: election.None, asker: election.None}
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return exactly("2n+2k-3", 2*g.Nodes+2*g.Initiators-3)
		},
	}
}

type virtualRing struct {
	election.Base
	env election.Env
	// predecessor is the nearest candidate behind this one, or None while it is not yet known.
	predecessor election.ID
	// asker is the larger candidate that waits to be told the predecessor, or None.
	asker election.ID
}

func (n *virtualRing) Start() {
	if n.env.Initiator() {
		n.env.SetState(election.Electing)
		n.env.Send(n.env.Successor(), election.NewMessage(candidateKind, n.env.ID()))
	}
}

func (n *virtualRing) Receive(from election.ID, message election.Message) {
	switch {
	case message.Kind == announceKind:
		announce(n.env, readID(message), nil)
	case !n.env.Initiator():
		n.env.SetState(election.Electing)
		n.env.Send(n.env.Successor(), message)
	case message.Kind == askKind:
		n.asker = from
		n.advance()
	default:
		n.predecessor = readID(message)
		n.advance()
	}
}

func (n *virtualRing) advance() {
	switch own := n.env.ID(); {
	case n.predecessor == election.None:
	case n.predecessor == own:
		announce(n.env, own, n.env.Neighbours())
	case n.asker != election.None:
		// The asker takes this node's place, so no one will ask it again.
		n.env.Send(n.asker, election.NewMessage(answerKind, n.predecessor))
	case own > n.predecessor:
		n.env.Send(n.predecessor, election.NewMessage(askKind))
		n.predecessor = election.None
	}
}
