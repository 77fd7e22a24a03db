package model

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"electsim/agent"
	"electsim/campaign/check/internal/fingerprint"
	"electsim/election"
	"electsim/internal/radio"
	"electsim/internal/seed"
	"electsim/internal/wire"
)

// hostedNode is one node of the algorithm, running in the host that every simulation uses.
type hostedNode struct {
	table *nodeTable
	start input
	// latest is the stimulus being handled.
	latest  stimulus
	machine election.Node
	env     watchedEnv
	// generations has the number of each running timer's setting, which the host wants back.
	generations map[string]int64
	// termsLed is for the reaction to the latest stimulus.
	termsLed []float64
	visible
}

// watchedEnv notes what a node reads from outside its own variables.
type watchedEnv struct {
	election.Env `check:"-"`
	*readings    `check:"-"`
}

type readings struct {
	started, readInitiatorLate, readClock bool
	random                                *rand.Rand
}

func (e watchedEnv) Now() time.Duration {
	e.readClock = true
	return e.Env.Now()
}

func (e watchedEnv) Initiator() bool {
	e.readInitiatorLate = e.readInitiatorLate || e.started
	return e.Env.Initiator()
}

func (e watchedEnv) Rand() *rand.Rand {
	e.random = e.Env.Rand()
	return e.random
}

// newHost makes the host. Each start in it is that of t.running, and replaces any earlier node of the same id.
func (t *nodeTable) newHost() {
	m := t.model
	watched := m.Algorithm
	watched.New = func(env election.Env, params election.Params) election.Node {
		n := t.running
		n.env.Env = env
		n.machine = m.Algorithm.New(n.env, params)
		return n.machine
	}
	t.host = agent.NewHost(watched, wire.Setup{Algorithm: m.declared.Name, Params: m.Params, Nodes: m.size})
}

func (t *nodeTable) newHostedNode(start input) *hostedNode {
	t.running = &hostedNode{
		table: t, start: start, env: watchedEnv{readings: &readings{}},
		generations: map[string]int64{}, visible: t.states[down].visible,
	}
	return t.running
}

// Guard does work that uses the model. If the algorithm gets stuck in a loop, Guard leaves the work behind, records
// that step as an error of the algorithm, and returns ErrStartAgain.
func (m *Model) Guard(work func() error) error {
	t := &m.nodes
	err := t.host.Guard(work)
	if failure, ok := errors.AsType[*wire.AlgorithmError](err); ok && failure.Stuck {
		t.remember(t.running.latest, &reaction{after: t.running.latest.before, failed: true})
		t.newHost()
		return ErrStartAgain
	}
	return err
}

// fingerprint covers the node's variables, and all that its Env would tell it. The time left on its timers is in the
// network's state.
func (n *hostedNode) fingerprint() (fingerprint.Sum, error) {
	initiator := n.start.initiator && n.table.keepInitiators
	timers := slices.Sorted(maps.Keys(n.generations))
	return fingerprint.Of([]any{n.machine, n.env.random, n.start.node, n.start.identity, initiator, timers, n.visible})
}

// handle gives the node one input, and checks its actions as the bridge does.
func (n *hostedNode) handle(s stimulus) ([]wire.Action, error) {
	m, in := n.table.model, n.wireInput(s)
	n.latest, n.env.readClock, n.termsLed = s, false, nil
	actions, err := n.table.host.Step(context.Background(), []wire.Input{in})
	if err != nil {
		return nil, err
	}
	n.env.started = true
	for i, a := range actions {
		if broken := wire.CheckAction(in.Node, m.size, &m.declared, &actions[i]); broken != "" {
			return nil, &wire.AlgorithmError{Node: in.Node, T: in.T, Message: broken}
		}
		switch a.Type {
		case wire.SetLeader:
			if a.Peer == in.Node && n.leader != int8(a.Peer) && m.demands(election.OneLeaderPerTerm) {
				n.termsLed = append(n.termsLed, n.term)
			}
			n.leader = int8(a.Peer)
		case wire.SetState:
			n.electing = a.Name == election.Electing
		case wire.SetTimer:
			n.generations[a.Name] = a.Generation
		case wire.CancelTimer:
			delete(n.generations, a.Name)
		case wire.Note:
			if a.Name == CountNote {
				n.count = a.Value
			} else if a.Name == election.TermNote && m.demands(election.OneLeaderPerTerm) {
				n.term = a.Value
			}
		case wire.Save:
			n.saved = string(a.Data)
		case wire.Send, wire.Broadcast, wire.SetParent:
		default:
			return nil, fmt.Errorf("the exhaustive search has no model of the action %q", a.Type)
		}
	}
	return actions, nil
}

// wireInput spells a stimulus for the host, and keeps up with what it changes in the node's Env.
func (n *hostedNode) wireInput(s stimulus) wire.Input {
	m, in := n.table.model, &n.table.inputs[s.input]
	spelt := wire.Input{T: s.at, Node: election.ID(in.node), Type: in.kind, Peer: election.ID(in.peer), Value: in.value}
	if m.declared.Needs.Position {
		spelt.Motion = &wire.Motion{Position: election.Vector{X: Spacing * float64(in.node)}}
	}
	switch in.kind {
	case wire.Receive:
		spelt.Kind, spelt.Data = in.name, []byte(in.data)
		if m.declared.Needs.Signal {
			spelt.Signal = new(radio.IdealSignal(Spacing*math.Abs(float64(in.node-in.peer)), m.Range))
		}
	case wire.Timer:
		spelt.Name, spelt.Generation = in.name, n.generations[in.name]
		delete(n.generations, in.name)
	case wire.LinkUp, wire.LinkDown:
		n.neighbours ^= 1 << in.peer
	case wire.ValueChanged:
		n.value = in.value
	case wire.Start:
		n.value, n.neighbours, n.saved = in.value, in.neighbours, in.data
		spelt.Boot = &wire.Boot{
			Initiator: in.initiator, Incarnation: in.incarnation, Saved: []byte(in.data),
			Successor: election.ID(in.successor), Predecessor: election.ID(in.predecessor),
			// The bridge gives a node this same stream in a scenario's first repetition.
			Seed: seed.Source{Seed: m.Seed, Repetition: 1}.Number("node", in.incarnation*m.size+in.node),
		}
		for _, peer := range in.neighbours.members() {
			spelt.Boot.Neighbours = append(spelt.Boot.Neighbours, election.ID(peer))
		}
	}
	return spelt
}
