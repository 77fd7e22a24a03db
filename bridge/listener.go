package bridge

import (
	"slices"

	"electsim/bridge/internal/link"
	"electsim/bridge/internal/world"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/wire"
)

// listener is the simulation as world.Observer and network.User. It logs what they report and passes it on.
type listener struct{ *Simulation }

func (s listener) Moved(node int, leg *eventlog.Leg) {
	s.log.record(eventlog.Event{Type: eventlog.Move, Node: node, Leg: leg})
}

func (s listener) PresenceChanged(node int, present bool) {
	event := eventlog.Event{Type: eventlog.Leave, Node: node}
	if present {
		event.Type = eventlog.Enter
	}
	s.log.recordMilestone(event)
	s.nodes[node].present = present
	s.updatePower(s.nodes[node])
}

func (s listener) PairChanged(pair world.Pair, before, after world.Status) {
	if before.Linked != after.Linked {
		s.log.recordMilestone(eventlog.Event{Type: eventlog.Link, Node: pair.A, Peer: pair.B, Up: after.Linked})
	}
	s.network.PairChanged(pair, before, after)
}

func (s listener) LossChanged(probability float64) { s.network.SetLoss(probability) }

// LinkChanged changes what a node believes about a link.
func (s listener) LinkChanged(node, peer int, up bool) {
	n := s.nodes[node]
	place, believed := slices.BinarySearch(n.neighbours, election.ID(peer))
	if !n.on || believed == up {
		return
	}
	input := wire.Input{Type: wire.LinkUp, Peer: election.ID(peer)}
	if up {
		n.neighbours = slices.Insert(n.neighbours, place, input.Peer)
	} else {
		n.neighbours = slices.Delete(n.neighbours, place, place+1)
		input.Type = wire.LinkDown
	}
	s.log.record(eventlog.Event{Type: eventlog.Neighbour, Node: node, Peer: peer, Up: up})
	n.countInput(s.Now())
	s.tell(n, input)
}

// Deliver hands a message to a node's algorithm.
func (s listener) Deliver(node, from int, m link.Message) {
	n := s.nodes[node]
	if n.life == nil {
		return
	}
	kind := s.declared.Kinds[m.Kind].Name
	s.log.record(eventlog.Event{Type: eventlog.Receive, Node: node, Peer: from, Text: kind, Sent: m.Sent})
	n.countInput(s.Now())
	input := wire.Input{Type: wire.Receive, Peer: election.ID(from), Kind: kind, Data: m.Data}
	if s.declared.Needs.Signal {
		input.Signal = new(s.readSignal(node, from, m))
	}
	s.tell(n, input)
}
