package graph

import (
	"math"
	"slices"

	"electsim/election"
)

const (
	connectKind    = "connect"
	initiateKind   = "initiate"
	testKind       = "test"
	acceptKind     = "accept"
	rejectKind     = "reject"
	reportKind     = "report"
	changeRootKind = "change-root"
)

func megaMergerAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:       "mega-merger",
			Promise:    election.Agreement,
			Invariants: []election.Invariant{election.NeverTwoLeaders},
			Kinds: []election.Kind{
				{Name: connectKind}, {Name: initiateKind}, {Name: testKind}, {Name: acceptKind},
				{Name: rejectKind}, {Name: reportKind}, {Name: changeRootKind}, {Name: announceKind},
			},
			Needs: election.Needs{Neighbours: true, Topology: election.Static, FIFO: true},
			About: election.About{
				Title: "Mega-Merger", Origin: election.Published,
				Summary: "Fragments merge over their lightest outgoing links into the minimum spanning tree; the " +
					"larger id on the last core link leads.",
				Assumptions: "Static connected network, unique ids, FIFO links. A link's weight is the pair (smaller id, " +
					"larger id).",
				Complexity: "At most 2m+5n log n messages, and n-1 to announce.",
				Source:     "Gallager, Humblet and Spira, ACM TOPLAS, 1983.",
				BibTeX: `@article{gallager1983distributed,
  author = {Gallager, Robert G. and Humblet, Pierre A. and Spira, Philip M.},
  title = {A Distributed Algorithm for Minimum-Weight Spanning Trees},
  journal = {ACM Transactions on Programming Languages and Systems},
  volume = {5},
  number = {1},
  year = {1983}
}`,
			},
		},
		New: func(env election.Env, _ election.Params) election.Node {
			return &megaMerger{env: env, parent: election.None, testing: election.None}
		},
		Formula: func(g election.Graph, _ election.Params) election.Prediction {
			n := float64(g.Nodes)
			return election.Prediction{
				Text: "2m+5n log n+n-1", Messages: 2*float64(g.Links) + 5*n*math.Log2(n) + n - 1, Relation: election.AtMost,
			}
		},
	}
}

// weight orders links by their smaller end, then their larger. So no two weigh the same, and a
// node's own links get heavier with the peer's id.
type weight = int64

const noLink weight = math.MaxInt64

func weightOf(a, b election.ID) weight { return weight(min(a, b))<<24 | weight(max(a, b)) }

type delivery struct {
	from    election.ID
	message election.Message
}

// megaMerger follows the procedures of Gallager, Humblet and Spira.
type megaMerger struct {
	election.Base
	env   election.Env
	awake bool
	// basic are the links not yet classified, lightest first; branches are those in the tree.
	basic, branches []election.ID

	// A fragment is named by the weight of its core link. parent points towards that link.
	level    int
	fragment weight
	parent   election.ID

	// The search for the fragment's lightest outgoing link.
	finding        bool
	testing        election.ID
	awaitedReports int
	lightest       weight
	lightestVia    election.ID

	deferred []delivery
}

func (n *megaMerger) Start() {
	n.basic = n.env.Neighbours()
	if len(n.basic) == 0 {
		n.env.SetLeader(n.env.ID())
	} else if n.env.Initiator() {
		n.wake()
	}
}

func (n *megaMerger) wake() {
	n.awake = true
	n.env.SetState(election.Electing)
	n.connect(n.basic[0])
}

func (n *megaMerger) Receive(from election.ID, message election.Message) {
	if !n.awake {
		// On a real radio the sender may have been heard only after the start.
		if place, known := slices.BinarySearch(n.basic, from); !known {
			n.basic = slices.Insert(n.basic, place, from)
		}
		n.wake()
	}
	n.deferred = append(n.deferred, delivery{from, message})
	// Handling one message can unblock any that was deferred before it.
	for i := 0; i < len(n.deferred); i++ {
		if n.handle(n.deferred[i].from, n.deferred[i].message) {
			n.deferred = slices.Delete(n.deferred, i, i+1)
			i = -1
		}
	}
}

// handle reports false, having done nothing, if the message has to wait.
func (n *megaMerger) handle(from election.ID, message election.Message) bool {
	switch message.Kind {
	case connectKind:
		return n.onConnect(from, message)
	case testKind:
		return n.onTest(from, message)
	case reportKind:
		return n.onReport(from, message)
	case initiateKind:
		n.onInitiate(from, message)
	case acceptKind:
		n.testing = election.None
		n.consider(weightOf(n.env.ID(), from), from)
	case rejectKind:
		n.classify(from)
		n.testNext()
	case changeRootKind:
		n.changeRoot()
	case announceKind:
		announce(n.env, readID(message), without(n.branches, from))
	}
	return true
}

func (n *megaMerger) onConnect(from election.ID, message election.Message) bool {
	var level int
	message.Scan(&level)
	switch {
	case level < n.level: // absorb the smaller fragment
		n.addBranch(from)
		n.env.Send(from, election.NewMessage(initiateKind, n.level, n.fragment, n.finding))
		if n.finding {
			n.awaitedReports++
		}
	case slices.Contains(n.branches, from): // both chose this link, which becomes the core
		n.env.Send(from, election.NewMessage(initiateKind, n.level+1, weightOf(n.env.ID(), from), true))
	default:
		return false
	}
	return true
}

func (n *megaMerger) onInitiate(from election.ID, message election.Message) {
	message.Scan(&n.level, &n.fragment, &n.finding)
	n.parent, n.lightest = from, noLink
	n.env.SetParent(from)
	n.env.Note("level", float64(n.level))
	children := sendToAllBut(n.env, n.branches, from, message)
	if n.finding {
		n.awaitedReports = children
		n.testNext()
	}
}

func (n *megaMerger) testNext() {
	if len(n.basic) == 0 {
		n.testing = election.None
		n.reportIfDone()
		return
	}
	n.testing = n.basic[0]
	n.env.Send(n.testing, election.NewMessage(testKind, n.level, n.fragment))
}

func (n *megaMerger) onTest(from election.ID, message election.Message) bool {
	var level int
	var fragment weight
	message.Scan(&level, &fragment)
	switch {
	case level > n.level: // this node may be in that fragment without knowing it yet
		return false
	case fragment != n.fragment:
		n.env.Send(from, election.NewMessage(acceptKind))
	case from == n.testing: // two tests crossed, and each stands for the other's Reject
		n.classify(from)
		n.testNext()
	default:
		n.classify(from)
		n.env.Send(from, election.NewMessage(rejectKind))
	}
	return true
}

func (n *megaMerger) consider(link weight, via election.ID) {
	if link < n.lightest {
		n.lightest, n.lightestVia = link, via
	}
	n.reportIfDone()
}

func (n *megaMerger) reportIfDone() {
	if n.awaitedReports == 0 && n.testing == election.None {
		n.finding = false
		n.env.Send(n.parent, election.NewMessage(reportKind, n.lightest))
	}
}

func (n *megaMerger) onReport(from election.ID, message election.Message) bool {
	var lightest weight
	message.Scan(&lightest)
	switch {
	case from != n.parent:
		n.awaitedReports--
		n.consider(lightest, from)
	// The rest is the report from across the core.
	case n.finding:
		return false
	case lightest > n.lightest:
		n.changeRoot()
	case lightest == noLink && n.lightest == noLink && n.env.ID() > from:
		n.env.SetParent(election.None)
		announce(n.env, n.env.ID(), n.branches)
	}
	return true
}

func (n *megaMerger) changeRoot() {
	if slices.Contains(n.branches, n.lightestVia) {
		n.env.Send(n.lightestVia, election.NewMessage(changeRootKind))
	} else {
		n.connect(n.lightestVia)
	}
}

func (n *megaMerger) connect(peer election.ID) {
	n.addBranch(peer)
	n.env.Send(peer, election.NewMessage(connectKind, n.level))
}

func (n *megaMerger) addBranch(peer election.ID) {
	n.classify(peer)
	if !slices.Contains(n.branches, peer) {
		n.branches = append(n.branches, peer)
	}
}

// classify takes a link out of those that are still to be tested.
func (n *megaMerger) classify(peer election.ID) { n.basic = without(n.basic, peer) }

func without(peers []election.ID, gone election.ID) []election.ID {
	return slices.DeleteFunc(slices.Clone(peers), func(peer election.ID) bool { return peer == gone })
}
