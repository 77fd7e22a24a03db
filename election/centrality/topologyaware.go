package centrality

import (
	"slices"
	"time"

	"electsim/election"
)

const (
	updatesKind  = "updates"
	updatesTimer = "updates"
)

func topologyAwareAlgorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name:      "topology-aware",
			Promise:   election.Best,
			Criterion: election.ByCloseness,
			Kinds:     []election.Kind{{Name: knowledgeKind}, {Name: updatesKind}},
			Params: []election.Param{
				election.DurationParam("period", 100*time.Millisecond,
					"time between a node's batches of updates").Tuned(0.05, 20),
			},
			Needs:     election.Needs{Neighbours: true, FIFO: true},
			Tolerates: election.Crashes,
			About: election.About{
				Title: "Topology Aware", Origin: election.Reconstruction,
				Summary: "Every node keeps a map of its component and names the node closest to all others. Nodes swap " +
					"whole maps over a new link, and relay later changes in periodic batches.",
				Assumptions: "Unique ids, neighbour sensing. With repair off, broadcasts that are neither lost nor reordered.",
				Complexity: "Two broadcasts of O(m) ids for each new link, at most one batch per node and period, and n " +
					"digests once changes pause; then nothing is sent.",
				Source: "A reconstruction of Favier, Guittonneau, Arantes, Fladenmuller, Lejeune and Sens, PRDC 2020.",
				KnownFailures: "With repair off, a node that misses a broadcast change cannot apply later ones of that node " +
					"until a whole view of it arrives.",
				BibTeX: `@inproceedings{favier2020topology,
  author = {Favier, Arnaud and Guittonneau, Nicolas and Arantes, Luciana and Fladenmuller, Anne and ` +
					`Lejeune, Jonathan and Sens, Pierre},
  title = {Topology Aware Leader Election Algorithm for Dynamic Networks},
  booktitle = {IEEE Pacific Rim International Symposium on Dependable Computing (PRDC)},
  year = {2020}
}`,
			},
		},
		New: func(env election.Env, params election.Params) election.Node {
			n := &topologyAware{env: env, period: params.Duration("period")}
			n.repair = newRepair(env, params, &n.known)
			return n
		},
	}
}

type topologyAware struct {
	election.Base
	env    election.Env
	period time.Duration
	// phase places the node's batches within the period, so that neighbours do not all send at once.
	phase time.Duration
	known knowledge
	// updates are the packed changes for the next batch. Each is a node, its clock, whether the
	// list is its whole view, and otherwise the links that changed at that tick.
	updates []byte
	repair  repair
}

func (n *topologyAware) Start() {
	n.phase = time.Duration(n.env.Rand().Int64N(int64(n.period)))
	// After a restart the clock has to exceed any that the others remember.
	n.known.set(n.env.ID(), view{clock: int64(n.env.Incarnation())<<32 + 1, neighbours: n.env.Neighbours()})
	n.env.Broadcast(n.known.message())
	n.elect()
}

func (n *topologyAware) LinkUp(peer election.ID) {
	n.repair.forget(peer)
	n.known.set(n.env.ID(), n.known.of(n.env.ID()).next(peer, true))
	n.env.Broadcast(n.known.message())
	n.elect()
}

func (n *topologyAware) LinkDown(peer election.ID) {
	n.learn(n.env.ID(), n.known.of(n.env.ID()).next(peer, false))
	n.elect()
}

func (n *topologyAware) Receive(from election.ID, message election.Message) {
	before := len(n.updates)
	switch message.Kind {
	case knowledgeKind, resendKind:
		readViews(message, n.learn)
	case updatesKind:
		n.applyUpdates(message.Data)
	}
	if len(n.updates) > before {
		n.elect()
	}
	n.repair.onMessage(from, message)
}

func (n *topologyAware) applyUpdates(data []byte) {
	for len(data) > 0 {
		var id election.ID
		var update view
		var whole bool
		data = election.ScanFields(data, &id, &update.clock, &whole, &update.neighbours)
		if held := n.known.of(id); whole {
			n.learn(id, update)
		} else if update.clock == held.clock+1 {
			n.learn(id, view{update.clock, inOneOnly(held.neighbours, update.neighbours)})
		}
	}
}

// learn takes a view if it is later than the one held, and records the change for the next batch.
func (n *topologyAware) learn(id election.ID, later view) {
	held := n.known.of(id)
	if later.clock <= held.clock {
		return
	}
	n.known.set(id, later)
	if len(n.updates) == 0 {
		n.env.SetTimer(updatesTimer, max(n.period-(n.env.Now()+n.phase)%n.period, election.ProcessingDelay))
	}
	// A difference over several ticks would be of no use to a neighbour that holds a view from
	// between them, and that neighbour might never get another.
	if later.clock > held.clock+1 {
		n.updates = election.AppendFields(n.updates, id, later.clock, true, later.neighbours)
	} else {
		n.updates = election.AppendFields(n.updates, id, later.clock, false, inOneOnly(held.neighbours, later.neighbours))
	}
}

func (n *topologyAware) Timer(name string) {
	if name != updatesTimer {
		n.repair.onTimer(name)
		return
	}
	n.env.Broadcast(election.Message{Kind: updatesKind, Data: n.updates})
	n.updates = nil
}

// elect names the centre of the map. It is called after every change of the map.
func (n *topologyAware) elect() {
	n.env.SetLeader(n.known.centre(n.env.ID()))
	n.repair.schedule()
}

// inOneOnly returns, ascending, the ids that are in exactly one of two ascending lists. It both
// finds the links that changed and applies them.
func inOneOnly(a, b []election.ID) []election.ID {
	result := slices.Clone(a)
	for _, id := range b {
		if place, found := slices.BinarySearch(result, id); found {
			result = slices.Delete(result, place, place+1)
		} else {
			result = slices.Insert(result, place, id)
		}
	}
	return result
}
