package device

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/link"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/wire"
)

// maxEarlyBytes bounds the messages that wait for the algorithm's start.
const maxEarlyBytes = 4 << 20

// life is the state of one incarnation: from the moment the node is switched on until it stops or restarts.
type life struct {
	started bool
	// neighbours and early are what the link layer has found and delivered before the start. Devices
	// never start at one instant, so a neighbour's first message must wait rather than be lost.
	neighbours map[election.ID]bool
	early      []wire.Input
	earlyBytes int

	leader, parent election.ID
	state          string
	timers         map[string]*clock.Timer
}

func (d *device) switchOn() {
	d.life = &life{
		neighbours: map[election.ID]bool{}, timers: map[string]*clock.Timer{},
		leader: election.None, parent: election.None, state: election.Idle,
	}
	// The start is counted on the disk before any frame can show it.
	incarnation, err := d.storage.countStart()
	d.fail(err)
	if err != nil {
		return
	}
	d.endpoint.SetPower(true)
	d.announce()
	d.station.SwitchOn()
	d.during(d.clock.Now()+d.Start, func() { d.start(incarnation) })
}

func (d *device) switchOff() {
	if d.life == nil {
		return
	}
	d.station.SwitchOff()
	d.endpoint.SetPower(false)
	for _, timer := range d.life.timers {
		timer.Cancel()
	}
	d.setLeader(election.None)
	d.life = nil
}

// during runs a step at a time, unless the present life has ended by then.
func (d *device) during(at time.Duration, do func()) {
	current := d.life
	d.clock.At(at, func() {
		if d.life == current && d.err == nil {
			do()
		}
	})
}

func (d *device) start(incarnation int) {
	boot := &wire.Boot{
		Neighbours:  slices.Collect(maps.Keys(d.life.neighbours)),
		Incarnation: incarnation,
		Seed:        rand.Uint64(),
		Saved:       d.storage.state.Saved,
		Successor:   election.None,
		Predecessor: election.None,
	}
	// As in a simulation, a restart does not upset a settled network. An algorithm that tolerates
	// no change has no restarts, though: for it each start is a new election.
	boot.Initiator = d.Initiator && (incarnation == 0 || d.declared.Tolerates == "")
	if d.Nodes > 0 {
		boot.Successor = election.ID((d.ID + 1) % d.Nodes)
		boot.Predecessor = election.ID((d.ID + d.Nodes - 1) % d.Nodes)
	}
	current := d.life
	current.started = true
	d.record(eventlog.Event{Type: eventlog.Start})
	for _, input := range slices.Insert(current.early, 0, wire.Input{Type: wire.Start, Boot: boot, Value: d.Value}) {
		if d.life == current {
			d.step(input)
		}
	}
	current.early = nil
}

// LinkChanged implements link.User.
func (d *device) LinkChanged(_, peer int, up bool) {
	d.during(d.clock.Now(), func() {
		d.record(eventlog.Event{Type: eventlog.Neighbour, Peer: peer, Up: up})
		id := election.ID(peer)
		switch {
		case d.life.started && up:
			d.step(wire.Input{Type: wire.LinkUp, Peer: id})
		case d.life.started:
			d.step(wire.Input{Type: wire.LinkDown, Peer: id})
		case up:
			d.life.neighbours[id] = true
		default:
			delete(d.life.neighbours, id)
			d.life.early = slices.DeleteFunc(d.life.early, func(input wire.Input) bool { return input.Peer == id })
		}
	})
}

// Deliver implements link.User.
func (d *device) Deliver(_, from int, message link.Message) {
	if message.Kind >= len(d.declared.Kinds) {
		d.drops.add(malformed)
		return
	}
	input := wire.Input{
		Type: wire.Receive, Peer: election.ID(from), Kind: d.declared.Kinds[message.Kind].Name, Data: message.Data,
	}
	d.during(d.clock.Now(), func() {
		const bytesPerInput = 128
		switch size := bytesPerInput + len(input.Data); {
		case d.life.started:
			d.step(input)
		case d.life.earlyBytes+size > maxEarlyBytes:
			d.drops.add(noRoom)
		default:
			d.life.earlyBytes += size
			d.life.early = append(d.life.early, input)
		}
	})
}

// step gives the algorithm one input, and carries out its answer.
func (d *device) step(input wire.Input) {
	input.T, input.Node = d.clock.Now(), election.ID(d.ID)
	actions, err := d.host.Step(context.Background(), []wire.Input{input})
	for i := 0; i < len(actions) && err == nil; i++ {
		if broken := wire.CheckAction(input.Node, d.ids(), &d.declared, &actions[i]); broken != "" {
			err = &wire.AlgorithmError{Node: input.Node, T: input.T, Message: broken}
		}
	}
	switch {
	case err == nil:
		for i := range actions {
			d.apply(&actions[i])
		}
	case input.Type == wire.Start:
		d.fail(err)
	default:
		// Without a key, anyone can send what an algorithm cannot read. Its state may now be half
		// changed, so the node does what algorithms are written for: it crashes and restarts.
		d.Notify(fmt.Sprintf("the algorithm failed on a %s event, and restarts: %v", input.Type, err))
		d.drops.add(unreadable)
		d.switchOff()
		d.switchOn()
	}
}

func (d *device) apply(action *wire.Action) {
	l := d.life
	switch action.Type {
	case wire.Send:
		d.send(int(action.Peer), action)
	case wire.Broadcast:
		d.send(radio.Everyone, action)
	case wire.SetTimer, wire.CancelTimer:
		d.replaceTimer(*action)
	case wire.SetLeader:
		d.setLeader(action.Peer)
	case wire.SetParent:
		if l.parent != action.Peer {
			l.parent = action.Peer
			d.record(eventlog.Event{Type: eventlog.Parent, Peer: int(action.Peer)})
		}
	case wire.SetState:
		if l.state != action.Name {
			l.state = action.Name
			d.record(eventlog.Event{Type: eventlog.State, Text: action.Name})
		}
	case wire.Save:
		// Frames leave in later steps, which do not run after a failure.
		d.fail(d.storage.keep(action.Data))
	case wire.Note:
		d.record(eventlog.Event{Type: eventlog.Note, Text: action.Name, Value: action.Value})
	}
}

func (d *device) send(to int, action *wire.Action) {
	kind := wire.KindIndex(d.declared.Kinds, action.Kind)
	d.station.Send(to, link.Message{Kind: kind, Data: action.Data})
}

func (d *device) setLeader(leader election.ID) {
	if d.life.leader != leader {
		d.life.leader = leader
		d.record(eventlog.Event{Type: eventlog.Leader, Peer: int(leader)})
	}
}

func (d *device) replaceTimer(action wire.Action) {
	timers := d.life.timers
	if running := timers[action.Name]; running != nil {
		running.Cancel()
		delete(timers, action.Name)
	}
	if action.Type == wire.CancelTimer || action.After >= clock.Never-d.clock.Now() {
		return
	}
	timers[action.Name] = d.clock.Timer(d.clock.Now()+action.After, func() {
		delete(timers, action.Name)
		d.step(wire.Input{Type: wire.Timer, Name: action.Name, Generation: action.Generation})
	})
}
