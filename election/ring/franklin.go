package ring

import "electsim/election"

func franklinAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "franklin",
			Kinds: []election.Kind{{Name: tokenKind}},
			Needs: election.Needs{FIFO: true},
			About: election.About{
				Title: "Franklin", Origin: election.Published,
				Summary: "On a two-way ring, a node stays active for another round only if it beats the nearest active " +
					"node on both sides.",
				Assumptions: "Two-way ring, unique ids, FIFO links.",
				Complexity:  "Exactly 2n(R+1) messages for R <= log n rounds of elimination, and n to announce.",
				Source:      "Franklin, Communications of the ACM, 1982.",
				BibTeX: `@article{franklin1982improved,
  author = {Franklin, W. Randolph},
  title = {On an Improved Algorithm for Decentralized Extrema Finding in Circular Configurations of Processors},
  journal = {Communications of the ACM},
  volume = {25},
  number = {5},
  year = {1982}
}`,
			},
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return atMost("2n floor(log k)+3n", g.Nodes*(2*floorLog(g.Initiators)+3))
		},
	}, func(m *member) rules { return &franklin{member: m} })
}

type franklin struct {
	*member
	active bool
	// waiting holds the ids that came in each direction, since one side can be a round ahead.
	waiting [2][]election.ID
}

func (n *franklin) compete() {
	n.active = true
	n.pass(forward, n.env.ID())
	n.pass(backward, n.env.ID())
}

func (n *franklin) pass(way direction, id election.ID) {
	n.send(way, election.NewMessage(tokenKind, id, way))
}

func (n *franklin) receive(message election.Message) {
	var id election.ID
	var way direction
	message.Scan(&id, &way)
	if !n.active {
		n.send(way, message)
		return
	}
	n.waiting[way] = append(n.waiting[way], id)
	if len(n.waiting[opposite(way)]) > 0 {
		n.endRound(n.take(forward), n.take(backward))
	}
}

func (n *franklin) take(way direction) election.ID {
	id := n.waiting[way][0]
	n.waiting[way] = n.waiting[way][1:]
	return id
}

func (n *franklin) endRound(behind, ahead election.ID) {
	switch own := n.env.ID(); {
	case behind == own:
		n.announce(own)
	case n.beats(own, behind) && n.beats(own, ahead):
		n.compete()
	default:
		n.active = false
		for way, ids := range n.waiting {
			for _, id := range ids {
				n.pass(way, id)
			}
		}
	}
}
