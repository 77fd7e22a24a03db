package ring

import "electsim/election"

func leLannAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "lelann",
			Kinds: []election.Kind{{Name: tokenKind}},
			Needs: election.Needs{FIFO: true},
			About: election.About{
				Title: "Le Lann", Origin: election.Published,
				Summary: "On a ring, every initiator's id goes all the way round; when its own returns, a node picks " +
					"the best that it has seen.",
				Assumptions:   "One-way ring, unique ids, FIFO links.",
				Complexity:    "Exactly kn messages for k initiators, and n to announce.",
				Source:        "Le Lann, IFIP Congress 1977.",
				KnownFailures: "Without FIFO an id can overtake a better one, and two nodes lead (scenario lelann-without-fifo).",
				BibTeX: `@inproceedings{lelann1977distributed,
  author = {Le Lann, G{\'e}rard},
  title = {Distributed Systems: Towards a Formal Approach},
  booktitle = {IFIP Congress},
  year = {1977}
}`,
			},
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return election.Prediction{Text: "kn+n", Messages: float64((g.Initiators + 1) * g.Nodes), Relation: election.Exactly}
		},
	}, func(m *member) rules { return &leLann{member: m, best: m.env.ID()} })
}

type leLann struct {
	*member
	best election.ID
}

func (n *leLann) compete() { n.send(forward, token(n.env.ID())) }

func (n *leLann) receive(message election.Message) {
	switch id := readToken(message); {
	case id != n.env.ID():
		if n.beats(id, n.best) {
			n.best = id
		}
		n.send(forward, message)
	// Every other initiator sent its id before relaying this one, so FIFO has brought them all.
	case n.best == id:
		n.announce(id)
	default:
		n.decide(n.best)
	}
}
