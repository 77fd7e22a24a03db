package graph

import "electsim/election"

const (
	basicKind  = "basic"
	signalKind = "signal"
)

func dijkstraScholtenAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:       "dijkstra-scholten",
			Promise:    election.Agreement,
			Invariants: []election.Invariant{election.NeverTwoLeaders},
			Kinds:      []election.Kind{{Name: basicKind}, {Name: signalKind}, {Name: announceKind}},
			Needs:      election.Needs{Neighbours: true, OneInitiator: true, Topology: election.Static},
			About: election.About{
				Title: "Dijkstra-Scholten", Origin: election.Reconstruction,
				Summary: "One diffusing computation, a flood, whose signals bring the largest id to the initiator; " +
					"once it detects termination it announces that id down the tree.",
				Assumptions: "Static connected network, unique ids, one initiator.",
				Complexity:  "Exactly 2m-n+1 basic messages, one signal for each, and n-1 to announce.",
				Source: "Dijkstra and Scholten, Information Processing Letters, 1980, which detects termination; the " +
					"election on top of it is the static core of VKT.",
				BibTeX: `@article{dijkstra1980termination,
  author = {Dijkstra, Edsger W. and Scholten, Carel S.},
  title = {Termination Detection for Diffusing Computations},
  journal = {Information Processing Letters},
  volume = {11},
  number = {1},
  year = {1980}
}`,
			},
		},
		New: func(env election.Env, _ election.Params) election.Node {
			return &dijkstraScholten{env: env, largest: env.ID()}
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return exactly("4m-n+1", 4*g.Links-g.Nodes+1)
		},
	}
}

type dijkstraScholten struct {
	election.Base
	env      election.Env
	reached  bool
	parent   election.ID
	children []election.ID
	// deficit counts the node's basic messages that have not been signalled.
	deficit int
	// largest is the largest id in the node's subtree so far.
	largest election.ID
}

func (n *dijkstraScholten) Start() {
	if n.env.Initiator() {
		n.engage(election.None)
	}
}

func (n *dijkstraScholten) Receive(from election.ID, message election.Message) {
	switch {
	case message.Kind == announceKind:
		announce(n.env, readID(message), n.children)
	case message.Kind == signalKind:
		// Only a child's signal holds an id.
		if largest := readID(message); largest != election.None {
			n.children = append(n.children, from)
			n.largest = max(n.largest, largest)
		}
		n.deficit--
		n.leaveIfDone()
	case n.reached:
		n.env.Send(from, election.NewMessage(signalKind, election.None))
	default:
		n.engage(from)
	}
}

// engage does the node's whole share of the computation, so it is passive from here on.
func (n *dijkstraScholten) engage(parent election.ID) {
	n.reached, n.parent = true, parent
	n.env.SetParent(parent)
	n.env.SetState(election.Electing)
	n.deficit = sendToAllBut(n.env, n.env.Neighbours(), parent, election.NewMessage(basicKind))
	n.leaveIfDone()
}

func (n *dijkstraScholten) leaveIfDone() {
	switch {
	case n.deficit != 0:
	case n.parent == election.None:
		announce(n.env, n.largest, n.children)
	default:
		n.env.Send(n.parent, election.NewMessage(signalKind, n.largest))
	}
}
