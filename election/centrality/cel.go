package centrality

import (
	"slices"

	"electsim/election"
)

func celAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:      "cel",
			Promise:   election.Best,
			Criterion: election.ByCloseness,
			Kinds:     []election.Kind{{Name: knowledgeKind}},
			Params: []election.Param{
				election.FloatParam("gossip", 1,
					"probability of relaying a map that brought news; the paper uses 1 and 0.7").
					AtLeast(0).AtMost(1).Tuned(0.1, 1),
			},
			Needs:     election.Needs{Neighbours: true},
			Tolerates: election.Crashes,
			About: election.About{
				Title: "CEL", Origin: election.Reconstruction,
				Summary: "Every node keeps a map of its component and names the node closest to all others. Unlike in " +
					"Topology Aware, the whole map is gossiped at once after each link change.",
				Assumptions: "Unique ids, neighbour sensing. Links may reorder.",
				Complexity: "Up to about 2n broadcasts of O(m) ids for each link change, and n digests once changes " +
					"pause; then nothing is sent.",
				Source: "A reconstruction of Favier, Arantes, Lejeune and Sens, NCA 2021.",
				KnownFailures: "With repair off, a node that misses every relay of a change, through loss or gossip below 1, " +
					"keeps a wrong map until the next change.",
				BibTeX: `@inproceedings{favier2021centrality,
  author = {Favier, Arnaud and Arantes, Luciana and Lejeune, Jonathan and Sens, Pierre},
  title = {Centrality-Based Eventual Leader Election in Dynamic Networks},
  booktitle = {IEEE International Symposium on Network Computing and Applications (NCA)},
  year = {2021}
}`,
			},
		},
		New: func(env election.Env, params election.Params) election.Node {
			n := &cel{env: env, gossip: params.Float("gossip")}
			n.repair = newRepair(env, params, &n.known)
			return n
		},
	}
}

type cel struct {
	election.Base
	env    election.Env
	gossip float64
	known  knowledge
	repair repair
}

func (n *cel) Start() {
	n.known.set(n.env.ID(), view{clock: 1, neighbours: n.env.Neighbours()})
	n.update(true)
}

func (n *cel) LinkUp(peer election.ID)   { n.changeLink(peer, true) }
func (n *cel) LinkDown(peer election.ID) { n.changeLink(peer, false) }

// changeLink edits the peer's view too, since links work both ways.
func (n *cel) changeLink(peer election.ID, up bool) {
	own := n.env.ID()
	n.known.set(own, n.known.of(own).next(peer, up))
	n.known.set(peer, n.known.of(peer).next(own, up))
	n.repair.forget(peer)
	n.update(true)
}

func (n *cel) Receive(from election.ID, message election.Message) {
	if message.Kind != digestKind {
		n.onMap(from, message)
	}
	n.repair.onMessage(from, message)
}

func (n *cel) Timer(name string) { n.repair.onTimer(name) }

func (n *cel) onMap(from election.ID, message election.Message) {
	var learnt, corrected bool
	readViews(message, func(id election.ID, theirs view) {
		held := n.known.of(id)
		merged := merge(held, theirs)
		same := slices.Equal(merged.neighbours, held.neighbours)
		if same && merged.clock == held.clock {
			return
		}
		if !same && id == n.env.ID() {
			// Only the node itself knows its neighbours. It corrects another node's guess, or a view from before
			// it crashed.
			merged = view{clock: merged.clock + 1, neighbours: held.neighbours}
			corrected = true
		}
		n.known.set(id, merged)
		learnt = true
	})
	if learnt {
		n.update(corrected || !n.twinRelays(from) && n.env.Rand().Float64() < n.gossip)
	}
}

// merge keeps the view with the larger clock, or the union of the neighbours if the clocks are equal.
func merge(a, b view) view {
	switch {
	case a.clock < b.clock:
		return b
	case a.clock == b.clock && !slices.Equal(a.neighbours, b.neighbours):
		union := slices.Concat(a.neighbours, b.neighbours)
		slices.Sort(union)
		a.neighbours = slices.Compact(union)
	}
	return a
}

// twinRelays is the self-pruning rule: a neighbour with a smaller id and the same neighbourhood
// has heard the sender too, and reaches the same nodes.
func (n *cel) twinRelays(sender election.ID) bool {
	own := n.env.ID()
	mine := n.known.of(own)
	around := mine.next(own, true).neighbours
	return mine.lists(sender) && slices.ContainsFunc(mine.neighbours, func(peer election.ID) bool {
		theirs := n.known.of(peer)
		return peer < own && len(theirs.neighbours) == len(mine.neighbours) &&
			slices.Equal(theirs.next(peer, true).neighbours, around)
	})
}

func (n *cel) update(broadcast bool) {
	n.env.SetLeader(n.known.centre(n.env.ID()))
	if broadcast {
		n.env.Broadcast(n.known.message())
	}
	n.repair.schedule()
}
