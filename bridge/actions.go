package bridge

import (
	"electsim/bridge/internal/link"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/wire"
)

// applyActions carries out the actions that take effect now. Those of a node that has since crashed are lost.
func (s *Simulation) applyActions() {
	for e := &s.agents; e.nextAction() == s.Now() && s.err == nil; e.applied++ {
		if action := &e.actions[e.applied]; !action.life.over() {
			s.apply(action)
		}
	}
}

func (s *Simulation) apply(a *pendingAction) {
	l, id := a.life, a.life.node.id
	switch a.Type {
	case wire.Send:
		s.watchRouteLength(l.node, int(a.Peer))
		s.send(l.node, int(a.Peer), a)
	case wire.Broadcast:
		s.send(l.node, radio.Everyone, a)
	case wire.SetLeader:
		if l.leader != a.Peer {
			l.leader = a.Peer
			l.node.timeLeading.set(s.Now(), int(a.Peer) == id)
			s.log.recordMilestone(eventlog.Event{
				Type: eventlog.Leader, Node: id, Peer: int(a.Peer), On: a.on, Input: a.input,
			})
		}
	case wire.SetParent:
		if l.parent != a.Peer {
			l.parent = a.Peer
			s.log.record(eventlog.Event{Type: eventlog.Parent, Node: id, Peer: int(a.Peer)})
		}
	case wire.SetState:
		if l.state != a.Name {
			l.state = a.Name
			s.log.record(eventlog.Event{Type: eventlog.State, Node: id, Text: a.Name})
		}
	case wire.SetTimer:
		s.log.record(eventlog.Event{
			Type: eventlog.Timer, Node: id, Text: a.Name, After: a.After, On: a.on, Input: a.input,
		})
	case wire.Save:
		l.node.saved = a.Data
	case wire.Note:
		s.log.record(eventlog.Event{Type: eventlog.Note, Node: id, Text: a.Name, Value: a.Value})
	}
}

func (s *Simulation) send(from *node, to int, a *pendingAction) {
	if s.messages >= s.settings.Limits.Messages || s.network.InFlight() >= s.settings.Limits.InFlight {
		s.fail(errMessageLimit)
		return
	}
	s.messages++
	m := link.Message{Kind: wire.KindIndex(s.declared.Kinds, a.Kind), Data: a.Data, Sent: s.Now()}
	s.log.record(eventlog.Event{
		Type: eventlog.Send, Node: from.id, Peer: to, Text: a.Kind, Bytes: m.Size(), On: a.on, Input: a.input,
	})
	s.network.Send(from.id, to, m)
}
