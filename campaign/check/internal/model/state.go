package model

import (
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/wire"
)

// State is the whole network between two steps.
type State struct {
	variables
	now time.Duration
	// busy counts the steps since the last change, or since nothing was in flight.
	busy int
	// news means that a node has changed its leader or its state since the promise was last judged.
	news bool
	// pending holds the messages, notices and timers, oldest first.
	pending []event
}

// variables is the part of a state that has a fixed size.
type variables struct {
	// sinceChange is how far the timers have run since the last change, and steady since the promise began to hold.
	sinceChange, steady time.Duration
	// sinceClockRead is how far they have run since a node first read the clock. Until then no variable holds a
	// time, so it does not matter how late it is.
	sinceClockRead time.Duration
	nodes          [MaxNodes]nodeID
	// terms is a record of the model's termTable.
	terms int32
	// links are the true ones, whether or not their ends have crashed.
	links   graph
	crashed nodeSet
	starts  [MaxNodes]uint8
	shifts  [MaxNodes]shift
	// changes and early count towards MaxChanges and MaxEarly.
	changes, early uint8
	// firstLeader is the first that any node named. It is kept only while an invariant asks for it.
	firstLeader int8
	silent      bool
	// undisturbed means that the network was connected at the start, and that nothing has changed.
	undisturbed bool
	// kept means that the promise holds, and finished that no node is left electing.
	kept, finished bool
	// failed means that a node has panicked or broken a rule of the interface.
	failed bool
	// termClash means that two nodes have led in one term.
	termClash bool
	// clockRead means that some variable or message may hold a time.
	clockRead bool
}

// notWatched is the firstLeader of a run in which it does not matter.
const notWatched = -2

// shift says where a node's value is: at its first, below all the first values, or above them.
type shift int8

const (
	fallen shift = -1
	risen  shift = 1
)

func (m *Model) value(node int, s shift) float64 {
	switch s {
	case fallen:
		return min(m.Threshold, slices.Min(m.Values)) - float64(m.size-node)
	case risen:
		return slices.Max(m.Values) + float64(1+node)
	}
	return m.Values[node]
}

// event is an input that is still to come.
type event struct {
	// wait is the time left on a timer.
	wait  time.Duration
	input inputID
	// line is the event's place in the script that is being written.
	line int32
}

func (m *Model) inputOf(e event) *input { return &m.nodes.inputs[e.input] }

func (in *input) isNotice() bool { return in.kind == wire.LinkUp || in.kind == wire.LinkDown }

// CopyFrom makes s equal to another state, and reuses its memory.
func (s *State) CopyFrom(other *State) {
	pending := append(s.pending[:0], other.pending...)
	*s = *other
	s.pending = pending
}

// Busy counts the steps since the last change, or since nothing was in flight.
func (s *State) Busy() int { return s.busy }

// Key is equal for states that have the same futures. Two that differ get the same key with a chance of 2^-64.
// It leaves out now, of which a node can see only how many Ticks have passed, and busy.
func (m *Model) Key(s *State) uint64 {
	if m.NoMerging {
		return rand.Uint64()
	}
	key := maphash.Comparable(m.hashSeed, s.variables)
	// A sum ignores the order of the events. Where that matters, on one link, each is hashed with its place.
	var places [MaxNodes][MaxNodes]uint64
	for _, e := range s.pending {
		in := m.inputOf(e)
		place := &places[in.node][in.peer]
		key += maphash.Comparable(m.hashSeed, maphash.Comparable(m.hashSeed, e.wait)+uint64(e.input)<<32+*place)
		if in.isNotice() || in.kind == wire.Receive && m.FIFO {
			*place++
		}
	}
	return key
}

// Outcome spells the links and every node's variables, in a way that does not depend on how they were found.
func (m *Model) Outcome(s *State) string {
	text := fmt.Sprint(s.links)
	for _, id := range s.nodes[:m.size] {
		text += fmt.Sprintf(" %x", m.nodes.states[id].sum)
	}
	return text
}

// Begin returns the state just after every node has started.
func (m *Model) Begin(origin Origin) (*State, error) {
	s := &State{now: m.Start}
	s.links, s.silent, s.undisturbed = origin.links, origin.Silent, m.connected(origin.links)
	s.firstLeader = notWatched
	if s.undisturbed && len(origin.Initiators()) == 1 && m.demands(election.FirstLeaderStays) {
		s.firstLeader = int8(election.None)
	}
	for node := range m.size {
		s.starts[node] = 1
	}
	for node := range m.size {
		start := m.startOf(s, node)
		start.initiator = origin.initiators.has(node)
		if place := slices.Index(origin.Ring, node); place >= 0 {
			start.successor, start.predecessor = origin.Ring[(place+1)%m.size], origin.Ring[(place+m.size-1)%m.size]
		}
		if err := m.tell(s, m.nodes.idOf(start)); err != nil {
			return nil, err
		}
	}
	m.judge(s)
	return s, nil
}

func (m *Model) startOf(s *State, node int) input {
	return input{
		kind: wire.Start, node: node, value: m.value(node, s.shifts[node]), neighbours: m.inRange(s, node),
		identity: identity{int(s.starts[node]) - 1, int(election.None), int(election.None)},
	}
}

// inRange is the nodes that are linked to one and have not crashed.
func (m *Model) inRange(s *State, node int) nodeSet { return s.links[node] &^ s.crashed }

// Take changes a state by one of the steps that it allows.
func (m *Model) Take(s *State, step Step) (err error) {
	if step.kind == deliver {
		err = m.deliver(s, int(step.index))
	} else {
		err = m.change(s, step)
		m.forgetUnusable(s)
	}
	if err != nil {
		return err
	}
	if step.kind != deliver || s.news {
		m.judge(s)
	} else if !s.kept || !s.finished {
		s.steady = 0
	}
	if m.isQuiet(s) {
		s.busy = 0
	}
	return nil
}

func (m *Model) deliver(s *State, index int) error {
	e := s.pending[index]
	s.now += max(e.wait, Tick)
	s.busy++
	if m.inputOf(e).kind == wire.Timer {
		if !m.isQuiet(s) {
			s.early, s.firstLeader = s.early+1, notWatched
		}
		m.runTimersDown(s, e.wait)
	}
	s.pending = slices.Delete(s.pending, index, index+1)
	m.script.end(e, s.now)
	return m.tell(s, e.input)
}

func (m *Model) runTimersDown(s *State, by time.Duration) {
	s.sinceChange += by
	s.steady += by
	if s.clockRead {
		s.sinceClockRead += by
	}
	for i, e := range s.pending {
		if m.inputOf(e).kind == wire.Timer {
			s.pending[i].wait -= by
		}
	}
}

// tell gives a node an input, and carries out its answer.
func (m *Model) tell(s *State, id inputID) error {
	node := m.nodes.inputs[id].node
	given := stimulus{s.nodes[node], id, s.now}
	r, err := m.nodes.react(given)
	if err != nil {
		return err
	}
	m.script.describe(given, r)
	s.nodes[node] = r.after
	s.failed, s.clockRead, s.news = s.failed || r.failed, s.clockRead || r.readClock, s.news || r.news
	for _, term := range r.termsLed {
		if !s.termClash {
			s.terms, s.termClash = m.terms.add(s.terms, term, node)
		}
	}
	for _, e := range r.effects {
		switch e.action {
		case wire.Send:
			if m.inRange(s, node).has(m.nodes.inputs[e.input].node) {
				m.add(s, e.input)
			}
		case wire.SetLeader:
			if s.firstLeader == int8(election.None) {
				s.firstLeader = e.leader
			}
		default:
			name := m.nodes.inputs[e.input].name
			m.drop(s, func(in *input) bool { return in.kind == wire.Timer && in.node == node && in.name == name })
			if e.action == wire.SetTimer {
				m.add(s, e.input)
			}
		}
	}
	return nil
}

func (m *Model) add(s *State, id inputID) {
	s.pending = append(s.pending, event{m.nodes.inputs[id].after, id, m.script.begin(id, s.now)})
}

func (m *Model) drop(s *State, dropped func(*input) bool) {
	s.pending = slices.DeleteFunc(s.pending, func(e event) bool {
		if !dropped(m.inputOf(e)) {
			return false
		}
		m.script.end(e, s.now+Tick/2) // it must not come before the step that drops it
		return true
	})
}

func (m *Model) change(s *State, step Step) error {
	s.now += Tick
	m.script.change(step, s)
	if !m.isFree(s, step) {
		s.changes++
	}
	s.sinceChange, s.steady, s.busy, s.undisturbed, s.firstLeader = 0, 0, 0, false, notWatched
	node := int(step.node)
	switch step.kind {
	case cut, join:
		m.toggleLink(s, node, int(step.index))
	case meet:
		for _, pair := range m.missingLinks(s) {
			m.toggleLink(s, pair[0], pair[1])
		}
		s.changes = uint8(m.MaxChanges)
	case crash:
		m.drop(s, func(in *input) bool { return in.node == node || in.kind == wire.Receive && in.peer == node })
		s.nodes[node], s.crashed = m.nodes.afterCrash(s.nodes[node]), s.crashed|1<<node
		m.notify(s, m.inRange(s, node), node, wire.LinkDown)
	case restart:
		s.starts[node]++
		s.crashed &^= 1 << node
		m.notify(s, m.inRange(s, node), node, wire.LinkUp)
		start := m.startOf(s, node)
		start.data, s.nodes[node] = m.nodes.states[s.nodes[node]].saved, down
		return m.tell(s, m.nodes.idOf(start))
	case fall, rise:
		s.shifts[node] = step.shift()
		return m.tell(s, m.nodes.idOf(input{kind: wire.ValueChanged, node: node, value: m.value(node, step.shift())}))
	}
	return nil
}

// forgetUnusable clears what only a further change could bring into play, so that more states are equal.
func (m *Model) forgetUnusable(s *State) {
	if int(s.changes) < m.MaxChanges {
		return
	}
	s.silent, s.starts = false, [MaxNodes]uint8{}
	for _, node := range s.crashed.members() {
		s.nodes[node] = down
		for _, peer := range s.links[node].members() {
			s.links.toggle(node, peer)
		}
	}
}

func (m *Model) missingLinks(s *State) [][]int {
	return slices.DeleteFunc(m.completeGraph().edges(), func(pair []int) bool { return s.links[pair[0]].has(pair[1]) })
}

func (m *Model) toggleLink(s *State, a, b int) {
	s.links.toggle(a, b)
	if s.crashed.has(a) || s.crashed.has(b) {
		return
	}
	notice := wire.LinkUp
	if !s.links[a].has(b) {
		notice = wire.LinkDown
		m.drop(s, func(in *input) bool {
			return in.kind == wire.Receive && (in.node == a && in.peer == b || in.node == b && in.peer == a)
		})
	}
	m.notify(s, 1<<a, b, notice)
	m.notify(s, 1<<b, a, notice)
}

// notify sends some nodes a notice about their link to a peer.
func (m *Model) notify(s *State, nodes nodeSet, peer int, notice wire.InputType) {
	for _, node := range nodes.members() {
		id := m.nodes.idOf(input{kind: notice, node: node, peer: peer})
		// A node that is never told of a lost link is not told of its return either.
		if s.silent && (notice == wire.LinkDown || m.nodes.states[s.nodes[node]].neighbours.has(peer) ||
			slices.ContainsFunc(s.pending, func(e event) bool { return e.input == id })) {
			continue
		}
		m.add(s, id)
	}
}
