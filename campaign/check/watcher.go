package check

import (
	"fmt"
	"slices"

	"electsim/analysis"
	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/units"
)

// watcher follows a run's log for what the metrics do not keep.
type watcher struct {
	collector     *analysis.Collector
	onlyAgreement bool
	events        int
	// lastNews is when the world, a leader or a state last changed.
	now, lastNews units.Duration
	outcome       string
	electing      []bool

	// leading lists the nodes that name themselves. twoLeaders is when there first were two.
	leading    []int
	twoLeaders units.Duration
	// firstNamed and lastNamed are the first and last events that name a leader.
	firstNamed, lastNamed eventlog.Event
	// counts has each node's latest count. highestAt is when their total was highest.
	counts              []float64
	total, highestTotal float64
	highestAt           units.Duration
	terms               terms
}

func newWatcher(s schedule) *watcher {
	return &watcher{
		collector: analysis.NewCollector(), onlyAgreement: s.onlyAgreement,
		electing: make([]bool, s.nodes), counts: make([]float64, s.nodes), terms: newTerms(s.nodes),
	}
}

func (w *watcher) Record(event *eventlog.Event) {
	if event.Type == eventlog.Begin && w.onlyAgreement {
		event.Header.Promise, event.Header.Criterion = election.Agreement, ""
	}
	w.collector.Record(event)
	w.terms.record(event)
	w.events++
	w.now = units.Duration(event.T)
	switch event.Type {
	case eventlog.Start, eventlog.Link, eventlog.Restart, eventlog.Value:
		w.lastNews = w.now
	case eventlog.State:
		w.electing[event.Node], w.lastNews = event.Text == election.Electing, w.now
	case eventlog.Crash:
		w.electing[event.Node], w.lastNews = false, w.now
		w.recordCount(event.Node, 0)
	case eventlog.Leader:
		w.recordLeader(event)
	case eventlog.Note:
		if event.Text == model.CountNote {
			w.recordCount(event.Node, event.Value)
		}
	case eventlog.End:
		w.outcome = event.Text
	}
}

func (w *watcher) recordCount(node int, count float64) {
	w.total += count - w.counts[node]
	w.counts[node] = count
	if w.total > w.highestTotal {
		w.highestTotal, w.highestAt = w.total, w.now
	}
}

func (w *watcher) recordLeader(event *eventlog.Event) {
	w.lastNews = w.now
	w.leading = slices.DeleteFunc(w.leading, func(node int) bool { return node == event.Node })
	if event.Peer == event.Node {
		w.leading = append(w.leading, event.Node)
	}
	if len(w.leading) > 1 && w.twoLeaders == 0 {
		w.twoLeaders = w.now
	}
	if event.Peer != eventlog.None {
		w.lastNamed = *event
		if w.firstNamed.Type == "" {
			w.firstNamed = *event
		}
	}
}

// judgeInvariant returns a breach without a rule if the invariant held.
func (w *watcher) judgeInvariant(invariant election.Invariant, s schedule) breach {
	broken := func(at units.Duration, format string, args ...any) breach {
		return breach{string(invariant), fmt.Sprintf(format, args...), at}
	}
	switch invariant {
	case election.NeverTwoLeaders:
		if most := w.collector.Result().Metrics["most_leaders"]; most > 1 && len(s.changes()) == 0 {
			return broken(w.twoLeaders, "%v nodes name themselves leader at once", most)
		}
	case election.FirstLeaderStays:
		// A slow message counts as a fault here, since a node may give up waiting for it.
		first := w.firstNamed
		if len(s.faults) == 0 && len(s.initiators) == 1 && s.connected() && first.Peer != w.lastNamed.Peer {
			return broken(units.Duration(first.T), "at %v node %d names %d, but the leader in the end is %d",
				units.Duration(first.T), first.Node, first.Peer, w.lastNamed.Peer)
		}
	case election.CountsAddUp:
		if nodes := float64(s.nodes); w.highestTotal > nodes || w.total != nodes {
			return broken(w.highestAt, "the counts of %d nodes sum to %v at most, and to %v in the end",
				s.nodes, w.highestTotal, w.total)
		}
	case election.OneLeaderPerTerm:
		if clash := w.terms.clash; clash != nil {
			return broken(clash.at, "at %v node %d leads in term %v, in which node %d has led",
				clash.at, clash.second, clash.term, clash.first)
		}
	default:
		return broken(0, "there is no such invariant")
	}
	return breach{}
}
