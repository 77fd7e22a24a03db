package model

import (
	"time"

	"electsim/election"
	"electsim/internal/wire"
)

// Step leads from one state to the next.
type Step struct {
	kind stepKind
	// node is the one that a change strikes.
	node uint8
	// index is the other end of a link, or the place of the pending event that is delivered.
	index uint16
}

type stepKind uint8

const (
	deliver stepKind = iota
	cut
	join
	// meet links every pair, and is the last change in the class Meetings.
	meet
	crash
	restart
	fall
	rise
)

func (step Step) shift() shift {
	if step.kind == fall {
		return fallen
	}
	return risen
}

// MeetingsWithin is how long a pair may stay apart after a change, in the class Meetings. An algorithm of that class
// may count on the meetings coming soon.
const MeetingsWithin = 10 * time.Second

// Steps lists the steps that a state allows, in the memory of a buffer.
func (m *Model) Steps(s *State, buffer []Step) []Step {
	steps := buffer[:0]
	atRest := m.AtRest(s)
	if !atRest {
		steps = m.deliveries(s, steps)
	}
	if m.onlyUpkeep(s) {
		return steps[:min(len(steps), 1)]
	}
	if m.Class == "" || m.Class == election.SingleLinkChanges && !atRest {
		return steps
	}
	if m.awaitsMeetings(s) {
		steps = append(steps, Step{kind: meet})
	}
	if int(s.changes) == m.MaxChanges && m.Class != election.SingleLinkChanges {
		return steps
	}
	allow := func(when bool, kind stepKind, node, index int) {
		step := Step{kind, uint8(node), uint16(index)}
		if when && (int(s.changes) < m.MaxChanges || m.isFree(s, step)) {
			steps = append(steps, step)
		}
	}
	crashes := m.Class == election.Crashes || m.Class == election.SilentChanges
	for node := range m.size {
		for peer := node + 1; peer < m.size; peer++ {
			// The link of a crashed node matters only if it can still restart.
			matters := !s.crashed.has(node) && !s.crashed.has(peer) || int(s.changes)+1 < m.MaxChanges
			allow(matters && s.links[node].has(peer), cut, node, peer)
			allow(matters && !s.links[node].has(peer), join, node, peer)
		}
		live := !s.crashed.has(node)
		allow(crashes && live, crash, node, 0)
		allow(!live, restart, node, 0)
		allow(live && m.ValueChanges != "" && s.shifts[node] != fallen, fall, node, 0)
		allow(live && m.ValueChanges == election.AnyValues && s.shifts[node] != risen, rise, node, 0)
	}
	return steps
}

// onlyUpkeep reports whether the promise has held for a while, and the nodes do nothing but watch over it.
func (m *Model) onlyUpkeep(s *State) bool {
	if s.steady == 0 || m.InUpkeep {
		return false
	}
	for _, e := range s.pending {
		if in := m.inputOf(e); in.kind != wire.Timer && !in.upkeep {
			return false
		}
	}
	return true
}

// isFree reports whether a change does not count towards MaxChanges. With single link changes, the joins that
// come first only build the graph.
func (m *Model) isFree(s *State, step Step) bool {
	return step.kind == join && m.Class == election.SingleLinkChanges && s.changes == 0
}

func (m *Model) awaitsMeetings(s *State) bool {
	return m.Class == election.Meetings && s.links != m.completeGraph()
}

// deliveries lists a step for each pending event that may come next: what is in flight, oldest first, and then
// timers. A unicast waits for the earlier notices of its link, as in the link layer. A broadcast can overtake them.
func (m *Model) deliveries(s *State, steps []Step) []Step {
	var behindMessage, behindNotice graph
	for i, e := range s.pending {
		var ready bool
		switch in := m.inputOf(e); in.kind {
		case wire.Timer:
		case wire.Receive:
			inTurn := !m.FIFO || !behindMessage[in.node].has(in.peer)
			ready = inTurn && (in.broadcast || !behindNotice[in.node].has(in.peer))
			behindMessage[in.node] |= 1 << in.peer
		default:
			ready = !behindNotice[in.node].has(in.peer)
			behindNotice[in.node] |= 1 << in.peer
		}
		if ready {
			steps = append(steps, Step{kind: deliver, index: uint16(i)})
		}
	}
	next, _ := m.timers(s)
	if len(steps) > 0 && (int(s.early) == m.MaxEarly || next > m.longestHold(s)-s.sinceChange) {
		return steps
	}
	for i, e := range s.pending {
		if e.wait == next && m.inputOf(e).kind == wire.Timer {
			steps = append(steps, Step{kind: deliver, index: uint16(i)})
		}
	}
	return steps
}

// longestHold is how long after a change a message may still be in flight. It leaves time to settle afterwards.
func (m *Model) longestHold(s *State) time.Duration {
	if m.awaitsMeetings(s) {
		return MeetingsWithin
	}
	return m.Settle / 4
}

// isQuiet reports whether no message or notice is in flight.
func (m *Model) isQuiet(s *State) bool {
	for _, e := range s.pending {
		if m.inputOf(e).kind != wire.Timer {
			return false
		}
	}
	return true
}

// never is the time left when no timer runs. Adding another time to it does not overflow.
const never = time.Duration(1 << 62)

// timers returns the least time left on a timer, and the longest time that a running one was set to.
func (m *Model) timers(s *State) (next, longest time.Duration) {
	next = never
	for _, e := range s.pending {
		if in := m.inputOf(e); in.kind == wire.Timer {
			next, longest = min(next, e.wait), max(longest, in.after)
		}
	}
	return next, longest
}
