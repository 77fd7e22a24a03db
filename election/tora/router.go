package tora

import (
	"cmp"
	"slices"

	"electsim/election"
)

// router holds the state and the steps that all algorithms of the family share.
type router struct {
	election.Base
	env    election.Env
	height height
	// heard holds the height of each neighbour that has sent one since its link came up.
	heard []height
	// clock grows at every event. It follows simulated time unless it is logical.
	clock   int64
	logical bool
}

func (r *router) Start() {
	r.env.SetLeader(r.height.leaderPair.leader)
	r.tell(r.env.Neighbours()...)
}

func (r *router) LinkUp(peer election.ID) { r.tell(peer) }

func (r *router) tell(peers ...election.ID) {
	h := r.height
	update := election.NewMessage(updateKind,
		h.leaderPair.leader, h.leaderPair.elected, h.level.began, h.level.origin, h.level.reflected, h.delta)
	if r.logical {
		update.Data = election.AppendFields(update.Data, r.clock)
	}
	for _, peer := range peers {
		r.env.Send(peer, update)
	}
}

// takeUpdate stores a neighbour's height, and applies the algorithm's rule to it.
func (r *router) takeUpdate(from election.ID, update election.Message, rule func(theirs height, first bool)) {
	if r.place(from) < 0 && !slices.Contains(r.env.Neighbours(), from) {
		return // no LinkDown would ever remove this height
	}
	h := height{id: from}
	rest := election.ScanFields(update.Data,
		&h.leaderPair.leader, &h.leaderPair.elected, &h.level.began, &h.level.origin, &h.level.reflected, &h.delta)
	if r.logical {
		var sent int64
		election.ScanFields(rest, &sent)
		r.clock = max(r.clock, sent)
	}
	r.step(func() { rule(h, r.store(h)) })
}

// loseLink makes a node that is left alone elect itself, and one that is left stuck search.
func (r *router) loseLink(peer election.ID, elect func(), isStuck func() bool) {
	r.step(func() {
		r.heard = slices.DeleteFunc(r.heard, func(h height) bool { return h.id == peer })
		if len(r.heard) == 0 {
			elect()
		} else if isStuck() {
			r.search()
		}
	})
}

// step applies one event's rule, and tells the neighbours if that changed the height.
func (r *router) step(rule func()) {
	r.clock++
	if !r.logical {
		r.clock = max(r.clock, r.env.Now().Microseconds())
	}
	before := r.height
	rule()
	if r.height != before {
		r.env.SetLeader(r.height.leaderPair.leader)
		r.tell(r.env.Neighbours()...)
	}
	r.env.SetParent(r.wayDown())
}

func (r *router) place(peer election.ID) int {
	return slices.IndexFunc(r.heard, func(h height) bool { return h.id == peer })
}

// store reports whether this is the neighbour's first height since its link came up.
func (r *router) store(h height) (first bool) {
	place := r.place(h.id)
	if place < 0 {
		r.heard = append(r.heard, h)
	} else {
		r.heard[place] = h
	}
	return place < 0
}

// wayDown is the lowest neighbour below this node, or None.
func (r *router) wayDown() election.ID {
	if len(r.heard) > 0 && !r.leads() {
		if lowest := slices.MinFunc(r.heard, height.compare); lowest.compare(r.height) < 0 {
			return lowest.id
		}
	}
	return election.None
}

func (r *router) leads() bool { return r.height.leaderPair.leader == r.height.id }

// isSink reports whether the node has lost every way to its leader.
func (r *router) isSink() bool { return !r.leads() && r.wayDown() == election.None }

func (r *router) neighboursAgree() bool {
	return !slices.ContainsFunc(r.heard, func(h height) bool { return h.leaderPair != r.height.leaderPair })
}

// commonLevel returns the neighbours' reference level, if they all have the same.
func (r *router) commonLevel() (common level, ok bool) {
	common = r.heard[0].level
	return common, !slices.ContainsFunc(r.heard, func(h height) bool { return h.level != common })
}

// follow takes a neighbour's leader, one step further from it.
func (r *router) follow(theirs height, at level) {
	r.height = height{leaderPair: theirs.leaderPair, level: at, delta: theirs.delta + 1, id: r.height.id}
}

func (r *router) search() {
	r.height.level, r.height.delta = level{began: r.clock, origin: r.height.id}, 0
}

// propagate joins the highest search among the neighbours, just below those that are in it.
func (r *router) propagate() {
	highest := slices.MaxFunc(r.heard, func(a, b height) int {
		return cmp.Or(a.level.compare(b.level), cmp.Compare(b.delta, a.delta))
	})
	r.height.level, r.height.delta = highest.level, highest.delta-1
}

// reflect turns a search back at a dead end.
func (r *router) reflect(search level) {
	search.reflected = true
	r.height.level, r.height.delta = search, 0
}
