package model

import (
	"errors"
	"slices"
	"time"

	"electsim/agent"
	"electsim/campaign/check/internal/fingerprint"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/wire"
)

// A Go value cannot be copied in general, so a node's state is kept as the inputs that led to it. To try a
// further input, those are played again to a new node in the ordinary host. That is slow, but it is done once for
// each state and input of one node, and there are far fewer of those than states of the network.

// nodeID and inputID are places in a nodeTable's lists.
type (
	nodeID  int32
	inputID int32
)

// down is the state of a node that has not started, or has crashed with nothing saved.
const down nodeID = 0

// input is a wire.Input in a form that can be compared.
type input struct {
	kind wire.InputType
	node int
	// peer is the sender, or the other end of a link.
	peer int
	// name is a message's kind or a timer's name.
	name string
	// data is a message's, or at a start what the node has saved.
	data              string
	broadcast, upkeep bool
	// after is the time that a timer was set to.
	after time.Duration
	value float64
	// The rest is for a start.
	identity
	neighbours nodeSet
	initiator  bool
}

// identity is what stays the same from a node's start to its crash.
type identity struct{ incarnation, successor, predecessor int }

// visible is what the model needs to know of a node.
type visible struct {
	leader     int8
	electing   bool
	neighbours nodeSet
	value      float64
	// count and term are the node's latest notes of those names.
	count, term float64
	saved       string
}

// nodeState is one state of one node, with the step by which it was first reached.
type nodeState struct {
	visible
	sum   fingerprint.Sum
	cause stimulus
}

// stimulus is an input to a node in some state.
type stimulus struct {
	before nodeID
	input  inputID
	at     time.Duration
}

// reaction is a node's answer to a stimulus.
type reaction struct {
	after nodeID
	// readClock means that the answer holds only for that one time.
	readClock bool
	// failed means that the algorithm panicked or broke a rule of the interface.
	failed bool
	// news means that the node changed its leader, its state or its count.
	news    bool
	effects []effect
	// termsLed has the term of each time that it began to name itself.
	termsLed []float64
}

// effect is an action that reaches beyond the node.
type effect struct {
	action wire.ActionType
	// input is what a message or a timer will be to its receiver. A broadcast has an effect for each other node.
	input inputID
	// leader is the one that a SetLeader names.
	leader int8
}

// nodeTable holds every state and input of a single node that the search has met.
type nodeTable struct {
	model    *Model
	states   []nodeState
	stateIDs map[fingerprint.Sum]nodeID
	inputs   []input
	inputIDs map[input]inputID
	// reactions has the answers that serve for all times. Those that looked at the clock are in timed too.
	reactions map[uint64]*reaction
	timed     map[stimulus]*reaction

	host    *agent.Host
	running *hostedNode
	// keepInitiators stops the merging of an initiator with another node that has the same variables.
	keepInitiators bool
}

// ErrStartAgain says that the model has learnt something that voids the states which it has given out.
var ErrStartAgain = errors.New("the search has to start again")

func (t *nodeTable) clear() {
	t.states = []nodeState{down: {visible: visible{leader: int8(election.None)}}}
	t.stateIDs, t.inputs, t.inputIDs = map[fingerprint.Sum]nodeID{}, nil, map[input]inputID{}
	t.reactions, t.timed = map[uint64]*reaction{}, map[stimulus]*reaction{}
}

// afterCrash returns the state of a node that has lost all but what it saved.
func (t *nodeTable) afterCrash(id nodeID) nodeID {
	saved := t.states[id].saved
	if saved == "" {
		return down
	}
	sum, _ := fingerprint.Of(saved) // a string can always be read
	if t.stateIDs[sum] == down {
		t.stateIDs[sum] = nodeID(len(t.states))
		t.states = append(t.states, nodeState{visible: visible{leader: int8(election.None), saved: saved}, sum: sum})
	}
	return t.stateIDs[sum]
}

func (t *nodeTable) idOf(in input) inputID {
	id, known := t.inputIDs[in]
	if !known {
		id = inputID(len(t.inputs))
		t.inputs, t.inputIDs[in] = append(t.inputs, in), id
	}
	return id
}

func (s stimulus) anyTime() uint64 { return uint64(s.before)<<32 | uint64(s.input) }

func (t *nodeTable) remember(s stimulus, r *reaction) {
	t.reactions[s.anyTime()] = r
	if r.readClock {
		t.timed[s] = r
	}
}

// react returns a node's answer, and runs the algorithm only if that is not yet known.
func (t *nodeTable) react(s stimulus) (r *reaction, err error) {
	if r = t.reactions[s.anyTime()]; r != nil && r.readClock {
		r = t.timed[s]
	}
	if r == nil {
		if r, err = t.run(s); err == nil {
			t.remember(s, r)
		}
	}
	return r, err
}

// checkedReactions is how many histories are checked for giving the same state again. Each check doubles the work.
const checkedReactions = 20_000

// run plays a node's history to a new node, and then the stimulus.
func (t *nodeTable) run(s stimulus) (*reaction, error) {
	history := []stimulus{s}
	for id := s.before; id != down; id = t.states[id].cause.before {
		history = append(history, t.states[id].cause)
	}
	slices.Reverse(history)
	n := t.newHostedNode(t.inputs[history[0].input])
	for _, earlier := range history[:len(history)-1] {
		if _, err := n.handle(earlier); err != nil {
			return nil, errNotRepeatable
		}
	}
	if s.before != down && len(t.reactions) < checkedReactions {
		if sum, _ := n.fingerprint(); sum != t.states[s.before].sum {
			return nil, errNotRepeatable
		}
	}
	actions, err := n.handle(s)
	if _, failed := errors.AsType[*wire.AlgorithmError](err); failed {
		return &reaction{after: s.before, failed: true, readClock: n.env.readClock}, nil
	} else if err != nil {
		return nil, err
	}
	if n.env.readInitiatorLate && !t.keepInitiators {
		t.clear()
		t.keepInitiators = true
		return nil, ErrStartAgain
	}
	sum, err := n.fingerprint()
	if err != nil {
		return nil, badinput.Errorf("the search cannot compare the states of its nodes: %w. "+
			"Keep the state in plain fields, or tag the field `check:\"-\"` if it never changes what the node does", err)
	}
	if t.stateIDs[sum] == down || t.model.NoMerging {
		t.stateIDs[sum] = nodeID(len(t.states))
		t.states = append(t.states, nodeState{n.visible, sum, s})
	}
	was := t.states[s.before]
	return &reaction{
		after: t.stateIDs[sum], readClock: n.env.readClock, effects: t.effectsOf(n.start.node, actions),
		news: n.leader != was.leader || n.electing != was.electing || n.count != was.count, termsLed: n.termsLed,
	}, nil
}

var errNotRepeatable = badinput.Errorf("the same events left a node in two different states. Its variables must not " +
	"depend on the order of a map, on the wall clock, or on a variable that it shares with other nodes")

func (t *nodeTable) effectsOf(node int, actions []wire.Action) (effects []effect) {
	add := func(action wire.ActionType, in input) {
		effects = append(effects, effect{action: action, input: t.idOf(in)})
	}
	for _, a := range actions {
		switch a.Type {
		case wire.Send, wire.Broadcast:
			in := input{kind: wire.Receive, peer: node, name: a.Kind, data: string(a.Data)}
			in.broadcast = a.Type == wire.Broadcast
			in.upkeep = t.model.declared.Kinds[wire.KindIndex(t.model.declared.Kinds, a.Kind)].Upkeep
			for in.node = range t.model.size {
				if in.node != node && (in.broadcast || in.node == int(a.Peer)) {
					add(wire.Send, in)
				}
			}
		case wire.SetTimer, wire.CancelTimer:
			add(a.Type, input{kind: wire.Timer, node: node, peer: node, name: a.Name, after: a.After})
		case wire.SetLeader:
			effects = append(effects, effect{action: a.Type, leader: int8(a.Peer)})
		}
	}
	return effects
}
