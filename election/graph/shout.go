package graph

import "electsim/election"

const (
	questionKind = "question"
	yesKind      = "yes"
	noKind       = "no"
)

func shoutAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:       "shout",
			Promise:    election.Agreement,
			Invariants: []election.Invariant{election.NeverTwoLeaders},
			Kinds:      []election.Kind{{Name: questionKind}, {Name: yesKind}, {Name: noKind}},
			Params: []election.Param{
				election.BoolParam("plus", false, "Shout+: two questions that cross stand for each other's No"),
			},
			Needs: election.Needs{Neighbours: true, OneInitiator: true, Topology: election.Static},
			About: election.About{
				Title: "Shout", Origin: election.Published,
				Summary:     "The initiator floods a question that builds a spanning tree, and leads as its root.",
				Assumptions: "Static connected network, one initiator.",
				Complexity:  "Exactly 4m-2n+2 messages, or 2m as Shout+.",
				Source:      "Santoro, Design and Analysis of Distributed Algorithms, 2006.",
				BibTeX: `@book{santoro2006design,
  author = {Santoro, Nicola},
  title = {Design and Analysis of Distributed Algorithms},
  publisher = {Wiley},
  year = {2006}
}`,
			},
		},
		New: func(env election.Env, params election.Params) election.Node {
			return &shout{env: env, plus: params.Bool("plus")}
		},
		Formula: func(g election.Graph, params election.Params) election.Prediction {
			if params.Bool("plus") {
				return exactly("2m", 2*g.Links)
			}
			return exactly("4m-2n+2", 4*g.Links-2*g.Nodes+2)
		},
	}
}

type shout struct {
	election.Base
	env        election.Env
	plus       bool
	inTree     bool
	unanswered int
}

func (n *shout) Start() {
	if n.env.Initiator() {
		n.join(n.env.ID(), election.None)
	}
}

func (n *shout) Receive(from election.ID, message election.Message) {
	switch {
	case message.Kind == questionKind && !n.inTree:
		n.env.Send(from, election.NewMessage(yesKind))
		n.join(readID(message), from)
	case message.Kind == questionKind && !n.plus:
		n.env.Send(from, election.NewMessage(noKind))
	default:
		n.unanswered--
		if n.unanswered == 0 {
			n.env.SetState(election.Idle)
		}
	}
}

func (n *shout) join(root, parent election.ID) {
	n.inTree = true
	n.env.SetLeader(root)
	n.env.SetParent(parent)
	n.unanswered = sendToAllBut(n.env, n.env.Neighbours(), parent, election.NewMessage(questionKind, root))
	if n.unanswered > 0 {
		n.env.SetState(election.Electing)
	}
}
