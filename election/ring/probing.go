package ring

import "electsim/election"

const (
	probeKind = "probe"
	replyKind = "reply"
)

func hirschbergSinclairAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "hirschberg-sinclair",
			Kinds: []election.Kind{{Name: probeKind}, {Name: replyKind}},
			About: election.About{
				Title: "Hirschberg-Sinclair", Origin: election.Published,
				Summary: "On a two-way ring, a candidate probes both ways to a distance that doubles in each phase, " +
					"until a better id stops it or a probe comes home.",
				Assumptions: "Two-way ring, unique ids. Links may reorder.",
				Complexity:  "At most 8n(1+ceil(log n)) messages, and n to announce.",
				Source: "Hirschberg and Sinclair, Communications of the ACM, 1980; a better node drops a probe " +
					"without answering.",
				BibTeX: `@article{hirschberg1980decentralized,
  author = {Hirschberg, Daniel S. and Sinclair, J. B.},
  title = {Decentralized Extrema-Finding in Circular Configurations of Processors},
  journal = {Communications of the ACM},
  volume = {23},
  number = {11},
  year = {1980}
}`,
			},
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return atMost("8n ceil(log n)+9n", g.Nodes*(8*ceilLog(g.Nodes)+9))
		},
	}, func(m *member) rules { return &probing{member: m, ways: bothWays} })
}

// burnsAlgorithm probes one way in each phase, and turns round for the next.
//
// The bound: take a survivor of the phase that reaches d, and the gap g to the next survivor in
// the way that it probes next. If that one is better, g > d/2 and the next probe stops within g.
// If it is worse, g > d and the next probe goes at most 2d. Either way this phase's reply and
// the next probe cost at most 3g, and the gaps sum to n.
func burnsAlgorithm() election.Algorithm {
	return onRing(election.Algorithm{
		Declaration: election.Declaration{
			Name:  "burns",
			Kinds: []election.Kind{{Name: probeKind}, {Name: replyKind}},
			About: election.About{
				Title: "Burns", Origin: election.Reconstruction,
				Summary:     "Hirschberg-Sinclair with one probe in each phase, sent in alternating directions.",
				Assumptions: "Two-way ring whose nodes agree on its direction, unique ids. Links may reorder.",
				Complexity:  "At most 3n ceil(log n)+n messages, and n to announce.",
				Source: "A reconstruction that meets the bound of 3n log n+O(n) credited to Burns, Indiana University " +
					"TR-91, 1980. The report's own rules were not available.",
				BibTeX: `@techreport{burns1980formal,
  author = {Burns, James E.},
  title = {A Formal Model for Message Passing Systems},
  institution = {Indiana University},
  number = {TR-91},
  year = {1980}
}`,
			},
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			return atMost("3n ceil(log n)+2n", g.Nodes*(3*ceilLog(g.Nodes)+2))
		},
	}, func(m *member) rules { return &probing{member: m, ways: alternately} })
}

func bothWays(int) []direction { return []direction{forward, backward} }

func alternately(phase int) []direction { return []direction{phase % 2} }

// probing is a candidate that in phase p must be the best within 2^p hops in the given ways.
type probing struct {
	*member
	ways           func(phase int) []direction
	phase, awaited int
}

func (n *probing) compete() {
	ways := n.ways(n.phase)
	n.awaited = len(ways)
	for _, way := range ways {
		n.send(way, election.NewMessage(probeKind, n.env.ID(), way, 1<<n.phase))
	}
}

func (n *probing) receive(message election.Message) {
	var id election.ID
	var way direction
	rest := election.ScanFields(message.Data, &id, &way)
	switch {
	case message.Kind == probeKind:
		var hopsLeft int
		election.ScanFields(rest, &hopsLeft)
		n.onProbe(id, way, hopsLeft-1)
	case id != n.env.ID():
		n.send(way, message)
	default:
		n.awaited--
		if n.awaited == 0 {
			n.phase++
			n.compete()
		}
	}
}

func (n *probing) onProbe(id election.ID, way direction, hopsLeft int) {
	switch {
	case id == n.env.ID():
		n.announce(id)
	case n.env.Initiator() && n.beats(n.env.ID(), id):
		// The candidate waits for its reply for ever, which is how it loses.
	case hopsLeft > 0:
		n.send(way, election.NewMessage(probeKind, id, way, hopsLeft))
	default:
		n.send(opposite(way), election.NewMessage(replyKind, id, opposite(way)))
	}
}
