package ring

import (
	"cmp"

	"electsim/election"
)

var itaiRodehLayouts = map[string]election.Layout{
	tokenKind: {
		election.FieldOf[int]("round"),
		election.FieldOf[election.ID]("identity"),
		election.FieldOf[int]("hops"),
		election.FieldOf[bool]("unique"),
	},
	announceKind: layouts[announceKind],
}

func itaiRodehAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "itai-rodeh",
			Kinds: []election.Kind{{Name: tokenKind}},
			Params: []election.Param{
				election.IntParam("identities", 0,
					"how many identities a node draws from; 0 means n, and with 1 no tie is ever broken").AtLeast(0).AtMost(1e9),
			},
			Needs: election.Needs{Size: true},
			About: election.About{
				Title: "Itai-Rodeh", Origin: election.Published,
				Summary:     "Chang-Roberts on identities drawn at random; candidates that tie for the best draw again.",
				Assumptions: "Anonymous one-way ring of known size. Links may reorder, since tokens carry their round.",
				Complexity: "A round of k candidates costs at most kn messages; O(n log n) on average, and n to announce. " +
					"It ends with probability 1.",
				Source: "Itai and Rodeh, Information and Computation, 1990.",
				BibTeX: `@article{itai1990symmetry,
  author = {Itai, Alon and Rodeh, Michael},
  title = {Symmetry Breaking in Distributed Networks},
  journal = {Information and Computation},
  volume = {88},
  number = {1},
  year = {1990}
}`,
			},
		},
		Layouts: itaiRodehLayouts,
	}, func(m *member) rules { return &itaiRodeh{member: m} })
}

type itaiRodeh struct {
	*member
	active bool
	round  int
	drawn  election.ID
}

func (n *itaiRodeh) compete() {
	n.active = true
	n.round++
	n.drawn = election.ID(n.env.Rand().IntN(cmp.Or(n.params.Int("identities"), n.env.Size())))
	n.env.Note("round", float64(n.round))
	n.send(forward, election.NewMessage(tokenKind, n.round, n.drawn, 1, true))
}

func (n *itaiRodeh) receive(message election.Message) {
	var (
		round, hops int
		drawn       election.ID
		unique      bool
	)
	message.Scan(&round, &drawn, &hops, &unique)
	switch home := hops == n.env.Size(); {
	case !n.active:
	case home && unique:
		// The election is over. The id is read only to give the log a name for the winner.
		n.announce(n.env.ID())
		return
	case home:
		n.compete()
		return
	case round == n.round && drawn == n.drawn:
		unique = false
	case round > n.round || round == n.round && n.beats(drawn, n.drawn):
		n.active = false
	default:
		return
	}
	n.send(forward, election.NewMessage(tokenKind, round, drawn, hops+1, unique))
}
