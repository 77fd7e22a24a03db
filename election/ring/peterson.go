package ring

import "electsim/election"

func petersonAlgorithm() election.Algorithm {
	return oneWayFranklin("peterson", election.About{
		Title: "Peterson", Origin: election.Published,
		Source: "Peterson, ACM TOPLAS, 1982: the basic algorithm, not the one improved to 1.44n log n.",
		BibTeX: `@article{peterson1982unidirectional,
  author = {Peterson, Gary L.},
  title = {An {$O(n \log n)$} Unidirectional Algorithm for the Circular Extrema Problem},
  journal = {ACM Transactions on Programming Languages and Systems},
  volume = {4},
  number = {4},
  year = {1982}
}`,
	})
}

func dolevKlaweRodehAlgorithm() election.Algorithm {
	return oneWayFranklin("dolev-klawe-rodeh", election.About{
		Title: "Dolev-Klawe-Rodeh", Origin: election.Published,
		Source: "Dolev, Klawe and Rodeh, Journal of Algorithms, 1982: the basic algorithm, which is the same " +
			"as Peterson's, not the one improved to 1.356n log n.",
		BibTeX: `@article{dolev1982unidirectional,
  author = {Dolev, Danny and Klawe, Maria and Rodeh, Michael},
  title = {An {$O(n \log n)$} Unidirectional Distributed Algorithm for Extrema Finding in a Circle},
  journal = {Journal of Algorithms},
  volume = {3},
  number = {3},
  year = {1982}
}`,
	})
}

// oneWayFranklin is the algorithm that the two papers found independently.
func oneWayFranklin(name string, about election.About) election.Algorithm {
	about.Summary = "Franklin's rounds on a one-way ring: an active node learns the two active ids behind it, and " +
		"carries on for the nearer if that is the best of the three."
	about.Assumptions = "One-way ring, unique ids, FIFO links."
	about.Complexity = "Exactly n(2R+1) messages for R <= log n rounds of elimination, and n to announce."
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  name,
			Kinds: []election.Kind{{Name: tokenKind}},
			Needs: election.Needs{FIFO: true},
			About: about,
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return atMost("2n floor(log k)+2n", g.Nodes*(2*floorLog(g.Initiators)+2))
		},
	}, func(m *member) rules { return &peterson{member: m} })
}

type peterson struct {
	*member
	active bool
	// held is the id that the node stands for. nearer is the round's first id, or None before it comes.
	held, nearer election.ID
}

func (n *peterson) compete() { n.competeFor(n.env.ID()) }

func (n *peterson) competeFor(id election.ID) {
	n.active, n.held, n.nearer = true, id, election.None
	n.send(forward, token(id))
}

func (n *peterson) receive(message election.Message) {
	switch id := readToken(message); {
	case !n.active:
		n.send(forward, message)
	case n.nearer == election.None && id == n.held:
		n.announce(id) // on behalf of the id's owner, which may be another node
	case n.nearer == election.None:
		n.nearer = id
		n.send(forward, message)
	case n.beats(n.nearer, n.held) && n.beats(n.nearer, id):
		n.competeFor(n.nearer)
	default:
		n.active = false
	}
}
