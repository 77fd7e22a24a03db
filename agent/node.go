package agent

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
	"unicode/utf8"

	"electsim/election"
	"electsim/internal/seed"
	"electsim/internal/wire"
)

const (
	// maxAnswerBytes limits the answer to one input, so that a loop that keeps sending cannot use up the memory.
	maxAnswerBytes = 64 << 20
	// actionBytes is the size that each action is counted as, on top of its message.
	actionBytes = 128
)

// brokenRule is the panic by which an Env refuses a call. The bridge checks every action, whoever
// hosts the node; a host checks only what the bridge cannot see or JSON cannot carry.
type brokenRule string

func refuse(format string, args ...any) {
	panic(brokenRule(fmt.Sprintf(format, args...)))
}

// node is the election.Env of one node, from a start until the next crash.
type node struct {
	host       *Host
	machine    election.Node
	id         election.ID
	value      float64
	boot       wire.Boot
	neighbours []election.ID
	random     *rand.Rand
	started    bool
	// timers holds the generation of each running timer, and generation the last one given out.
	timers       map[string]int64
	generation   int64
	largestState int
}

func (n *node) setLink(peer election.ID, up bool) {
	switch i, found := slices.BinarySearch(n.neighbours, peer); {
	case up && !found:
		n.neighbours = slices.Insert(n.neighbours, i, peer)
	case !up && found:
		n.neighbours = slices.Delete(n.neighbours, i, i+1)
	}
}

// expire stops a timer and reports true, unless it was cancelled or replaced too late for the bridge to know.
func (n *node) expire(name string, generation int64) bool {
	if running, ok := n.timers[name]; !ok || running != generation {
		return false
	}
	delete(n.timers, name)
	return true
}

func (n *node) ID() election.ID           { return n.id }
func (n *node) Value() float64            { return n.value }
func (n *node) Now() time.Duration        { return n.host.input.T }
func (n *node) Neighbours() []election.ID { return slices.Clone(n.neighbours) }
func (n *node) Initiator() bool           { return n.boot.Initiator }
func (n *node) Incarnation() int          { return n.boot.Incarnation }
func (n *node) Routed() bool              { return n.boot.Routed }

func (n *node) Rand() *rand.Rand {
	if n.random == nil {
		n.random = seed.Rand(n.boot.Seed)
	}
	return n.random
}

func (n *node) Size() int {
	if !n.host.needs.Size {
		refuse("it read Size without declaring Needs.Size")
	}
	return n.host.setup.Nodes
}

func (n *node) Successor() election.ID   { return n.onRing("Successor", n.boot.Successor) }
func (n *node) Predecessor() election.ID { return n.onRing("Predecessor", n.boot.Predecessor) }

func (n *node) onRing(method string, peer election.ID) election.ID {
	if topology := n.host.needs.Topology; topology != election.Ring && topology != election.Complete {
		refuse("it read %s without declaring Needs.Topology as Ring or Complete", method)
	}
	return peer
}

func (n *node) Send(to election.ID, message election.Message) {
	n.act(wire.Action{Type: wire.Send, Peer: to, Kind: message.Kind, Data: copyOf(message.Data)})
}

func (n *node) Broadcast(message election.Message) {
	n.act(wire.Action{Type: wire.Broadcast, Kind: message.Kind, Data: copyOf(message.Data)})
}

func (n *node) SetTimer(name string, after time.Duration) {
	n.generation++
	n.act(wire.Action{Type: wire.SetTimer, Name: name, After: after, Generation: n.generation})
	n.timers[name] = n.generation
}

func (n *node) CancelTimer(name string) {
	if _, running := n.timers[name]; running {
		n.act(wire.Action{Type: wire.CancelTimer, Name: name})
		delete(n.timers, name)
	}
}

func (n *node) SetLeader(leader election.ID) { n.act(wire.Action{Type: wire.SetLeader, Peer: leader}) }
func (n *node) SetParent(parent election.ID) { n.act(wire.Action{Type: wire.SetParent, Peer: parent}) }
func (n *node) SetState(state string)        { n.act(wire.Action{Type: wire.SetState, Name: state}) }

func (n *node) Note(key string, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		refuse("it noted %v for %q; a note is a finite number", value, key)
	}
	n.act(wire.Action{Type: wire.Note, Name: key, Value: value})
}

func (n *node) act(action wire.Action) {
	h := n.host
	h.spent += actionBytes + len(action.Data)
	switch {
	case !n.started:
		refuse("it acted (%s) in New; a node acts only from Start on", action.Type)
	case h.nodes[h.input.Node] != n:
		refuse("it acted (%s) through the Env of node %d; nodes share nothing", action.Type, n.id)
	case !utf8.ValidString(action.Name):
		refuse("its %s has the name %q; a name is UTF-8 text", action.Type, action.Name)
	case h.spent > maxAnswerBytes:
		refuse("it answered one event with over %d MiB of actions; is it in a loop?", maxAnswerBytes>>20)
	}
	action.Cause = h.cause
	h.actions = append(h.actions, action)
}
