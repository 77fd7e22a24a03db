package tora

import "electsim/election"

const mwvBibTeX = `@inproceedings{malpani2000leader,
  author = {Malpani, Navneet and Welch, Jennifer L. and Vaidya, Nitin},
  title = {Leader Election Algorithms for Mobile Ad Hoc Networks},
  booktitle = {Workshop on Discrete Algorithms and Methods for Mobile Computing and Communications (DIALM)},
  year = {2000}
}`

// declareFailing is for the rules that, as reconstructed, fail on the changes that they are meant for.
func declareFailing(name string, tolerates election.Changes, about election.About) election.Declaration {
	declaration := declare(name, tolerates, about)
	declaration.CannotSurvive = append(declaration.CannotSurvive, election.ChangingLinks)
	return declaration
}

func mwvAlgorithm() election.Algorithm {
	declaration := declareFailing("mwv", election.SingleLinkChanges, election.About{
		Title: "MWV", Origin: election.Reconstruction,
		Summary: "Link reversal: links point towards the leader, and a node whose search for it comes back " +
			"reflected elects itself. The smaller id wins a merge. It assumes one link change at a time. " +
			"Unless search_on_join is off, electsim adds a rule of its own: a node that has no outgoing link " +
			"after taking a new leader starts a search.",
		Assumptions: "Unique ids, synchronised clocks, reliable FIFO links, one link change at a time.",
		Source:      "A reconstruction of the first algorithm of Malpani, Welch and Vaidya, DIALM 2000.",
		KnownFailures: "With search_on_join off, a node that joins can become a sink that nobody notices, so a " +
			"departed leader is kept for ever (scenario mwv-dead-leader). With it on or off, a few slow Updates " +
			"can bring a departed leader's smaller id back for good (scenario mwv-slow-update).",
		BibTeX: mwvBibTeX,
	})
	declaration.Params = []election.Param{
		election.BoolParam("search_on_join", true,
			"electsim's repair: a node that is a sink after taking a new leader starts a search"),
	}
	return election.Algorithm{
		Declaration: declaration,
		New: func(env election.Env, params election.Params) election.Node {
			n := newMWV(env, singleChange)
			n.searchOnJoin = params.Bool("search_on_join")
			return n
		},
	}
}

func mwvConcurrentAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: declareFailing("mwv-concurrent", election.LinkChanges, election.About{
			Title: "MWV-Concurrent", Origin: election.Reconstruction,
			Summary: "MWV for overlapping changes: a joining node takes its neighbour's reference level, and " +
				"another's reflected search starts a new one.",
			Assumptions: "Unique ids, synchronised clocks, reliable FIFO links.",
			Source: "A reconstruction of the second algorithm of Malpani, Welch and Vaidya, DIALM 2000, which " +
				"comes without a proof.",
			KnownFailures: "As reconstructed, a delayed Update can bring a departed leader's smaller id back, and the " +
				"old and new ids then chase each other without end (scenario mwv-concurrent-chase).",
			BibTeX: mwvBibTeX,
		}),
		New: func(env election.Env, _ election.Params) election.Node { return newMWV(env, concurrent) },
	}
}

func velayuthamAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: declareFailing("velayutham-chaudhuri", election.LinkChanges, election.About{
			Title: "Velayutham-Chaudhuri", Origin: election.Reconstruction,
			Summary: "MWV in which any node that finds a search reflected on all sides elects itself, not only the " +
				"one that began it.",
			Assumptions: "Unique ids, synchronised clocks, reliable FIFO links.",
			Source: "A reconstruction, from a second-hand account, of Velayutham and Chaudhuri, Iowa State " +
				"University, 2003.",
			KnownFailures: "As reconstructed, it keeps a departed leader just as mwv does (scenario mwv-dead-leader), " +
				"and overlapping changes can leave two leaders (scenario velayutham-chaudhuri-two-leaders).",
			BibTeX: `@techreport{velayutham2003analysis,
  author = {Velayutham, A. and Chaudhuri, S.},
  title = {Analysis of a Leader Election Algorithm for Mobile Ad Hoc Networks},
  institution = {Iowa State University},
  year = {2003}
}`,
		}),
		New: func(env election.Env, _ election.Params) election.Node { return newMWV(env, velayutham) },
	}
}

type variant int

const (
	singleChange variant = iota
	concurrent
	velayutham
)

// leaderLevel lies below every other level.
var leaderLevel = level{began: -1, origin: election.None}

// mwv follows the rules A to F of Malpani, Welch and Vaidya.
type mwv struct {
	router
	variant      variant
	searchOnJoin bool
}

func newMWV(env election.Env, v variant) *mwv {
	n := &mwv{router: router{env: env}, variant: v}
	n.elect()
	return n
}

func (n *mwv) elect() {
	n.height = height{leaderPair: leaderPair{leader: n.env.ID()}, level: leaderLevel, id: n.env.ID()}
}

// LinkDown is rule A.
func (n *mwv) LinkDown(peer election.ID) { n.loseLink(peer, n.elect, n.isSink) }

func (n *mwv) Receive(from election.ID, update election.Message) {
	n.takeUpdate(from, update, func(theirs height, first bool) {
		switch {
		case theirs.leaderPair == n.height.leaderPair:
			if n.isSink() {
				n.reverse()
			}
		case n.variant == concurrent:
			n.mergeConcurrently(theirs, first)
		case n.yieldsTo(theirs.leaderPair.leader): // E
			n.follow(theirs, level{})
			if n.searchOnJoin && n.isSink() {
				n.search()
			}
		}
	})
}

func (n *mwv) reverse() {
	switch common, ok := n.commonLevel(); {
	case !ok: // B
		n.propagate()
	case !common.reflected: // C
		n.reflect(common)
	case common.origin == n.env.ID() || n.variant == velayutham: // D
		n.elect()
	case n.variant == concurrent: // F
		n.search()
	}
}

// yieldsTo reports whether another leader wins: by a smaller id, or because it began the search
// that this node is in, and so must have found the old leader gone.
func (n *mwv) yieldsTo(leader election.ID) bool {
	own := n.height
	return leader < own.leaderPair.leader || leader == own.level.origin && (own.level.reflected || n.variant == velayutham)
}

// mergeConcurrently replaces rule E in the second algorithm.
func (n *mwv) mergeConcurrently(theirs height, first bool) {
	if n.yieldsTo(theirs.leaderPair.leader) {
		n.follow(theirs, levelAbove(theirs))
	} else if !first {
		// The neighbour will follow this node, so its coming height is stored at once.
		n.store(height{
			leaderPair: n.height.leaderPair, level: levelAbove(n.height), delta: n.height.delta + 1, id: theirs.id,
		})
		n.tell(theirs.id)
	}
	if n.isSink() && n.neighboursAgree() {
		n.search()
	}
}

// levelAbove is the level of a node that follows the one at this height.
func levelAbove(h height) level {
	if h.leaderPair.leader == h.id {
		return level{}
	}
	return h.level
}
