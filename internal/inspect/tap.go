// Package inspect reads from a run what its log leaves out: the fields of messages, and the variables and timers
// of nodes. It only watches, so the log stays the same.
package inspect

import (
	"context"
	"maps"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/wire"
)

// Change gives a node's variable a new value, or sets its timer.
type Change struct {
	T    time.Duration
	Node int
	Name string
	// Timer tells a timer, which runs out at Due, from a variable, which has a Value.
	Timer bool
	Value string
	Due   time.Duration
	// Gone means that the timer has stopped, or that the node no longer has the variable.
	Gone bool
}

// Tap stands between the bridge and one run's agents.
type Tap struct {
	// From and To bound the time in which variables are read, which is the slow part. A To of 0 is no bound.
	From, To time.Duration

	algorithm election.Algorithm
	printer   printer
	nodes     []tapped
	agents    wire.Session
	inProcess bool
	reading   bool
	actions   []wire.Action
	changes   []Change
}

type tapped struct {
	machine   election.Node
	variables map[string]string
	// timers holds the generation of each running timer.
	timers map[string]int64
	// outbox holds the messages that the log has not yet shown leaving.
	outbox []outgoing
}

type outgoing struct {
	leaves  time.Duration
	message election.Message
}

// NewTap prepares to watch a run whose nodes have these names.
func NewTap(algorithm election.Algorithm, names []string) *Tap {
	t := &Tap{algorithm: algorithm, printer: printer{names: names}, nodes: make([]tapped, len(names))}
	for id := range t.nodes {
		t.nodes[id].timers = map[string]int64{}
	}
	return t
}

// Algorithm returns the algorithm to host in this process, so that the tap can read its nodes' variables.
func (t *Tap) Algorithm() election.Algorithm {
	t.inProcess = true
	watched := t.algorithm
	watched.New = func(env election.Env, params election.Params) election.Node {
		machine := t.algorithm.New(env, params)
		t.nodes[env.ID()].machine = machine
		return machine
	}
	return watched
}

// Before puts the tap before the agents, and returns what the bridge is to talk to.
func (t *Tap) Before(agents wire.Session) wire.Session {
	t.agents = agents
	return t
}

// Close implements wire.Session.
func (t *Tap) Close() { t.agents.Close() }

// Step implements wire.Session. Nodes in this process get their inputs one by one, to be read after each.
func (t *Tap) Step(ctx context.Context, inputs []wire.Input) ([]wire.Action, error) {
	size := len(inputs)
	if t.inProcess {
		size = 1
	}
	t.actions = t.actions[:0]
	for first := 0; first < len(inputs); first += size {
		batch := inputs[first : first+size]
		actions, err := t.agents.Step(ctx, batch)
		if err != nil {
			return nil, err
		}
		t.watch(batch, actions)
		for _, action := range actions {
			action.Cause += first
			t.actions = append(t.actions, action)
		}
	}
	return t.actions, nil
}

// watch passes over actions that are out of turn, which the bridge refuses.
func (t *Tap) watch(inputs []wire.Input, actions []wire.Action) {
	for cause := range inputs {
		input := &inputs[cause]
		t.watchInput(input)
		for len(actions) > 0 && actions[0].Cause == cause {
			t.watchAction(input, &actions[0])
			actions = actions[1:]
		}
		t.watchVariables(input)
	}
}

func (t *Tap) watchInput(input *wire.Input) {
	node := &t.nodes[input.Node]
	switch input.Type {
	case wire.Start:
		node.outbox = nil
		for _, name := range slices.Sorted(maps.Keys(node.timers)) {
			t.stopTimer(input, name)
		}
	case wire.Timer:
		if node.timers[input.Name] == input.Generation {
			t.stopTimer(input, input.Name)
		}
	}
}

func (t *Tap) watchAction(cause *wire.Input, action *wire.Action) {
	node := &t.nodes[cause.Node]
	switch action.Type {
	case wire.Send, wire.Broadcast:
		message := election.Message{Kind: action.Kind, Data: action.Data}
		node.outbox = append(node.outbox, outgoing{cause.T + election.ProcessingDelay, message})
	case wire.SetTimer:
		node.timers[action.Name] = action.Generation
		t.changes = append(t.changes,
			Change{T: cause.T, Node: int(cause.Node), Name: action.Name, Timer: true, Due: cause.T + action.After})
	case wire.CancelTimer:
		t.stopTimer(cause, action.Name)
	}
}

func (t *Tap) stopTimer(cause *wire.Input, name string) {
	delete(t.nodes[cause.Node].timers, name)
	t.changes = append(t.changes, Change{T: cause.T, Node: int(cause.Node), Name: name, Timer: true, Gone: true})
}

func (t *Tap) watchVariables(input *wire.Input) {
	switch {
	case input.T < t.From || t.To > 0 && input.T > t.To:
	case t.reading:
		t.readVariables(input.T, int(input.Node))
	default:
		t.reading = true
		for id := range t.nodes {
			t.readVariables(input.T, id)
		}
	}
}

func (t *Tap) readVariables(now time.Duration, id int) {
	node := &t.nodes[id]
	if node.machine == nil {
		return
	}
	earlier := node.variables
	node.variables = make(map[string]string, len(earlier))
	for _, variable := range t.printer.variables(node.machine) {
		node.variables[variable.Name] = variable.Value
		if value, had := earlier[variable.Name]; !had || value != variable.Value {
			t.changes = append(t.changes, Change{T: now, Node: id, Name: variable.Name, Value: variable.Value})
		}
		delete(earlier, variable.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		t.changes = append(t.changes, Change{T: now, Node: id, Name: name, Gone: true})
	}
}

// Changes returns those since the last call, in time order. The slice is reused by the next Step.
func (t *Tap) Changes() []Change {
	changes := t.changes
	t.changes = t.changes[:0]
	return changes
}

// Sent returns the message that a Send event stands for. Call it once for each of the log's Send events.
func (t *Tap) Sent(send *eventlog.Event) election.Message {
	node := &t.nodes[send.Node]
	// Messages that were to leave earlier were lost in a crash.
	for node.outbox[0].leaves < send.T {
		node.outbox = node.outbox[1:]
	}
	message := node.outbox[0].message
	node.outbox = node.outbox[1:]
	return message
}
