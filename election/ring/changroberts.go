package ring

import "electsim/election"

func changRobertsAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "chang-roberts",
			Kinds: []election.Kind{{Name: tokenKind}},
			About: election.About{
				Title: "Chang-Roberts", Origin: election.Published,
				Summary:     "On a ring, an id travels only until it meets a better initiator; the one that comes home has won.",
				Assumptions: "One-way ring, unique ids. Links may reorder.",
				Complexity:  "From 2n-1 to n(n+1)/2 messages, n H(n) on average over all orders, and n to announce.",
				Source:      "Chang and Roberts, Communications of the ACM, 1979.",
				BibTeX: `@article{chang1979improved,
  author = {Chang, Ernest and Roberts, Rosemary},
  title = {An Improved Algorithm for Decentralized Extrema-Finding in Circular Configurations of Processes},
  journal = {Communications of the ACM},
  volume = {22},
  number = {5},
  year = {1979}
}`,
			},
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			laps := 1.0
			for rank := 1; rank <= g.Initiators; rank++ {
				laps += 1 / float64(rank)
			}
			return election.Prediction{Text: "n H(k)+n", Messages: laps * float64(g.Nodes), Relation: election.OnAverage}
		},
	}, func(m *member) rules { return changRoberts{m} })
}

type changRoberts struct{ *member }

func (n changRoberts) compete() { n.send(forward, token(n.env.ID())) }

func (n changRoberts) receive(message election.Message) {
	if id := readToken(message); id == n.env.ID() {
		n.announce(id)
	} else if !n.env.Initiator() || n.beats(id, n.env.ID()) {
		n.send(forward, message)
	}
}
