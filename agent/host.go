// Package agent runs the nodes' state machines. The bridge sends it inputs, such as a received message or a timer
// that ran out, and gets back the actions that the algorithm took.
//
// A [Host] runs the nodes of one run on the caller's goroutine, and gives each its election.Env (node.go). A
// [Service] offers hosts to campaigns through an MQTT broker, by the protocol of docs/protocol.md. An algorithm
// that panics or never returns fails its own run and no other (guard.go).
//
// The exported names are for electsim's own packages. Other programs use package cli.
package agent

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"electsim/election"
	"electsim/internal/wire"
)

// Host runs one run's nodes, or a share of them, on the goroutine that calls Step.
type Host struct {
	algorithm election.Algorithm
	setup     wire.Setup
	needs     election.Needs
	nodes     []*node

	// input is the event being handled, and cause its index in the step.
	input   *wire.Input
	cause   int
	actions []wire.Action
	// spent is how much of maxAnswerBytes the answer to the current input has used.
	spent int
	// turn is odd while an input is being handled. It only grows, until Guard sets it to abandoned.
	turn atomic.Uint64
}

// NewHost returns a host that makes each node when the node's start arrives.
func NewHost(algorithm election.Algorithm, setup wire.Setup) *Host {
	return &Host{
		algorithm: algorithm, setup: setup,
		needs: algorithm.Declared(setup.Params).Needs, nodes: make([]*node, setup.Nodes),
	}
}

// Step implements wire.Session. A panic of the algorithm comes back as a *wire.AlgorithmError.
func (h *Host) Step(_ context.Context, inputs []wire.Input) (actions []wire.Action, err error) {
	defer func() {
		if value := recover(); value != nil {
			h.endTurn()
			message := fmt.Sprint("panic: ", value)
			if rule, ok := value.(brokenRule); ok {
				message = string(rule)
			}
			err = h.failure(message, algorithmFrames(string(debug.Stack())))
		}
	}()
	h.actions = h.actions[:0]
	for i := range inputs {
		h.input, h.cause, h.spent = &inputs[i], i, 0
		h.turn.Add(1)
		err := h.handle(h.input)
		if err == nil && h.setup.MeasureState {
			h.nodes[h.input.Node].noteState()
		}
		h.endTurn()
		if err != nil {
			return nil, err
		}
	}
	return h.actions, nil
}

// Close implements wire.Session.
func (h *Host) Close() {}

func (h *Host) failure(message, stack string) *wire.AlgorithmError {
	return &wire.AlgorithmError{Node: h.input.Node, T: h.input.T, Message: message, Stack: stack}
}

func (h *Host) handle(in *wire.Input) error {
	if in.Node < 0 || int(in.Node) >= len(h.nodes) {
		return fmt.Errorf("an input is for node %d; the nodes are 0..%d", in.Node, len(h.nodes)-1)
	}
	if in.Type == wire.Start && in.Boot != nil {
		h.start(in)
		return nil
	}
	n := h.nodes[in.Node]
	if n == nil {
		return fmt.Errorf("node %d got %q before its start", in.Node, in.Type)
	}
	switch in.Type {
	case wire.Receive:
		n.machine.Receive(in.Peer, election.Message{Kind: in.Kind, Data: copyOf(in.Data)})
	case wire.Timer:
		if n.expire(in.Name, in.Generation) {
			n.machine.Timer(in.Name)
		}
	case wire.LinkUp:
		n.setLink(in.Peer, true)
		n.machine.LinkUp(in.Peer)
	case wire.LinkDown:
		n.setLink(in.Peer, false)
		n.machine.LinkDown(in.Peer)
	case wire.ValueChanged:
		n.value = in.Value
		n.machine.ValueChanged()
	case wire.Elect:
		elector, ok := n.machine.(election.Elector)
		if !ok {
			refuse("it declares ElectsOnDemand, and its nodes have no method Elect")
		}
		elector.Elect()
	default:
		return fmt.Errorf("node %d got the unknown or incomplete input %q", in.Node, in.Type)
	}
	return nil
}

func (h *Host) start(in *wire.Input) {
	n := &node{host: h, id: in.Node, value: in.Value, boot: *in.Boot, timers: map[string]int64{}}
	n.neighbours = slices.Sorted(slices.Values(in.Boot.Neighbours))
	if earlier := h.nodes[in.Node]; earlier != nil {
		n.generation = earlier.generation
	}
	h.nodes[in.Node] = n
	n.machine = h.algorithm.New(n, maps.Clone(h.setup.Params))
	n.started = true
	n.machine.Start()
}

// copyOf copies a message's bytes, as a trip through a broker would. An algorithm that
// reuses a buffer therefore gives the same result wherever its nodes are.
func copyOf(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	return bytes.Clone(data)
}
