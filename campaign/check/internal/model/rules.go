package model

import (
	"slices"
	"strconv"

	"electsim/analysis"
	"electsim/election"
	"electsim/internal/eventlog"
)

// The rules that every algorithm is held to. An invariant's rule has the invariant's name.
const (
	RuleError    = "error"
	RuleStorm    = eventlog.MessageLimit
	RulePromise  = "promise"
	RuleUnsteady = "unsteady"
	RuleElecting = "still-electing"
)

// CountNote is the key of the notes that the invariant CountsAddUp is about.
const CountNote = "count"

// view is all that the promise depends on.
type view struct {
	links   graph
	crashed nodeSet
	leaders [MaxNodes]int8
	shifts  [MaxNodes]shift
}

// judge brings up to date whether the promise holds.
func (m *Model) judge(s *State) {
	v := view{links: s.links, crashed: s.crashed, shifts: s.shifts}
	electing := false
	for node, id := range s.nodes[:m.size] {
		v.leaders[node] = m.nodes.states[id].leader
		electing = electing || m.nodes.states[id].electing
	}
	kept, known := m.verdicts[v]
	if !known {
		kept = m.verdict(v)
		m.verdicts[v] = kept
	}
	s.kept, s.news = kept, false
	s.finished = !electing || MayKeepElecting(m.declared.Promise)
	if !s.kept || !s.finished {
		s.steady = 0
	}
}

// MayKeepElecting reports whether a promise is exempt from RuleElecting. Under mere uniqueness a node need never
// learn that the election is over, and nodes without a majority have nobody to elect.
func MayKeepElecting(promise election.Promise) bool {
	return promise == election.Uniqueness || promise == election.Majority || promise == election.Nothing
}

// verdict asks the analysis that judges every other run, by way of the shortest log that ends in this view.
func (m *Model) verdict(v view) bool {
	header := &eventlog.Header{
		Promise: m.declared.Promise, Criterion: m.declared.Criterion, Hops: m.declared.Hops, Duration: m.Settle,
	}
	log := []eventlog.Event{{Type: eventlog.Begin, Header: header}}
	for node := range m.size {
		header.Names = append(header.Names, strconv.Itoa(node))
		header.Values = append(header.Values, m.value(node, v.shifts[node]))
		if !v.crashed.has(node) {
			log = append(log,
				eventlog.Event{Type: eventlog.Enter, Node: node},
				eventlog.Event{Type: eventlog.Leader, Node: node, Peer: int(v.leaders[node])})
		}
	}
	for _, edge := range v.links.edges() {
		log = append(log, eventlog.Event{Type: eventlog.Link, Node: edge[0], Peer: edge[1], Up: true})
	}
	collector := analysis.NewCollector()
	for i := range log {
		collector.Record(&log[i])
	}
	return collector.Verdict() == nil
}

// AtRest reports whether only a change can take a run further. Nothing is in flight then, and either no timer fires
// within the settling time, or the promise has held for as long as the longest running timer lasts.
func (m *Model) AtRest(s *State) bool {
	if !m.isQuiet(s) {
		return false
	}
	next, longest := m.timers(s)
	if m.awaitsMeetings(s) {
		return s.sinceChange+next > min(MeetingsWithin, 2*longest)
	}
	return s.sinceChange+next > m.Settle || s.kept && s.finished && s.steady+next > longest
}

func (m *Model) demands(invariant election.Invariant) bool {
	return slices.Contains(m.declared.Invariants, invariant)
}

// Broken names the rule that a state breaks, or returns "".
func (m *Model) Broken(s *State) string {
	leaders, total, stray := 0, 0.0, false
	for node, id := range s.nodes[:m.size] {
		n := &m.nodes.states[id]
		total += n.count
		if int(n.leader) == node {
			leaders++
			stray = stray || n.leader != s.firstLeader
		}
	}
	switch {
	case s.failed:
		return RuleError
	case s.termClash:
		return string(election.OneLeaderPerTerm)
	case s.undisturbed && leaders > 1 && m.demands(election.NeverTwoLeaders):
		return string(election.NeverTwoLeaders)
	case total > float64(m.size) && m.demands(election.CountsAddUp):
		return string(election.CountsAddUp)
	case !m.AtRest(s) || m.awaitsMeetings(s):
		return ""
	case !s.kept:
		return RulePromise
	case !s.finished:
		return RuleElecting
	case m.isUnsteady(s):
		return RuleUnsteady
	case s.firstLeader != notWatched && stray:
		return string(election.FirstLeaderStays)
	case total != float64(m.size) && m.demands(election.CountsAddUp):
		return string(election.CountsAddUp)
	}
	return ""
}

// isUnsteady reports whether the promise began to hold only in the last quarter of the settling time.
func (m *Model) isUnsteady(s *State) bool { return s.sinceChange-s.steady > m.Settle-m.Settle/4 }
